// From a command to an event's rows and back, by the keys of its type. Orders have rows of their own.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "model/spec/journal.hpp"

namespace ducat::model {

/// Where a kind of name goes.
struct NameField {
  Kind kind;
  const char* key;
  std::string Command::*text;
  Id EventRow::*column;
};

/// In the order in which they are written.
inline constexpr std::array name_fields{
    NameField{Kind::player, "player", &Command::player, &EventRow::player},
    NameField{Kind::mission, "mission", &Command::mission, &EventRow::subject},
    NameField{Kind::segment, "segment", &Command::segment, &EventRow::subject},
    NameField{Kind::rule, "rule", &Command::rule, &EventRow::subject},
    NameField{Kind::group, "group", &Command::group, &EventRow::subject},
    NameField{Kind::account, "account", &Command::account, &EventRow::subject},
    NameField{Kind::source, "source", &Command::source, &EventRow::subject},
    NameField{Kind::signal, "signal", &Command::signal, &EventRow::subject},
    NameField{Kind::vendor, "vendor", &Command::vendor, &EventRow::vendor},
    NameField{Kind::listing, "listing", &Command::listing, &EventRow::listing},
    NameField{Kind::item, "item", &Command::item, &EventRow::item},
    NameField{Kind::family, "family", &Command::family, &EventRow::family},
    NameField{Kind::market, "market", &Command::market, &EventRow::market}};

/// Of any kind but a stat or a currency.
constexpr const NameField& name_field(Kind kind) {
  return *std::ranges::find(name_fields, kind, &NameField::kind);
}

/// A pin gets one row, with its target: the engine knows which prices that covers.
std::vector<EventRow> rows_of(const Command& command,
                              const std::function<Id(Kind, const std::string&)>& id_of);

/// Without the time, a pin's prices and a config's files.
Command command_of(std::span<const EventRow> rows, const std::function<std::string(Kind, Id)>& name_for);

}  // namespace ducat::model
