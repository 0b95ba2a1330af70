#include <span>

#include "cli/views/audit_output.hpp"
#include "format/event_json.hpp"

namespace ducat::cli {
namespace {

Json loop_json(const lab::audit::Loop& loop) {
  Json needs = Json::object();
  for (const auto& [name, units] : loop.needs) needs.set(name, units);
  Json others = Json::object();
  for (const auto& [currency, profit] : loop.other_profits)
    others.set(currency, Json::object().set("profit", profit).set("stake", loop.other_stakes.at(currency)));
  Json witness = Json::array();
  for (const lab::audit::Step& step : loop.witness) witness.push(witness_event(step));
  return Json::object()
      .set("profit", loop.profit)
      .set("currency", loop.currency)
      .set("stake", loop.stake)
      .set("other_currencies", others)
      .set("duration_ms", loop.duration)
      .set("needs", needs)
      .set("story", loop.story)
      .set("witness", witness);
}

Json stand_json(const lab::audit::Stand& stand) {
  return Json::object()
      .set("market", stand.market)
      .set("vendor", Json::name(stand.vendor))
      .set("listing", Json::name(stand.listing));
}

Json mispriced_json(const std::vector<lab::audit::Mispricing>& mispriced) {
  const auto stands_json = [](const std::vector<lab::audit::Stand>& stands) {
    Json list = Json::array();
    for (const lab::audit::Stand& stand : stands) list.push(stand_json(stand).set("price", stand.price));
    return list;
  };
  Json list = Json::array();
  for (const lab::audit::Mispricing& each : mispriced) {
    list.push(Json::object()
                  .set("item", each.sellers[0].item)
                  .set("currency", each.currency)
                  .set("sellers", stands_json(each.sellers))
                  .set("buyers", stands_json(each.buyers)));
  }
  return list;
}

Json fix_json(const lab::audit::Fix& fix) {
  Json changes = Json::array();
  for (const lab::audit::Change& change : fix.changes)
    changes.push(Json::object()
                     .set("table", change.table)
                     .set("key", change.key)
                     .set("value", Json::raw(change.value)));
  Json json = Json::object().set("changes", changes).set("proven", fix.proven);
  if (fix.sell_prices.empty()) return json;
  Json listings = Json::array();
  for (const lab::audit::Stand& stand : fix.sell_prices)
    listings.push(stand_json(stand)
                      .set("item", stand.item)
                      .set("sell_price", stand.price ? Json(*stand.price) : Json(false)));
  return json.set("listings", listings);
}

Json exploits_json(const std::vector<lab::audit::Exploit>& exploits, std::size_t top) {
  Json list = Json::array();
  for (const lab::audit::Exploit& exploit : std::span(exploits).first(std::min(top, exploits.size()))) {
    list.push(Json::object()
                  .set("items", exploit.items)
                  .set("methods", exploit.methods)
                  .merge(loop_json(exploit.loop))
                  .set("needs_fortune", exploit.needs_fortune)
                  .set("fix", fix_json(exploit.fix)));
  }
  return list;
}

}  // namespace

Json witness_event(const lab::audit::Step& step) {
  Json event = Json::raw(format::write_event(step.command));
  return step.note.empty() ? event : event.set("note", step.note);
}

Json findings_json(const lab::audit::Findings& findings, const lab::audit::Fix& fix, std::size_t top) {
  Json items = Json::object();
  for (const lab::audit::ItemVerdict& item : findings.items) {
    const Json guarded = item.guarded == lab::audit::Guarded::no ? Json() : Json(name_of(item.guarded));
    items.set(item.item, Json::object()
                             .set("verdict", name_of(item.verdict))
                             .set("reason", item.reason)
                             .set("guarded", guarded));
  }
  return Json::object()
      .set("modifier_range",
           Json::array().push(findings.modifier_range.first).push(findings.modifier_range.second))
      .set("items", items)
      .set("mispriced", mispriced_json(findings.mispriced))
      .set("exploits", exploits_json(findings.exploits, top))
      .set("hauls", exploits_json(findings.hauls, top))
      .set("fix", fix_json(fix));
}

}  // namespace ducat::cli
