#include "lab/audit/scene.hpp"

#include <set>

#include "model/rules/description.hpp"

namespace ducat::lab::audit {
namespace {

using model::RuleType;
using model::Span;
using model::Time;

constexpr std::int64_t random_steps = 365;
constexpr std::int64_t recurrences = 4;
constexpr std::int64_t draws = 60;  // of a listing's `chance`

class Calendar {
 public:
  Calendar(const model::Settings& settings, Time start, Span horizon)
      : settings_(settings), start_(start), horizon_(horizon), landmarks_{start} {}

  void add(const model::RuleDef& rule) {
    add_dates(rule, recurrences);
    if (rule.half_life) add_within_horizon(start_ + 8 * *rule.half_life, landmarks_);
    if (!rule.period) return;
    if (rule.type == RuleType::random) {
      for (std::int64_t step = 1; step <= random_steps; ++step) {
        add_within_horizon(period_after(settings_, *rule.period, start_, step), steps_);
      }
    } else if (rule.type == RuleType::time) {
      const Time from = std::max(start_, rule.from.value_or(start_));
      for (Span wait = horizon_; wait >= std::max(horizon_ / 4096, Span{1}); wait /= 2) add_date(from + wait);
    } else {
      for (const std::int64_t periods : {1, 4, 16, 64}) {
        add_within_horizon(period_after(settings_, *rule.period, start_, periods), landmarks_);
      }
    }
  }

  void add(const model::ListingTerms& terms) {
    add_dates(terms, terms.chance < 1 ? draws : recurrences);
    for (std::int64_t draw = 1; terms.chance < 1 && !terms.from && draw <= draws; ++draw)
      add_within_horizon(period_after(settings_, terms.every.value_or(model::day), start_, draw), landmarks_);
  }

  void add_date(Time time) {
    if (time >= start_ && time <= model::limits::latest) landmarks_.insert(time);
  }

  std::vector<Time> landmarks() const { return {landmarks_.begin(), landmarks_.end()}; }
  std::vector<Time> instants() const {
    std::set<Time> all = steps_;
    all.insert(landmarks_.begin(), landmarks_.end());
    return {all.begin(), all.end()};
  }

 private:
  template <class Dated>
  void add_dates(const Dated& dated, std::int64_t rounds) {
    const auto repeats_of = [&](Time date) { return model::Periods{date, *dated.every, &settings_.zone}; };
    const std::int64_t past =
        dated.every && dated.from ? std::max<std::int64_t>(repeats_of(*dated.from).index(start_), 0) : 0;
    for (std::int64_t round = 0; round < (dated.every ? rounds : 1); ++round) {
      for (const std::optional<Time>& date : {dated.from, dated.until}) {
        if (!date) continue;
        const Time repeat = dated.every ? repeats_of(*date).start_of(past + round) : *date;
        add_date(repeat - 1);
        add_date(repeat);
      }
    }
  }

  void add_within_horizon(Time time, std::set<Time>& times) const {
    if (time - start_ <= horizon_ && time <= model::limits::latest) times.insert(time);
  }

