#include <span>

#include "cli/views/audit_output.hpp"
#include "format/event_json.hpp"

namespace ducat::cli {
namespace {

Json loop_json(const lab::audit::Loop& loop) {
  Json needs = Json::object();
  for (const auto& [name, units] : loop.needs) needs.set(name, units);
  Json witness = Json::array();
  for (const lab::audit::Step& step : loop.witness) witness.push(witness_event(step));
  return Json::object()
      .set("profit", loop.profit)
      .set("currency", loop.currency)
      .set("stake", loop.stake)
      .set("duration_ms", loop.duration)
      .set("needs", needs)
      .set("story", loop.story)
      .set("witness", witness);
}

Json exploits_json(const std::vector<lab::audit::Exploit>& exploits, std::size_t top) {
  Json list = Json::array();
  for (const lab::audit::Exploit& exploit : std::span(exploits).first(std::min(top, exploits.size()))) {
    Json changes = Json::array();
    for (const lab::audit::Change& change : exploit.fix.changes) {
      changes.push(Json::object()
                       .set("table", change.table)
                       .set("key", change.key)
                       .set("value", Json::raw(change.value)));
    }
    list.push(Json::object()
                  .set("items", exploit.items)
                  .set("methods", exploit.methods)
                  .merge(loop_json(exploit.loop))
                  .set("needs_fortune", exploit.needs_fortune)
                  .set("fix", Json::object().set("changes", changes).set("proven", exploit.fix.proven)));
  }
  return list;
}

}  // namespace

Json witness_event(const lab::audit::Step& step) {
  Json event = Json::raw(format::write_event(step.command));
  return step.note.empty() ? event : event.set("note", step.note);
}

Json findings_json(const lab::audit::Findings& findings, std::size_t top) {
  Json items = Json::object();
  for (const lab::audit::ItemVerdict& item : findings.items) {
    items.set(item.item, Json::object().set("verdict", name_of(item.verdict)).set("reason", item.reason));
  }
  Json pins = Json::array();
  for (const lab::audit::GuardPin& pin : findings.pins) {
    pins.push(Json::object()
                  .set("item", pin.item)
                  .set("market", pin.market)
                  .set("side", model::name_of(pin.side))
                  .set("free_price", pin.free_price)
                  .set("held_price", pin.held_price)
                  .set("lasts_ms", pin.lasts)
                  .merge(loop_json(pin.loop)));
  }
  const auto& modifiers = findings.modifier_range;
  return Json::object()
      .set("modifier_range",
           modifiers ? Json::array().push(modifiers->first).push(modifiers->second) : Json())
      .set("items", items)
      .set("exploits", exploits_json(findings.exploits, top))
      .set("hauls", exploits_json(findings.hauls, top))
      .set("pins", pins);
}

}  // namespace ducat::cli
