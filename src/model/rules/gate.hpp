// A rule that prices nothing, but opens and closes vendors and listings as a measure comes and goes.
#pragma once

#include "model/rules/gauge.hpp"

namespace ducat::model {

class GateRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule);
  static RuleTraits traits(const RuleDef& /*rule*/) { return {.prices = false, .ignores_item_names = true}; }

  GateRule(const RuleDef& def, const World& world, const RuleIdentity& identity);

  /// For readers too.
  bool is_open() const { return shown_open_.get() && scheduled(); }

  bool watches_players() const override { return true; }
  void pass(Time until) override;
  void save(ByteWriter& out) const override { out.put(period_, open_); }
  void load(ByteReader& in) override { in.get(period_, open_); }
  void inherit(const Rule& old, Time /*now*/) override { open_ = static_cast<const GateRule&>(old).open_; }

 private:
  void refresh(Time /*now*/) override { shown_open_.set(open_); }

  Gauge gauge_;
  std::int64_t period_;
  bool open_ = false;
  Shared<bool> shown_open_;
};

}  // namespace ducat::model
