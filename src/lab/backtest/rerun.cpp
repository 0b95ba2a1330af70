#include "lab/backtest/rerun.hpp"

#include <numeric>

#include "model/base/text.hpp"
#include "model/spec/renames.hpp"

namespace ducat::lab::backtest {

Result<Rerun> Rerun::open(store::Reader& reader, Premise premise) {
  Result<model::Engine> engine = reader.starting_engine();
  if (!engine) return engine.error();
  Rerun rerun(reader, std::move(premise), std::move(*engine));
  if (const Result<void> begun = rerun.begin(); !begun) return begun.error();
  if (const Result<void> taken = rerun.take_reported_flows(); !taken) return taken.error();
  return rerun;
}

/// Most of what the host reports is stored only as sums by the hour, which rules read once that hour is over.
/// The engine's own sources come again with the journal.
Result<void> Rerun::take_reported_flows() {
  const std::int64_t first_hour = model::floor_divide(engine_.now(), model::hour);
  std::vector<model::FlowRow> rows;
  engine_.each_flow(first_hour, [&rows](const model::SourceFlow& flow) {
    rows.push_back({flow.hour, flow.source, std::string(flow.currency)});
  });
  const auto reported = reader_->source_flows({.since = first_hour * model::hour});
  if (!reported) return reported.error();
  for (const store::SourceFlow& flow : *reported) {
    if (!flow.is_income) continue;
    const Result<model::Id> source = engine_.intern(model::Kind::source, flow.source);
    if (!source) return source.error();
    rows.push_back({flow.starts / model::hour, *source, flow.currency, static_cast<Money>(flow.faucets),
                    static_cast<Money>(flow.sinks), flow.reports});
  }
  for (const model::FlowRow& row : rows) engine_.restore_flow(row);
  return {};
}

Result<void> Rerun::begin() {
  const Result<store::Facts> facts = reader_->facts();
  if (!facts) return facts.error();
  last_ = facts->last_event;
  done_ = engine_.last_event();
  std::vector<store::Event> opening;
  Result<void> read = reader_->journal(done_, [&](const std::vector<store::Event>& page) {
    opening.insert(opening.end(), page.begin(), page.end());
    return opening.size() < 2;
  });
  if (!read) return read;

  std::shared_ptr<const model::Config> stored = engine_.config();
  model::Time start = stored ? engine_.start() : 0;
  if (!stored && !opening.empty()) {
    stored = opening.front().command.config;
    start = stored ? stored->settings.start.value_or(*opening.front().command.at) : 0;
    done_ = opening.front().number;
    opening.erase(opening.begin());
  }
  if (!stored || opening.empty())
    return Error(Code::bad_argument, "the database's journal has no events yet");
  period_ = {std::max(premise_.period.since, *opening.front().command.at),
             std::min(premise_.period.until, facts->clock + 1)};
  if (period_.until <= period_.since)
    return Error(Code::bad_argument, "the journal has nothing in that period");

  if (!premise_.economy) return engine_.config() ? Result<void>() : engine_.configure(stored, start);
  const auto latest = reader_->config();
  if (!latest) return latest.error();
  const auto note_renames = [this](model::Kind kind, const auto& before, const auto& after) {
    const std::vector<std::string_view> earlier = model::earlier_names(before, after);
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (!earlier[i].empty()) renamed_[{kind, std::string(earlier[i])}] = after[i].name;
    }
  };
  note_renames(model::Kind::item, (*latest)->items, premise_.economy->items);
  note_renames(model::Kind::market, (*latest)->markets, premise_.economy->markets);
  note_renames(model::Kind::vendor, (*latest)->vendors, premise_.economy->vendors);
  note_renames(model::Kind::rule, (*latest)->rules, premise_.economy->rules);
  // Its rules count their time from when the real economy's did.
  auto economy = std::make_shared<model::Config>(*premise_.economy);
  economy->settings.start = start;
  economy->item_index.build(economy->items);
  return engine_.configure(economy, start);
}

