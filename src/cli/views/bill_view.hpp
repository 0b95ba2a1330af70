// What an order comes to, in all its currencies and costs.
#pragma once

#include <ducat/types.hpp>

#include "cli/output/json.hpp"

namespace ducat::cli {

/// `costs`, if there are any, and for a cart `lines` and `totals`.
Json bill_json(const Bill& bill);
/// As "500 gold + 3 badge".
std::string bill_text(const Bill& bill);
/// The same, but a lone total is only its number.
std::string bill_summary(const Bill& bill);

/// Of things that have a `name` and an `amount`.
Json amounts_json(const auto& amounts) {
  Json json = Json::object();
  for (const auto& each : amounts) json.set(each.name, each.amount);
  return json;
}

}  // namespace ducat::cli
