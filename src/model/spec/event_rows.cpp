#include "model/spec/event_rows.hpp"

namespace ducat::model {

std::optional<Kind> subject_kind(EventType type) {
  for (const EventKey& key : spec_of(type).keys()) {
    if (key.form == Form::stats || key.form == Form::history) return Kind::stat;
    if (key.form == Form::name && name_field(key.kind).column == &EventRow::subject) return key.kind;
  }
  return std::nullopt;
}

std::vector<EventRow> rows_of(const Command& command,
                              const std::function<Id(Kind, const std::string&)>& id_of) {
  std::vector<EventRow> rows;
  EventRow row{.type = command.type, .currency_name = command.currency};
  for (const EventKey& key : spec_of(command.type).keys()) {
    const NameField& field = name_field(key.kind);
    if (key.form == Form::name) row.*field.column = id_of(key.kind, command.*field.text);
    if (key.form == Form::number || key.form == Form::count) row.value = command.value;
    if (key.form == Form::amount) row.amount = static_cast<std::int64_t>(command.value);
    if (key.form == Form::coins) row.amount = command.coins;
    if (key.form == Form::seller) row.subject = id_of(Kind::player, command.seller);
    if (key.form == Form::id) row.order_id = command.id;
    if (key.form == Form::history) {
      rows.emplace_back(row).action = command.last_seen ? Action::seen : Action::none;
      rows.back().amount = command.last_seen.value_or(0);
    }
  }
  if (subject_kind(command.type) == Kind::stat) {
    for (const NamedStat& stat : command.stats) {
      row.action = stat.add ? Action::add : Action::set;
      row.subject = id_of(Kind::stat, stat.name);
      row.value = stat.value;
      rows.push_back(row);
    }
  }
  if (rows.empty()) rows.push_back(row);
  return rows;
}

Command command_of(std::span<const EventRow> rows, const std::function<std::string(Kind, Id)>& name_for) {
  const EventRow& first = rows.front();
  const std::optional<Kind> subject = subject_kind(first.type);
  Command command{
      .type = first.type, .id = first.order_id, .reason = first.reason ? *first.reason : Reason{}};
  for (const NameField& field : name_fields) {
    if (field.column != &EventRow::subject || field.kind == subject)
      command.*field.text = name_for(field.kind, first.*field.column);
  }
  for (const EventKey& key : spec_of(first.type).keys()) {
    if (key.form == Form::number || key.form == Form::count) command.value = first.value;
    if (key.form == Form::amount) command.value = static_cast<double>(first.amount);
    if (key.form == Form::coins) command.coins = first.amount;
    if (key.form == Form::seller) command.seller = name_for(Kind::player, first.subject);
    if (key.form == Form::currency) command.currency = first.currency_name;
    if (key.form == Form::new_name) command.new_name = command.player;
    if (key.form == Form::units) command.units = first.subject;
  }
  for (const EventRow& row : rows) {
    if (row.action == Action::seen) command.last_seen = row.amount;
    if (subject == Kind::stat && row.subject != 0)
      command.stats.push_back({name_for(Kind::stat, row.subject), row.value, row.action == Action::add});
  }
  return command;
}

}  // namespace ducat::model
