// A database, as the commands that only read take it.
#pragma once

#include <string>

#include "cli/base/command.hpp"
#include "store/reader.hpp"

namespace ducat::cli {

/// `--db FILE`, required.
Parameter database_option();
/// Read-only.
store::Reader open_database(const Arguments& arguments);

/// `--since` and `--until`, and what they say. Durations count back from the economy's clock.
Parameter since_option(const std::string& fallback = "the beginning");
Parameter until_option();
store::Period period_asked(const Arguments& arguments, model::Time clock);
/// A candle's `--interval`.
std::optional<model::Span> interval_asked(const Arguments& arguments);

/// `--side`, and what it says.
Parameter side_option(const std::string& fallback);
std::optional<Side> side_asked(const Arguments& arguments);

/// The name under which the journal has an item that was given by name or `id`. Fails if it never existed.
std::string stored_item(store::Reader& reader, const std::string& given);
/// `--market`, or empty for all. Fails if it never existed.
std::string stored_market(store::Reader& reader, const Arguments& arguments);
/// Fails if the player is not known.
model::PlayerId stored_player(store::Reader& reader, const std::string& name);

}  // namespace ducat::cli
