#include "model/rules/gauge.hpp"

#include <tuple>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

bool is_summed(Measure measure) { return measure == Measure::sum || measure == Measure::mean; }

std::optional<double> quotient(double top, double bottom) {
  return bottom != 0 ? std::optional(top / bottom) : std::nullopt;
}

}  // namespace

bool Gauge::is_ranked(Measure measure) {
  return measure == Measure::median || measure == Measure::percentile;
}
bool Gauge::is_of_stat(Measure measure) { return is_summed(measure) || is_ranked(measure); }

void Gauge::keys(RuleKeys& keys, RuleDef& rule) {
  constexpr int first = static_cast<int>(Measure::count);
  // The words are in the enum's order, but for `ratio`, which missions have too.
  int place = rule.measure == Measure::ratio ? 10 : std::max(static_cast<int>(rule.measure) - first, 0);
  const bool measured = keys.choice(
      RuleKeys::need("measure"), place,
      {"count", "share", "sum", "mean", "median", "percentile", "flow", "price", "index", "number", "ratio"});
  const Measure measure = rule.measure = place == 10 ? Measure::ratio : static_cast<Measure>(first + place);
  keys.segment("segment", rule.segment, is_of_stat(measure));
  keys.segment("among", rule.among, true);
  const auto key = [&](const char* name, bool belongs, bool needed, const char* measures) {
    if (!belongs && measured && keys.has(name)) keys.error(name, text("needs the measure ", measures));
    return RuleKeys::Key(name, belongs && needed);
  };
  keys.name(key("stat", is_of_stat(measure), true, "'sum' or 'mean', 'median' or 'percentile'"), rule.stat,
            limits::stat_name_bytes);
  keys.name(key("per_stat", is_summed(measure), false, "'sum' or 'mean'"), rule.per_stat,
            limits::stat_name_bytes);
  keys.number(key("percentile", measure == Measure::percentile, true, "'percentile'"), rule.percentile,
              {0, 100});
  keys.name(key("currency", measure == Measure::flow, false, "'flow'"), rule.currency, limits::name_bytes);
  keys.name(key("source", measure == Measure::flow, false, "'flow'"), rule.source, limits::name_bytes);
  keys.item(key("item", measure == Measure::price, true, "'price'"), rule.item);
  keys.name(key("signal", measure == Measure::number, true, "'number'"), rule.signal, limits::name_bytes);
  if (is_ranked(measure) && rule.stat == hours_played_stat)
    keys.error("stat", "cannot be hours_played for a median or a percentile");
  if ((rule.stat + rule.per_stat).find("{item}") != std::string::npos)
    keys.error("", "cannot use {item} in a stat: only a 'player' rule can");
}

bool Gauge::measures_alike(const RuleDef& one, const RuleDef& other) {
  const auto measured = [](const RuleDef& of) {
    return std::tie(of.measure, of.segment, of.among, of.stat, of.per_stat, of.growth, of.percentile,
                    of.currency, of.source, of.item, of.signal);
  };
  return measured(one) == measured(other);
}

Gauge::Gauge(const RuleDef& def, const World& world, bool robust)
    : def_(def),
      world_(world),
      robust_(robust && is_of_stat(def.measure) && def.per_stat.empty() && def.stat != hours_played_stat),
      among_(world.census.track(def.among, {})) {
  const auto track = [&](const std::string& stat, bool with_spread) {
    return world.census.track(def.segment, def.among,
                              stat.empty() ? StatRef{} : stat_named(world.names, stat), with_spread);
  };
  members_ = track(def.stat, robust_ || is_ranked(def.measure));
  divisor_ = track(def.per_stat, false);
  if (def.measure == Measure::price) name_ = world.names[Kind::item].find(def.item);
  if (def.measure == Measure::number) name_ = world.names[Kind::signal].intern(def.signal);
}

std::int64_t Gauge::players() const {
  return robust_ ? world_.census.spread(members_).size() : world_.census.count(members_);
}