/// What each line of a market's cart would come to alone. Empty for any other event.
std::vector<double> Rerun::line_weights(const store::Event& event) {
  std::vector<double> weights;
  if (!premise_.economy || !is_order(event.command.type) || event.lines.size() < 2 ||
      !event.command.vendor.empty())
    return weights;
  model::Command alone = event.command;
  alone.type = model::EventType::quote;
  alone.id.clear();
  alone.terms.paid = alone.terms.limit = alone.terms.wallet = std::nullopt;
  for (std::size_t i = 0; i < event.lines.size(); ++i) {
    alone.lines = {event.command.lines[i]};
    const Result<Receipt> quoted = engine_.run(alone);
    weights.push_back(static_cast<double>(quoted ? quoted->total : event.lines[i].total));
  }
  return weights;
}

/// `outcome.lines` comes with the weights, if there are any.
void Rerun::share_out(const store::Event& event, const Bill& bill, Outcome& outcome) const {
  const double weight = std::accumulate(outcome.lines.begin(), outcome.lines.end(), 0.0);
  std::map<std::string, Money> by_stored_currency;
  outcome.lines.resize(event.lines.size());
  for (std::size_t i = 0; i < std::min(event.lines.size(), bill.lines.size()); ++i) {
    outcome.lines[i] = weight > 0
                           ? outcome.lines[i] * static_cast<double>(outcome.total) / weight
                           : static_cast<double>(premise_.economy ? bill.lines[i] : event.lines[i].total);
    by_stored_currency[event.lines[i].currency] += bill.lines[i];
  }
  std::map<std::string, Money> by_currency;
  for (const Amount& total : bill.totals) by_currency[total.name] = total.amount;
  outcome.other_currency = by_currency != by_stored_currency;
  for (const Amount& cost : bill.costs) {
    if (engine_.find(model::Kind::item, cost.name) == 0) outcome.costs.push_back(cost);
  }
}

void Rerun::use_premises_names(store::Event& event) const {
  store::each_configured_name(event, [this](model::Kind kind, std::string& name) {
    if (const auto found = renamed_.find({kind, name}); found != renamed_.end()) name = found->second;
  });
}

Outcome Rerun::apply(const store::Event& event) {
  model::Command command = event.command;
  engine_.advance(*command.at);
  const bool is_config = command.type == model::EventType::config;
  if (premise_.economy && is_admin(command.type) && (is_config || !premise_.keep_admin))
    return {.left_out = true};
  command.terms.wallet.reset();
  if (command.type == model::EventType::flow) command.coins = 0;  // it is in the sums
  if (is_order(command.type)) {
    const bool is_mixed = std::ranges::any_of(
        event.lines, [&](const store::EventLine& line) { return line.currency != event.lines[0].currency; });
    command.terms.limit.reset();
    command.terms.paid = premise_.economy || is_mixed ? std::nullopt : event.total;
  }
  Outcome outcome{.lines = line_weights(event)};
  const Result<Receipt> receipt = engine_.run(command);
  if (!receipt) return {.code = receipt.code()};
  // The id had expired when it was used again, and this economy keeps ids for longer.
  if (receipt->duplicate && is_order(command.type)) return {.code = Code::id_conflict};
  outcome.total = receipt->total;
  if (event.total) share_out(event, receipt->bill, outcome);
  return outcome;
}

Result<void> Rerun::run(const Listener& listener, const KeepGoing& keep_going) {
  std::size_t next_pause = 0;
  bool wanted = true;
  const auto go_on = [&](EventNumber reached) {
    const double done = static_cast<double>(reached - done_) / static_cast<double>(last_ - done_ + 1);
    return wanted = wanted && (!keep_going || keep_going(done));
  };
  const auto pause_up_to = [&](model::Time time, EventNumber reached) {
    while (next_pause < listener.pauses.size() && listener.pauses[next_pause] <= time && go_on(reached)) {
      engine_.advance(listener.pauses[next_pause]);
      listener.on_pause(next_pause++);
    }
  };
  Result<void> read = reader_->journal(
      done_,
      [&](const std::vector<store::Event>& page) {
        for (store::Event event : page) {
          if (!renamed_.empty()) use_premises_names(event);
          if (event.number > last_ || *event.command.at >= period_.until) return false;
          pause_up_to(*event.command.at, event.number);
          if (listener.before && is_in_period(event)) listener.before(event);
          listener.after(event, apply(event));
        }
        return page.empty() || go_on(page.back().number);
      },
      premise_.economy ? store::Reader::Naming::latest : store::Reader::Naming::of_the_time);
  if (!read) return read;
  pause_up_to(model::never, last_);
  return wanted ? Result<void>() : simulate::stopped();
}

}  // namespace ducat::lab::backtest
