#include "format/economy/sections.hpp"
#include "format/time_zone.hpp"

namespace ducat::format {
namespace {

void read_range(const Field& range, const char* example, double& min, double& max) {
  const std::vector<Field> ends = range.list();
  if (!range.is(Value::Type::list)) return;
  if (ends.size() != 2) return range.error("must be two numbers, such as ", example);
  const std::optional<double> low = ends[0].number(zero_or_more);
  const std::optional<double> high = ends[1].number(zero_or_more);
  if (!low || !high) return;
  if (*low > *high) range.error("has its minimum ", *low, " above its maximum ", *high);
  min = *low;
  max = *high;
}

void read_timezone(const Field& field, model::ConfigSource& source, model::Settings& settings) {
  assign(settings.timezone, field.name());
  if (settings.timezone == "UTC") return source.zone.clear();
  if (source.zone.empty()) source.zone = read_zone(settings.timezone);
  assign(settings.zone, parse_zone(source.zone));
  if (settings.zone.changes.empty())
    field.error("is ", in_quotes(settings.timezone),
                ", which is not among this machine's zones, such as \"Europe/Berlin\"; they come with "
                "tzdata, or from the folder that TZDIR names");
}

}  // namespace

model::Settings read_settings(Table& economy, model::ConfigSource& source) {
  model::Settings settings;
  read_timezone(economy["timezone"], source, settings);
  settings.start = economy["start"].instant(settings.zone);
  settings.period_anchor =
      economy["period_anchor"].anchor(settings.zone).value_or(settings.zone.instant(settings.period_anchor));
  assign(settings.flat_slippage, economy["flat_slippage"].number({0, model::infinity}));
  read_range(economy["modifier_range"], "[0.5, 2]", settings.min_modifier, settings.max_modifier);
  read_range(economy["quality_range"], "[0, 1000]", settings.min_quality, settings.max_quality);
  if (settings.min_quality > 1 || settings.max_quality < 1)
    economy["quality_range"].error("must enclose 1, the quality of a line that states none");
  assign(settings.max_total, economy["max_total"].whole(1, model::limits::total));
  assign(settings.id_lifetime, economy["id_lifetime"].duration(model::day));
  assign(settings.offer_lifetime, economy["offer_lifetime"].duration());
  assign(settings.max_leap, economy["max_leap"].duration());
  settings.retention = economy["retention"].duration();
  assign(settings.payout_alert, economy["payout_alert"].number({1, model::infinity, true}));
  assign(settings.outlier_alert, economy["outlier_alert"].number({1, model::infinity, true}));
  assign(settings.gap_alert, economy["gap_alert"].number({0, model::infinity, true}));
  return settings;
}

void read_money(Table& economy, const Goods& goods, model::Config& config) {
  for (const Field& wallet : economy["wallets"].entries()) {
    assign(config.settings.wallets[wallet.key()], wallet.name(model::limits::stat_name_bytes));
    if (config.settings.wallets[wallet.key()] == "hours_played") wallet.error("cannot be hours_played");
  }
  config.settings.wallet_segment = read_segment_name(economy["wallet_segment"], config, true);
  economy["basket"].table([&](Table& basket) { config.basket = goods.read_selector(basket); });
}

ItemDefaults read_item_defaults(Table& economy) {
  ItemDefaults defaults;
  read_shared_item_keys(economy, defaults.item);
  assign(defaults.sell_ratio, economy["sell_ratio"].number(zero_or_more));
  assign(defaults.min_ratio, economy["min_ratio"].number(zero_or_more));
  assign(defaults.max_ratio, economy["max_ratio"].number({0, model::infinity}));
  if (defaults.min_ratio > defaults.max_ratio) {
    economy["min_ratio"].error("is ", defaults.min_ratio, ", above max_ratio ", defaults.max_ratio);
    defaults.min_ratio = 0;  // or every item would repeat the error
  }
  return defaults;
}

}  // namespace ducat::format
