// What quote, prices and explain share: an economy from a database or a file, and who asks where.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/inputs/database_input.hpp"

namespace ducat::cli {

/// ECONOMY and ITEM..., the command's `own` parameters, and the options that a Shop reads.
std::vector<Parameter> shop_parameters(const std::string& item_help, const std::vector<Parameter>& own);

class Shop {
 public:
  explicit Shop(const Arguments& arguments);

  const model::Engine& engine() const { return engine_; }
  const model::Asker& asker() const { return asker_; }
  /// The positionals after the economy file.
  const std::vector<std::string>& words() const { return words_; }

  /// By name or `id`. Fails if there is none.
  model::ItemId item(const std::string& name) const;
  std::string_view market_name() const { return engine_.name(model::Kind::market, asker_.market); }
  /// As "for alice in port at 2026-01-05 18:00:00 UTC".
  std::string circumstances(bool with_market = true) const;
  /// None without a database, or if it has been pruned.
  std::optional<store::Event> event(EventNumber number);

 private:
  void load(const Arguments& arguments);
  void find_asker(const Arguments& arguments);

  std::optional<store::Reader> reader_;
  model::Engine engine_;
  model::Asker asker_;
  std::string player_;
  std::vector<std::string> words_;
};

}  // namespace ducat::cli
