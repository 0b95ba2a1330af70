#include "lab/simulate/observer.hpp"

#include <cmath>

#include "model/base/math.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::simulate {
namespace {

/// A multiplier of 0 has no logarithm, and must still take nearly all of the blame.
double log_multiplier(const RuleEffect& rule) { return model::math::log(std::max(rule.multiplier, 1e-300)); }

/// A counter that is pressed against a bound drifts off it between trades. A bound of 1 is where a rule
/// rests.
bool is_near(double multiplier, double bound) {
  return std::abs(multiplier - bound) <= std::min(0.01 * bound, 0.1 * std::abs(bound - 1)) && bound != 1;
}

void divide(Series* sums, const std::vector<int>& counts, double without) {
  if (sums == nullptr) return;
  for (std::size_t i = 0; i < counts.size(); ++i)
    (*sums)[i] = counts[i] > 0 ? (*sums)[i] / counts[i] : without;
}

}  // namespace

template <class Visit>
void Observer::each_listing(const Visit& visit) {
  for (auto& market : listings_) {
    for (auto& sides : market) std::ranges::for_each(sides, visit);
  }
  for (auto& [key, each] : foreign_listings_) visit(each);
}

Observer::Observer(Chronicle& chronicle, const model::Engine& engine, Watched watched)
    : chronicle_(chronicle),
      engine_(engine),
      watched_(std::move(watched)),
      config_(engine.config()),
      outlets_(*config_) {
  follow_config();
}

void Observer::follow_config() {
  if (config_ != engine_.config()) {
    config_ = engine_.config();
    outlets_ = Outlets(*config_);
  }
  for (const model::ItemDef& item : engine_.config()->items) {
    chronicle_.items[item.name] = {item.family, item.currency};
  }
  for (const model::RuleDef& rule : engine_.config()->rules) {
    rules_[rule.name].min = rule.min;
    rules_[rule.name].max = rule.max;
  }
  each_listing([](Listing& each) { each.flow = nullptr; });  // its family may have changed
}

std::vector<model::Time> Observer::look_times() const {
  constexpr std::size_t most_looks = 50'000;
  const Timeline& timeline = chronicle_.timeline;
  const std::size_t once = std::max<std::size_t>(engine_.items().size() * engine_.markets().size(), 1);
  // Odd, so that one look falls in the middle, and prime, so that few fall in time with a rule's period.
  const std::size_t room = most_looks / (once * timeline.steps());
  const model::Span looks = room >= 7 ? 7 : room >= 3 ? 3 : 1;
  std::vector<model::Time> times;
  for (std::size_t index = 0; index < timeline.steps(); ++index) {
    for (model::Span look = 0; look < looks; ++look) {
      times.push_back(timeline.start_of(index) + timeline.length_of(index) * (2 * look + 1) / (2 * looks));
    }
  }
  return times;
}

Observer::Listing& Observer::listing(model::ItemId item, model::MarketId market, Side side,
                                     const std::string& currency) {
  if (listings_.size() <= market) listings_.resize(market + std::size_t{1});
  if (listings_[market].size() <= item) listings_[market].resize(item + std::size_t{1});
  const model::ItemDef& def = *engine_.item(item);
  const bool is_foreign = currency != def.currency;
  Listing& found = is_foreign ? foreign_listings_[{item, market, side, currency}]
                              : listings_[market][item][model::index_of(side)];
  if (found.key.subject.empty()) {
    found.key = {Topic::price, is_foreign ? model::text(def.name, " (", currency, ')') : def.name,
                 std::string(engine_.name(model::Kind::market, market)), "", side};
    if (is_foreign) chronicle_.items[found.key.subject] = {def.family, currency};
    found.watched = !watched_ || watched_->contains(found.key.subject);
  }
  return found;
}

void Observer::add(Series*& series, const Listing& listing, Topic topic, double value) {
  if (series == nullptr) {
    series = &chronicle_.series(listing.key.about(topic));
    series->assign(series->size(), 0);
  }
  (*series)[step()] += value;
}

void Observer::add_share(Listing& listing, Topic topic, const std::string& part, double coins) {
  if (coins == 0 || !std::isfinite(coins)) return;
  auto share = std::find_if(listing.shares.begin(), listing.shares.end(), [&](const auto& each) {
    return each.first.topic == topic && each.first.part == part;
  });
  if (share == listing.shares.end()) {
    Key key = listing.key.about(topic);
    key.part = part;
    share = listing.shares.insert(share, {key, &chronicle_.series(key)});
  }
  (*share->second)[step()] += coins;
}

void Observer::sample(Samples& samples, double value) const {
  samples.sum.resize(chronicle_.timeline.steps());
  samples.count.resize(samples.sum.size());
  samples.sum[step()] += value;
  samples.count[step()] += 1;
}

