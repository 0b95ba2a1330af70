#include "cli/inputs/design_input.hpp"

#include "cli/inputs/database_input.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/unknown_names.hpp"

namespace ducat::cli {

std::vector<Parameter> design_parameters(const std::vector<Parameter>& own) {
  std::vector<Parameter> all{positional("ECONOMY", "The economy file").required(),
                             option("--db", "FILE", "Take prices from this database, which is only read")};
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

model::Engine design_engine(const Arguments& arguments) {
  const auto config = load_economy(arguments.text("ECONOMY"));
  if (!arguments.has("--db")) return start_engine(config);
  // With the names, a tool can make up a player who is sure to be new.
  model::Engine engine = must(open_database(arguments).engine(store::Reader::PlayerNames::load));
  must(engine.configure(config, engine.now()));
  return engine;
}

std::optional<std::size_t> design_market(const Arguments& arguments, const model::Config& config) {
  if (!arguments.has("--market")) return std::nullopt;
  const model::MarketDef* market = model::find_named(config.markets, arguments.text("--market"));
  if (market == nullptr) fail_unknown_market(config, arguments.text("--market"));
  return static_cast<std::size_t>(market - config.markets.data());
}

}  // namespace ducat::cli
