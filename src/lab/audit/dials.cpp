#include "lab/audit/dials.hpp"

#include <cmath>
#include <set>

#include "lab/audit/audit.hpp"
#include "model/base/math.hpp"
#include "model/base/text.hpp"
#include "model/rules/description.hpp"

namespace ducat::lab::audit {
namespace {

using model::EventType;
using model::text;

constexpr std::array crowd_sizes{1, 10, 100};

Commands joined(Commands first, const Commands& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

model::Command setting_stats(std::vector<model::NamedStat> stats) {
  if (stats.empty()) stats = {{"hours_played", 0}};  // enough to make the player known
  return {.type = EventType::stats, .stats = std::move(stats)};
}

/// What makes a new player a member. `all` has no definition.
Commands entering(const model::SegmentDef* segment) {
  if (segment == nullptr) return {};
  std::vector<model::NamedStat> stats;
  for (const auto& [stat, least] : segment->at_least) stats.push_back({stat, least});
  for (const auto& [stat, limit] : segment->below) {
    if (limit <= 0 && !segment->at_least.contains(stat)) stats.push_back({stat, limit - 1});
  }
  Commands commands{setting_stats(stats)};
  if (segment->active_within || segment->online.value_or(false))
    commands.push_back({.type = EventType::login});
  if (!segment->online.value_or(true)) commands.push_back({.type = EventType::logout});
  return commands;
}

/// What keeps a new player out, where being new is not enough.
Commands avoiding(const model::SegmentDef* segment) {
  if (segment == nullptr) return {};
  if (!segment->below.empty()) {
    return {setting_stats({{segment->below.begin()->first, segment->below.begin()->second}})};
  }
  for (const auto& [stat, least] : segment->at_least) {
    if (least <= 0) return {setting_stats({{stat, least - 1}})};
  }
  if (segment->online.value_or(true)) return {};
  return {{.type = EventType::login}};
}

Commands crowd(const std::string& name, int size, const Commands& each) {
  Commands commands;
  for (int member = 1; member <= size; ++member) {
    for (model::Command command : each.empty() ? Commands{setting_stats({})} : each) {
      command.player = text(name, ' ', member);
      commands.push_back(std::move(command));
    }
  }
  return commands;
}

std::vector<double> signal_levels(const model::RuleDef& rule) {
  std::vector<double> levels{0, 1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e9};
  if (rule.response.pivot != 0) {
    for (const double share : {0.1, 0.5, 2.0, 10.0}) levels.push_back(rule.response.pivot * share);
  }
  const auto strain = [&](double level) {
    return std::pair(std::abs(std::asinh(level) - std::asinh(rule.response.pivot)), level);
  };
  std::sort(levels.begin(), levels.end(), [&](double a, double b) { return strain(a) < strain(b); });
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  return levels;
}

class DialMaker {
 public:
  DialMaker(const Excerpt& excerpt, const Catalog& catalog, Side side)
      : config_(excerpt.config), parcels_(excerpt.deal.orders(side)), side_(side) {
    for (const std::size_t rule : rules_on_any(catalog, parcels_)) {
      if (model::includes(config_.rules[rule].side, side)) add_rule(config_.rules[rule], rule);
    }
    for (const Parcel& parcel : parcels_) {
      add_membership(parcel.terms().for_segment, true);
      add_gate(parcel.terms().gate);
      if (parcel.vendor != nullptr) add_gate(parcel.vendor->gate);
    }
  }

  std::vector<Dial> dials;

 private:
  const model::SegmentDef* segment(const std::string& name) const {
    return model::find_named(config_.segments, name);
  }

  void add_rule(const model::RuleDef& rule, std::size_t number) {
    add_membership(rule.for_segment, rule.from || rule.is_counter());
    if (!rule.stat.empty() && model::traits_of(rule).personal) add_stats(rule);
    if (!rule.awards.empty()) add_standing(rule);
    if (!rule.mission.empty()) dials.push_back(missions(rule, text("adventurer ", number)));
    if (rule.type == model::RuleType::population || rule.type == model::RuleType::signal ||
        rule.per_players) {
      Dial dial = measured(rule, text("resident ", number));
      if (dial.settings.size() > 1) dials.push_back(rule.growth ? growing(dial, *rule.growth) : dial);
    }
    if (rule.type == model::RuleType::governor && !rule.watch)
      dials.push_back(governed(rule, text("resident ", number)));
  }

  void add_gate(const std::string& name) {
    const model::RuleDef* const rule = model::find_named(config_.rules, name);
    if (rule == nullptr) return;
    Dial dial = measured(*rule, "resident for " + name);
    const double beyond = rule->opens_at + (rule->opens_at - rule->closes_at) / 10;
    if (Setting opening = at_level(*rule, "resident for " + name, beyond); !opening.shared.empty())
      dial.settings = {{}, std::move(opening)};
    for (Setting& setting : dial.settings) setting.period = rule->period.value_or(model::hour);
    dial.settings[0].period = 0;
    dial.initial = std::min<std::size_t>(dial.settings.size() - 1, 1);
    dials.push_back(std::move(dial));
  }

  void add_membership(const std::string& name, bool starts_inside) {
    const model::SegmentDef* members = segment(name);
    if (members == nullptr) return;
    const auto [entry, added] = dial_of_segment_.emplace(members->name, dials.size());
    if (added) {
      Dial& dial = dials.emplace_back(Dial{.personal = true});
      dial.settings.push_back(
          {.words = text("is in the segment ", members->name), .personal = entering(members)});
      dial.settings.push_back(
          {.words = text("is not in the segment ", members->name), .personal = avoiding(members)});
    }
    if (starts_inside) dials[entry->second].initial = 1;
  }

  std::string for_item(std::string stat, const Parcel& parcel) const {
    const std::string& name = config_.items[parcel.item].name;
    for (auto at = stat.find("{item}"); at != std::string::npos; at = stat.find("{item}", at + name.size())) {
      stat.replace(at, std::string_view("{item}").size(), name);
    }
    return stat;
  }

  void add_stats(const model::RuleDef& rule) {
    for (const Parcel& parcel : parcels_) {
      const std::string stat = for_item(rule.stat, parcel);
      const std::string divisor = for_item(rule.per_stat, parcel);
      if (!stats_.emplace(stat, divisor).second) continue;
      Dial& dial = dials.emplace_back(Dial{.personal = true});
      for (const double level : signal_levels(rule)) {
        dial.settings.push_back({.words = text("has ", describe(stat, divisor, level)),
                                 .personal = {having(stat, divisor, level)}});
      }
    }
  }

  static model::Command having(const std::string& stat, const std::string& divisor, double level) {
    if (divisor.empty()) return setting_stats({{stat, level}});
    return setting_stats({{stat, level}, {divisor, 1}});
  }

  static std::string describe(const std::string& stat, const std::string& divisor, double level) {
    return text(stat, " = ", level, divisor.empty() ? "" : text(" and ", divisor, " = 1"));
  }

  /// Every place in the ranking, by the number of groups and how many of them are ahead.
  void add_standing(const model::RuleDef& rule) {
    Dial& dial = dials.emplace_back(Dial{.personal = true});
    const std::string own = text(model::name_of(side_), "ers");
    const std::size_t places = rule.awards.size();
    const auto add_place = [&](std::size_t groups, std::size_t ahead) {
      Setting setting{.words = text("is in a group ranked ", ahead + 1, " of ", groups),
                      .personal = {{.type = EventType::join, .group = own}}};
      std::set<std::size_t> markets;
      for (const Parcel& parcel : parcels_) markets.insert(parcel.market);
      for (const std::size_t market : markets) {
        for (std::size_t place = 0; place < groups; ++place) {
          setting.shared.push_back(
              {.type = EventType::influence,
               .market = config_.markets[market].name,
               .group = place == ahead ? own : text("rivals ", place + 1, " of ", own),
               .value = static_cast<double>(groups - place) * (side_ == Side::buy ? 1 : 1000)});
        }
      }
      dial.settings.push_back(std::move(setting));
    };
    add_place(1, 0);
    if (places < 2) return;
    const auto [least, most] = std::minmax_element(rule.awards.begin(), rule.awards.end());
    for (const auto award : {most, least})
      add_place(places, static_cast<std::size_t>(award - rule.awards.begin()));
  }

  Dial missions(const model::RuleDef& rule, const std::string& name) const {
    Dial dial;
    const Commands completing{{.type = EventType::mission, .mission = rule.mission}};
    const Commands among = entering(segment(rule.among));
    if (rule.measure == model::Measure::completions) {
      for (const std::size_t times : {1U, 10U, 100U, 1000U}) {
        dial.settings.push_back({text(rule.mission, " is completed ", times, times == 1 ? " time" : " times"),
                                 crowd(name, 1, Commands(times, completing[0]))});
      }
      return dial;
    }
    for (const int size : crowd_sizes) {
      const std::string players = text(size, size == 1 ? " player" : " players");
      dial.settings.push_back({text(rule.mission, " is completed by ", players),
                               crowd(name + " done", size, joined(among, completing))});
      dial.settings.push_back({text("the world gains ", players, " yet to complete ", rule.mission),
                               crowd(name + " new", size, among)});
    }
    return dial;
  }

  /// What brings a measure to that level. Nothing, if it is one of a number of players.
  Setting at_level(const model::RuleDef& rule, const std::string& name, double level, int players = 1) const {
    using model::Measure;
    const Commands inside = joined(entering(segment(rule.among)), entering(segment(rule.segment)));
    const auto coins = [](double amount) {
      return static_cast<Money>(model::math::clamp(std::round(amount), -1e15, 1e15));
    };
    const auto traded = [&](const std::string& item, double price) {
      model::Command trade{
          .type = EventType::player_trade, .coins = std::max<Money>(coins(1000 * price), 1), .value = 1000};
      trade.item = item;
      return Commands(model::limits::player_trades, trade);
    };
    Setting made;
    if (!rule.stat.empty()) {
      const double each = rule.measure == Measure::sum && rule.per_stat.empty() ? level / players : level;
      return {text(players == 1 ? "a player" : "each player", " in the segment ", rule.segment, " has ",
                   describe(rule.stat, rule.per_stat, each)),
              crowd(name, players, joined(inside, {having(rule.stat, rule.per_stat, each)}))};
    }
    if (rule.measure == Measure::number)
      made = {text("the host sets ", rule.signal, " to ", level),
              {{.type = EventType::signal, .signal = rule.signal, .value = level}}};
    if (rule.measure == Measure::price)
      made = {text("players trade ", rule.item, " at ", level), traded(rule.item, level)};
    if (rule.measure == Measure::index && !config_.basket.items.empty()) {
      made = {.words = text("the index goes to ", level),
              .shared = joined(traded(config_.basket.items[0], 100), traded(config_.basket.items[0], level)),
              .period = model::hour};
    }
    const bool has_flow = rule.measure == Measure::flow && rule.source != model::shops_source;
    if (has_flow) {
      made = {.words = text("each player gains ", level, " in a day"),
              .shared = {{.type = EventType::flow,
                          .source = rule.source.empty() ? "the world" : rule.source,
                          .currency = rule.currency,
                          .coins = coins(level * players)}},
              .period = model::hour};
    }
    if (!made.shared.empty() && (has_flow || players > 1))
      made.shared = joined(crowd(name, players, inside), made.shared);
    return made;
  }

  /// The measure stays far from the target, while other players go on shopping.
  Dial governed(const model::RuleDef& rule, const std::string& name) const {
    constexpr double most_periods = 40;
    const Parcel& parcel = *std::ranges::find_if(parcels_, [&](const Parcel& each) {
      return &each == &parcels_.back() || model::select_items(config_, rule.covers)[each.item];
    });
    const auto players = static_cast<int>(std::clamp<std::int64_t>(rule.min_players, 20, 100));
    const Commands shopping = crowd(
        name, players,
        {{.type = side_ == Side::buy ? EventType::buy : EventType::sell,
          .market = config_.markets[parcel.market].name,
          .vendor = std::string(parcel.vendor_name()),
          .side = side_,
          .lines = {{.item = config_.items[parcel.item].name,
                     .quantity = static_cast<double>(parcel.bundle(side_)),
                     .listing = std::string(parcel.listing_name)}},
          .terms = {.modifier = modifier_for(config_.settings, side_, false), .bound = side_ == Side::buy}}});
    const double target = rule.goal.value_or(10'000);
    // Too little money is what favours players, on either side.
    Setting setting =
        at_level(rule, name, rule.measure == model::Measure::flow ? target - 1e9 : target / 100, players);
    if (setting.shared.empty()) return {};
    const double reach = std::max(-std::log(rule.min), std::log(rule.max));
    setting.periods = static_cast<int>(std::min(most_periods, 2 + reach / std::log1p(rule.max_step)));
    setting.period = rule.period.value_or(model::day);
    setting.words +=
        text(", and others go on trading, for ", describe_span(setting.periods * setting.period.length));
    setting.earlier = joined(at_level(rule, name, target, players).shared, shopping);
    setting.shared = joined(setting.shared, shopping);
    return {.settings = {{}, setting}};
  }

  Dial measured(const model::RuleDef& rule, const std::string& name) const {
    Dial dial;
    const model::SegmentDef* members = segment(rule.segment);
    const Commands among = entering(segment(rule.among));
    const Commands inside = joined(among, entering(members));
    if (members != nullptr && members->reported && rule.measure <= model::Measure::mean) {
      for (const double level : signal_levels(rule)) {
        const double count = std::round(std::abs(level));
        dial.settings.push_back({text("the count of ", rule.segment, " is reported as ", count),
                                 {{.type = EventType::population, .segment = rule.segment, .value = count}}});
      }
    } else if (rule.measure >= model::Measure::sum) {
      for (const double level : signal_levels(rule)) {
        for (const double sign : {1, -1}) {
          const bool is_signed =
              rule.measure == model::Measure::flow || rule.measure == model::Measure::number;
          if (sign < 0 && (!is_signed || level == 0)) continue;
          if (Setting setting = at_level(rule, name, sign * level); !setting.shared.empty())
            dial.settings.push_back(std::move(setting));
        }
      }
    } else {
      for (const int size : crowd_sizes) {
        const std::string players = text("the world gains ", size, size == 1 ? " player" : " players");
        dial.settings.push_back(
            {text(players, " in the segment ", rule.segment), crowd(name + " in", size, inside)});
        if (members == nullptr) continue;
        dial.settings.push_back({text(players, " outside the segment ", rule.segment),
                                 crowd(name + " out", size, joined(among, avoiding(members)))});
      }
    }
    return dial;
  }

  /// From a middling level to each of the others.
  static Dial growing(const Dial& levels, model::Period period) {
    Dial dial;
    const Setting& first = levels.settings[(levels.settings.size() - 1) / 2];
    for (auto level = levels.settings.begin() + 1; level != levels.settings.end(); ++level) {
      dial.settings.push_back({.words = text(first.words, ", and a period later ", level->words),
                               .shared = level->shared,
                               .earlier = first.shared,
                               .period = period});
    }
    return dial;
  }

  const model::Config& config_;
  std::vector<Parcel> parcels_;
  Side side_;
  std::map<std::string, std::size_t> dial_of_segment_;
  std::set<std::pair<std::string, std::string>> stats_;
};

}  // namespace

Indexes rules_on_any(const Catalog& catalog, const std::vector<Parcel>& parcels) {
  std::set<std::size_t> rules;
  for (const Parcel& parcel : parcels) {
    for (const std::size_t rule : catalog.rules_on(parcel)) rules.insert(rule);
  }
  return {rules.begin(), rules.end()};
}

std::vector<Dial> dials_of(const Excerpt& excerpt, const Catalog& catalog, Side side) {
  return DialMaker(excerpt, catalog, side).dials;
}

}  // namespace ducat::lab::audit