void Observer::note(Listing& listing, const Explanation& explanation) {
  listing.looks.resize(chronicle_.timeline.steps());
  ++listing.looks[step()];
  add(listing.base, listing, Topic::base, explanation.base);
  add(listing.price, listing, Topic::price, explanation.after_guard);

  // What the multipliers do together is shared out by their logarithms, so their order does not matter.
  double logs = 0;
  for (const RuleEffect& rule : explanation.rules) logs += rule.acts ? log_multiplier(rule) : 0;
  const double coins_per_log = explanation.base * (logs == 0 ? 1 : model::math::expm1(logs) / logs);
  bool held = explanation.bound != Hold::none;
  for (const RuleEffect& rule : explanation.rules) {
    if (!rule.acts) continue;
    add_share(listing, Topic::rule_share, rule.rule, coins_per_log * log_multiplier(rule) + rule.addition);
    const auto watched = rules_.find(rule.rule);
    if (watched == rules_.end()) {  // a listing's response to its stock
      held = held || rule.at_bound;
      continue;
    }
    RuleWatch& watch = watched->second;
    const bool at_bound =
        rule.at_bound || is_near(rule.multiplier, watch.min) || is_near(rule.multiplier, watch.max);
    sample(watch.held, at_bound ? 1 : 0);
    held = held || at_bound;
  }
  add_share(listing, Topic::hold_share, "bounds", explanation.after_bounds - explanation.after_rules);
  add_share(listing, Topic::hold_share, "guard", explanation.after_guard - explanation.after_bounds);
  if (held) add(listing.held, listing, Topic::held, 1);
}

void Observer::look() {
  for (std::size_t market = 0; market < engine_.markets().size(); ++market) {
    for (std::size_t place = 0; place < engine_.items().size(); ++place) {
      const model::ItemDef& def = config_->items[place];
      const model::ItemId item = engine_.items()[place];
      if (watched_ && !watched_->contains(def.name)) continue;
      for (const Side side : {Side::buy, Side::sell}) {
        for (const Outlet& outlet : outlets_.typical(place, side, market)) {
          Listing& each = listing(item, engine_.markets()[market], side, outlet.currency(def));
          const Result<Explanation> explanation = engine_.explain(side, item, outlet.asker(engine_));
          if (each.watched && explanation && explanation->refusal != Code::not_traded)
            note(each, *explanation);
        }
      }
    }
  }
  for (const auto& [name, count] : engine_.segment_counts())
    sample(segments_[name], static_cast<double>(count));
  sample(segments_[""], static_cast<double>(engine_.summary().online));
}

void Observer::end_step(std::size_t ended) {
  for (const GovernorStatus& status : engine_.governors()) {
    const Key key{Topic::multiplier, status.rule, "", status.watching ? "watching" : ""};
    chronicle_.series(key)[ended] = status.multiplier;
    chronicle_.series(key.about(Topic::measure))[ended] = status.measure.value_or(no_value);
    chronicle_.series(key.about(Topic::target))[ended] = status.target.value_or(no_value);
    chronicle_.series({Topic::governor_state, status.rule, "", to_string(status.state)})[ended] = 1;
  }
  for (const model::ItemId item : engine_.items()) {
    if (const std::optional<double> price = engine_.player_price(item))
      chronicle_.series({Topic::player_price, engine_.item(item)->name})[ended] = *price;
  }
}

void Observer::traded(model::ItemId item, model::MarketId market, Side side, const std::string& currency,
                      double units, double coins) {
  Listing& each = listing(item, market, side, currency);
  if (each.flow == nullptr) {
    const ItemFacts& facts = chronicle_.items[each.key.subject];
    each.flow = &chronicle_.series(
        {side == Side::buy ? Topic::sink : Topic::faucet, "shops", facts.currency, facts.family});
  }
  (*each.flow)[step()] += coins;
  if (!each.watched) return;
  add(each.units, each, Topic::units, units);
  add(each.coins, each, Topic::coins, coins);
}

void Observer::paid_cost(model::ItemId item, const std::string& currency, double coins) {
  if (coins != 0)
    chronicle_.series({Topic::sink, "shops", currency, engine_.item(item)->family})[step()] += coins;
}

void Observer::completed(const std::string& mission, double times) {
  const Key key{Topic::missions, mission};
  if (!chronicle_.tables.contains(key)) {
    chronicle_.marks.push_back({engine_.now(), Mark::Type::mission, mission + " is first completed"});
  }
  chronicle_.series(key)[step()] += times;
}

void Observer::write_averages(const Key& key, const Samples& samples) {
  Series& series = chronicle_.series(key);
  for (std::size_t i = 0; i < samples.count.size(); ++i) {
    series[i] = samples.count[i] > 0 ? samples.sum[i] / samples.count[i] : no_value;
  }
}

void Observer::add_up_money() {
  for (const Topic topic : {Topic::faucet, Topic::sink}) {
    const Topic total = topic == Topic::faucet ? Topic::faucets : Topic::sinks;
    Tables totals;
    for (const auto& [key, series] : entries_about(chronicle_.tables, topic)) {
      Series& sum = totals.try_emplace({total, "", key.place}, series.size()).first->second;
      std::transform(sum.begin(), sum.end(), series.begin(), sum.begin(), std::plus<>());
    }
    chronicle_.tables.merge(totals);
  }
}

void Observer::finish() {
  each_listing([](Listing& each) {
    divide(each.base, each.looks, no_value);
    divide(each.price, each.looks, no_value);
    divide(each.held, each.looks, 0);
    for (const auto& share : each.shares) divide(share.second, each.looks, 0);
  });
  for (const auto& [name, watch] : rules_) write_averages({Topic::rule_held, name}, watch.held);
  for (const auto& [name, samples] : segments_) write_averages({Topic::segment, name}, samples);
  add_up_money();
}

}  // namespace ducat::lab::simulate
