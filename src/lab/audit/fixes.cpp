#include "lab/audit/fixes.hpp"

#include <cmath>

#include "model/base/text.hpp"
#include "model/rules/description.hpp"

namespace ducat::lab::audit {
namespace {

using model::text;

/// The excerpt as it would be after the changes.
struct Remedy {
  Excerpt excerpt;
  std::vector<Change> changes;
  Money added_fees = 0;
};

std::string table_name(const char* kind, const std::string& name) {
  const auto is_bare = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
  };
  if (std::all_of(name.begin(), name.end(), is_bare)) return text(kind, '.', name);
  std::string quoted;
  for (const char letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    constexpr std::string_view digits = "0123456789ABCDEF";
    if (code < 0x20 || code == 0x7F || letter == '"' || letter == '\\') {
      quoted += text("\\u00", digits[code / 16], digits[code % 16]);
    } else {
      quoted += letter;
    }
  }
  return text(kind, ".\"", quoted, '"');
}

/// Rounded up to two digits, which a file states exactly as they are checked.
double tidy(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::stod(text(std::ceil(value / unit - 1e-9) * unit));
}

class Remedies {
 public:
  Remedies(const Breach& breach, const Catalog& whole) : breach_(breach), whole_(whole) {
    if (breach.plan.on(Side::buy).flat || breach.plan.on(Side::sell).flat) tighten_flat_orders();
    if (breach.plan.on(Side::buy).push > 0 || breach.plan.on(Side::sell).push > 0) count_by_value();
    if (breach.excerpt.deal.crafts.empty()) {
      set_par();
    } else {
      raise_cost();
    }
    stop_buying();
  }

  std::vector<Remedy> mildest_first;

 private:
  Remedy& add() { return mildest_first.emplace_back(Remedy{breach_.excerpt}); }

  void tighten_flat_orders() {
    const double slippage = breach_.excerpt.config.settings.flat_slippage;
    const double tighter = slippage > 0.1 ? 0.1 : 0.01;
    if (tighter >= slippage) return;
    Remedy& remedy = add();
    remedy.excerpt.config.settings.flat_slippage = tighter;
    remedy.changes.push_back({"economy", "flat_slippage", text(tighter)});
  }

  /// By the dearest item that the rule covers, so that no unit counts for more than it did.
  void count_by_value() {
    Remedy& remedy = add();
    for (model::RuleDef& rule : remedy.excerpt.config.rules) {
      if (!model::traits_of(rule).takes_per_value || rule.scope == model::Scope::item || rule.per_value)
        continue;
      const auto index = static_cast<std::size_t>(model::find_named(whole_.config().rules, rule.name) -
                                                  whole_.config().rules.data());
      double dearest = 1;
      for (std::size_t item = 0; item < whole_.config().items.size(); ++item) {
        if (whole_.covers(index, item)) dearest = std::max(dearest, whole_.item(item).worth());
      }
      rule.per_value = tidy(dearest);
      remedy.changes.push_back({table_name("rules", rule.name), "per_value", text(*rule.per_value)});
    }
    if (remedy.changes.empty()) mildest_first.pop_back();
  }

  void change_items(Remedy& remedy, const char* key, const std::string& value) const {
    for (const std::string& item : breach_.items)
      remedy.changes.push_back({table_name("items", item), key, value});
  }

  /// Halfway between the base prices, so that it changes neither.
  void set_par() {
    Remedy& remedy = add();
    model::ItemDef& item = remedy.excerpt.config.items[breach_.excerpt.deal.on(Side::sell)[0].item];
    const double sell_ratio = item.worth() > 0 ? item.sell_price.value_or(0) / item.worth() : 1;
    item.par_ratio = tidy((std::min(sell_ratio, 1.0) + 1) / 2);
    change_items(remedy, "par_ratio", text(*item.par_ratio));
  }

  /// On the last recipe: by the most that a batch could gain if that is finite, and by more than this loop
  /// did.
  void raise_cost() {
    const Deal& deal = breach_.excerpt.deal;
    const Catalog catalog(breach_.excerpt.config);
    const Proofs proofs(catalog);
    auto most_gained = static_cast<double>(-deal.fee);
    for (const Side side : both_sides) {
      for (const Parcel& parcel : deal.on(side)) {
        const Spread spread = proofs.spread(parcel.item, parcel.market);
        most_gained += static_cast<double>(parcel.units) *
                       (side == Side::buy ? -spread.least_charged : spread.most_paid);
      }
    }
    const double gained = static_cast<double>(breach_.gain) / static_cast<double>(breach_.plan.batches);
    const auto [recipe, times] = deal.crafts.back();
    for (const double gain : {2 * gained, 8 * gained, most_gained}) {
      const double extra = std::ceil(std::min(gain, most_gained) / static_cast<double>(times) - 1e-9);
      if (extra < 1 || extra * static_cast<double>(times * breach_.plan.batches) > 1e15) continue;
      Remedy& remedy = add();
      model::RecipeDef& def = remedy.excerpt.config.recipes[recipe];
      def.cost += static_cast<Money>(extra);
      remedy.excerpt.deal.fee += static_cast<Money>(extra) * times;
      remedy.added_fees = static_cast<Money>(extra) * times * breach_.plan.batches;
      remedy.changes.push_back({table_name("recipes", def.name), "cost", text(def.cost)});
    }
  }

  void stop_buying() {
    Remedy& remedy = add();
    for (model::ItemDef& item : remedy.excerpt.config.items) {
      if (std::count(breach_.items.begin(), breach_.items.end(), item.name) > 0) item.sell_price.reset();
    }
    change_items(remedy, "sell_price", "false");
  }

  const Breach& breach_;
  const Catalog& whole_;
};

bool still_pays(const Scene& changed, const Breach& breach, const Remedy& remedy) {
  model::Engine engine = changed.engine.clone();
  const Crafting crafting{breach.crafting.net, breach.crafting.fees + remedy.added_fees};
  return replay(engine, breach.loop.witness, crafting).value_or(0) > breach.loop.profit - breach.gain;
}

bool is_proven(const Excerpt& excerpt) {
  const Catalog catalog(excerpt.config);
  const Proofs proofs(catalog);
  const std::vector<Parcel>& sold = excerpt.deal.on(Side::sell);
  // The deal's market is the excerpt's first, and so is a distinct one.
  const Where where = excerpt.deal.is_haul() ? Where() : sold[0].market;
  return std::all_of(sold.begin(), sold.end(),
                     [&](const Parcel& parcel) { return proofs.is_safe(parcel.item, where); });
}

}  // namespace

std::optional<Fix> find_fix(const Breach& breach, const Catalog& whole, const Options& options,
                            std::int64_t allowance) {
  Remedies remedies(breach, whole);
  for (Remedy& remedy : remedies.mildest_first) {
    const bool proven = is_proven(remedy.excerpt);
    if (!proven && allowance == 0) continue;
    const Scene changed(remedy.excerpt, options);
    if (still_pays(changed, breach, remedy)) continue;
    const LoopSearch search = proven ? LoopSearch{} : find_loop(changed, allowance, options.budget);
    if (!search.plan && !search.cut_short) return Fix{std::move(remedy.changes), proven};
  }
  return std::nullopt;
}

}  // namespace ducat::lab::audit