std::optional<double> Gauge::value(Time now, MarketId market) const {
  switch (def_.measure) {
    case Measure::flow: return net_flow(now);
    case Measure::price: return world_.player_prices.price(name_, now);
    case Measure::index: return world_.player_prices.index(now, world_.basket);
    case Measure::number: {
      const auto& signals = world_.society.signals;
      auto found = signals.find({name_, market});
      if (found == signals.end()) found = signals.find({name_, 0});
      return found != signals.end() ? std::optional(found->second) : std::nullopt;
    }
    default: return is_of_stat(def_.measure) ? of_stat(now) : of_players();
  }
}

std::optional<double> Gauge::of_players() const {
  const auto inside = static_cast<double>(players());
  const double outside = std::max(static_cast<double>(world_.census.count(among_)) - inside, 0.0);
  if (def_.measure == Measure::count) return inside;
  return def_.measure == Measure::share ? quotient(inside, inside + outside)
                                        : inside / std::max(outside, 1.0);
}

std::optional<double> Gauge::stat_sum(Time now) const {
  if (!is_of_stat(def_.measure)) return std::nullopt;
  if (!robust_) return world_.census.sum(members_, now);
  const Histogram& spread = world_.census.spread(members_);
  // One place lower than the nearest rank, so that even among few players the richest is held.
  const auto at = [&](int percent) {
    return spread.at(std::max<std::int64_t>(spread.size() * percent / 100, 1));
  };
  // The second holds where more than one in a hundred park gold.
  const double cap = std::min(at(99), 4 * at(90));
  return spread.mean(cap) * static_cast<double>(spread.size());
}

std::optional<double> Gauge::of_stat(Time now) const {
  if (players() == 0) return std::nullopt;
  if (is_ranked(def_.measure)) return world_.census.spread(members_).percentile(def_.percentile, players());
  const double sum = stat_sum(now).value_or(0);
  if (!def_.per_stat.empty()) return quotient(sum, world_.census.sum(divisor_, now));
  return sum / (def_.measure == Measure::mean ? static_cast<double>(players()) : 1);
}

const std::string& Gauge::currency() const {
  return def_.currency.empty() ? world_.config.item_defaults.item.currency : def_.currency;
}

std::optional<double> Gauge::net_flow(Time now) const {
  if (std::exchange(flow_hour_, hour_number(now)) != hour_number(now)) {
    flow_ = world_.flows.net_of_last_day(now, currency(), [this](Id source) {
      const std::string_view name = source != 0 ? world_.names[Kind::source].name(source) : shops_source;
      return def_.source.empty() ? name != FlowLedger::first_seen && name != FlowLedger::forgotten
                                 : name == def_.source;
    });
  }
  return flow_ ? quotient(*flow_, static_cast<double>(players())) : std::nullopt;
}

std::string Gauge::words() const {
  const std::string who = text(def_.segment, " players", def_.among == "all" ? "" : " among " + def_.among);
  switch (def_.measure) {
    case Measure::count: return "the number of " + who;
    case Measure::share: return "the share of " + who;
    case Measure::ratio: return "the ratio to the rest of " + who;
    case Measure::median: return text("the median ", def_.stat, " of ", who);
    case Measure::percentile:
      return text("percentile ", rough(def_.percentile), " of the ", def_.stat, " of ", who);
    case Measure::flow:
      return text("the last day's net ", currency(), def_.source.empty() ? "" : " from ", def_.source,
                  " for each of ", who);
    case Measure::price: return text("the price of ", def_.item, " between players");
    case Measure::index: return "the index of prices between players";
    case Measure::number: return def_.signal;
    default: break;
  }
  if (!def_.per_stat.empty()) return text(def_.stat, " per ", def_.per_stat, " of ", who);
  return text(def_.measure == Measure::sum ? "the total " : "the mean ", def_.stat, " of ", who);
}

std::string Gauge::shown(double value) const {
  return def_.measure == Measure::share ? rough(100 * value) + "%" : rough(value);
}

}  // namespace ducat::model