  const model::Settings& settings_;
  Time start_;
  Span horizon_;
  std::set<Time> landmarks_;
  std::set<Time> steps_;
};

Span recovery_time(const model::RuleDef& rule) {
  if (rule.half_life) return 4 * *rule.half_life;
  if (rule.type != RuleType::stock) return rule.period.value_or(0).length;
  if (rule.restock == 0) return 0;
  return rule.period.value_or(0).length * std::min<std::int64_t>(rule.target / rule.restock + 1, 1000);
}

/// Tries ever larger trades, since a rule that rests on a bound does not answer a small one.
void add_lever(Scene& scene, const Lever& lever) {
  model::Engine engine = scene.engine.clone();
  const model::PlayerId player = engine.intern(model::Kind::player, "trader").value();
  std::array<double, 2> before{};
  std::array<bool, 2> decided{};
  for (const Side side : both_sides) before[model::index_of(side)] = scene.batch_price(engine, side, player);
  for (const std::int64_t quantity : {1, 100, 10'000}) {
    const model::OrderLine line{engine.items()[lever.parcel.item], quantity};
    const model::Order order{
        .side = lever.side,
        .player = player,
        .market = engine.markets()[lever.parcel.market],
        .lines = {&line, 1},
        .terms = {.modifier = modifier_for(scene.config->settings, lever.side, false), .paid = 0}};
    if (!engine.trade(order)) return;
    for (const Side side : both_sides) {
      const std::size_t index = model::index_of(side);
      const double after = scene.batch_price(engine, side, player);
      if (decided[index] || after == before[index]) continue;
      decided[index] = true;
      if ((after > before[index]) == (side == Side::sell)) scene.levers[index].push_back(lever);
    }
    if (decided[0] && decided[1]) return;
  }
}

}  // namespace

Scene::Scene(const Excerpt& excerpt, const Options& options)
    : config(std::make_shared<model::Config>(excerpt.config)), deal(excerpt.deal), horizon(options.horizon) {
  engine.configure(config, options.start).value();
  const Catalog catalog(*config);
  Calendar calendar(config->settings, engine.start(), options.horizon);
  std::set<Span> recoveries;
  for (const std::size_t index : rules_on_any(catalog, deal.all())) {
    const model::RuleDef& rule = config->rules[index];
    calendar.add(rule);
    if (!rule.is_counter()) continue;
    has_counters = true;
    has_quota = has_quota || rule.type == RuleType::quota;
    personal_counters = personal_counters || rule.per_player;
    if (recovery_time(rule) > 0) recoveries.insert(std::min(recovery_time(rule), horizon / 8));
  }
  for (const Parcel& parcel : deal.all()) {
    const model::ListingTerms& terms = parcel.terms();
    calendar.add(terms);
    if (terms.restock_every) recoveries.insert(std::min(*terms.restock_every, horizon / 8));
    if (terms.response.shape == model::Response::Shape::none) continue;
    has_counters = true;
    walks_units = walks_units || model::traits_of(terms.stock_rule()).walked;
  }
  rests.assign(recoveries.begin(), recoveries.end());
  walks_units =
      walks_units || std::any_of(config->rules.begin(), config->rules.end(),
                                 [](const model::RuleDef& rule) { return model::traits_of(rule).walked; });
  landmarks = calendar.landmarks();
  instants = calendar.instants();
  for (const Side side : both_sides) dials[model::index_of(side)] = dials_of(excerpt, catalog, side);
  for (const Parcel& pump : excerpt.pumps) {
    for (const Side side : both_sides) add_lever(*this, {pump, side});
  }
}

double Scene::batch_price(const model::Engine& state, Side side, model::PlayerId player) const {
  double total = 0;
  for (const auto& [currency, fee] : deal.fees) total += side == Side::buy ? static_cast<double>(fee) : 0;
  for (const Parcel& parcel : deal.orders(side)) {
    const std::optional<double> price = unit_price(state, side, parcel, player);
    total +=
        price.value_or(parcel.base(config->items[parcel.item], side)) * static_cast<double>(parcel.units);
  }
  return total;
}

Span Scene::longest_rest(std::int64_t visits) const {
  const Span room = horizon / visits;
  for (const Span unit : {rests.empty() ? 0 : rests.back(), model::day, model::hour}) {
    if (unit > 0 && unit <= room) return room / unit * unit;
  }
  return room;
}

Span Scene::window(const Parcel& parcel, Side side) const {
  const Span window = config->items[parcel.item].window(side);
  return window == model::forever ? 0 : window;
}

Time Scene::lapse(const Parcel& parcel, Side side, Time time) const {
  return period_after(config->settings, window(parcel, side), time, 2);
}

}  // namespace ducat::lab::audit
