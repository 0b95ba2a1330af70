// What the commands that change an economy share.
#pragma once

#include <string>
#include <vector>

#include "cli/base/command.hpp"
#include "cli/output/json.hpp"
#include "runtime/admin.hpp"
#include "store/records.hpp"

namespace ducat::cli {

/// The command's `own` parameters, then --db, --why and --who.
std::vector<Parameter> steering_parameters(std::vector<Parameter> own);
/// The same after ITEM, --family, --all and --market.
std::vector<Parameter> targeted_parameters(const std::vector<Parameter>& own = {});

Reason reason_asked(const Arguments& arguments);
/// A command on the target that was asked for. Unless something else has `narrowed` it, acting on every item
/// takes --all.
model::Command targeted_command(model::EventType type, const Arguments& arguments, bool narrowed = false);
std::string target_text(const model::Command& command);

/// Hands the command, with its reason, to the database's writer.
runtime::AdminReply send_change(const Arguments& arguments, model::Command command, bool dry_run = false);
/// The event that the change became, to say more about it. None if it cannot be read: it is made all the
/// same.
std::optional<store::Event> stored_change(const Arguments& arguments, const runtime::AdminReply& reply);
/// Has "ok", "event" and "live".
Json reply_json(const runtime::AdminReply& reply);
/// As "Froze potion (event 12, on the running server)."
void print_reply(const runtime::AdminReply& reply, const std::string& done);
/// All three. `unchanged` is said instead of `done` if there was nothing to do.
Exit steer(const Arguments& arguments, model::Command command, const std::string& done,
           const std::string& unchanged = "Nothing changed");

}  // namespace ducat::cli
