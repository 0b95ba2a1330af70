// What goes over the admin channel. A request is a verb on a line, then an event on each further line.
// A reply is a line of JSON.
#pragma once

#include <string>
#include <string_view>

#include "runtime/admin.hpp"

namespace ducat::runtime {

namespace verb {
constexpr std::string_view status = "status";
constexpr std::string_view run = "run";
constexpr std::string_view preview = "preview";
constexpr std::string_view import = "import";
}  // namespace verb

std::string write_reply(const Error& error);
std::string write_reply(const AdminReply& reply);
std::string write_reply(const OwnerReport& report);

/// These throw if the line is no reply at all.
Result<AdminReply> parse_admin_reply(std::string_view line);
Result<OwnerReport> parse_owner_report(std::string_view line);

}  // namespace ducat::runtime
