// Changing the configuration. The next book is made beside the one in use, so quotes go on meanwhile.
#include <algorithm>

#include "model/changes.hpp"
#include "model/orders.hpp"
#include "model/text.hpp"

namespace ducat::model {
namespace {

using Restarted = std::function<bool(const Rule&)>;

/// Puts the names that a config may add back as they were, unless it is told to keep them.
class NameTrial {
 public:
  explicit NameTrial(Names& names) : names_(names) {
    for (std::size_t kind = 1; kind < kind_count; ++kind)
      before_[static_cast<Kind>(kind)] = names[static_cast<Kind>(kind)];
  }
  NameTrial(const NameTrial&) = delete;
  NameTrial& operator=(const NameTrial&) = delete;
  ~NameTrial() {
    for (std::size_t kind = 1; kind < kind_count && !kept_; ++kind) {
      std::swap(names_[static_cast<Kind>(kind)], before_[static_cast<Kind>(kind)]);
    }
  }
  void keep() { kept_ = true; }

 private:
  Names& names_;
  Names before_;
  bool kept_ = false;
};

/// The rule of the old book whose state goes on in a rule with this definition.
const Rule* forerunner(const Book* old, const RuleDef& def) {
  const Rule* const rule = old != nullptr ? old->rule(def.name) : nullptr;
  if (rule == nullptr) return nullptr;
  const RuleDef& was = rule->def();
  const bool alike = was.type == def.type && was.scope == def.scope && was.per_player == def.per_player &&
                     was.global == def.global;
  return alike ? rule : nullptr;
}

std::vector<RuleIdentity> identify(const Book* old, const Config& config, const Restarted& restarted,
                                   Time now, std::uint32_t& next_edition) {
  std::vector<RuleIdentity> identities;
  for (const RuleDef& def : config.rules) {
    const Rule* const rule = forerunner(old, def);
    const bool goes_on = rule != nullptr && !restarted(*rule);
    if (goes_on && rule->def() == def &&
        old->config->settings.period_anchor == config.settings.period_anchor) {
      identities.push_back(rule->identity());
      continue;
    }
    identities.push_back({goes_on ? rule->identity().lineage : next_edition, next_edition,
                          goes_on ? rule->identity().born : now, now});
    next_edition += 2;
  }
  return identities;
}

void copy_state(const Rule& from, Rule& to) {
  std::string bytes;
  ByteWriter out(bytes);
  from.save(out);
  ByteReader in(bytes);
  to.load(in);
}

void carry_rules(const Book& old, Book& next, Time now) {
  for (const SegmentDef& segment : next.config->segments)
    next.census.report(segment.name, old.census.reported(segment.name));
  for (std::size_t i = 0; i < next.rules.size(); ++i) {
    Rule& rule = *next.rules[i];
    const Rule* const was = forerunner(&old, rule.def());
    if (was == nullptr) continue;
    if (was->identity().edition != rule.identity().edition) {
      rule.inherit(*was, now);
      continue;
    }
    copy_state(*was, rule);
    if (next.tallies[i])
      copy_state(*old.counter_of_edition(next.tallies[i]->identity().edition), *next.tallies[i]);
  }
}

/// A rule with another definition takes over each counter's level. None if the cell can be left untouched.
std::optional<Cell> converted(const CounterRule& from, const CounterRule& to, Cell cell) {
  if (cell.stamp == 0) return std::nullopt;
  if (from.identity().edition == to.identity().edition) return cell;
  return from.spent(cell) ? std::nullopt : std::optional(to.cell_at(to.hold(from.level(cell))));
}

void carry_marks(const Book& old, const Block& block, Book& next, Time now) {
  const Spot spot = block.spot;
  const ItemDef* const item = next.item(spot.index);
  if (spot.scope != Scope::item || next.market(spot.market) == nullptr || item == nullptr) return;
  const ItemDef& was = *old.item(spot.index);
  if (item->price != was.price || item->sell_price != was.sell_price || item->currency != was.currency ||
      item->resale_window == 0)
    return;
  const Periods windows{next.config->settings.period_anchor, item->resale_window};
  const bool same_windows =
      was.resale_window == windows.length && old.config->settings.period_anchor == windows.anchor;
  for (const Side side : {Side::buy, Side::sell}) {
    const std::size_t i = index_of(side);
    const double price = block.marks[i].at(now, was.resale_window, -1);
    if (price < 0) continue;
    Block& into = next.block(spot);
    if (same_windows) {
      into.marks[i] = block.marks[i];
      into.markers[i] = block.markers[i];
    } else {
      into.mark(side, price, block.marker(side, now), now, windows);
    }
  }
}

void carry_shelves(const Book& old, Book& next, Time now) {
  for (const auto& rule : next.rules) {
    const CounterRule* const was = old.counter_of_lineage(rule->identity().lineage);
    if (was != nullptr && was->identity().edition != rule->identity().edition) {
      static_cast<CounterRule&>(*rule).set_untouched(was->level({}));
    }
  }
  for (const Block* const block : old.shelves.blocks()) {
    const Layout& layout = old.plans.layout(block->spot);
    for (std::size_t i = 0; i < layout.size(); ++i) {
      const CounterRule* const rule = next.counter_of_lineage(layout[i]->identity().lineage);
      const auto cell = rule != nullptr ? converted(*layout[i], *rule, block->read(i)) : std::nullopt;
      const auto slot = cell ? next.slot(*rule, block->spot) : std::nullopt;
      if (slot) next.block(block->spot).cell(*slot).set(*cell);
    }
    carry_marks(old, *block, next, now);
  }
  next.relist_tallies();
}

/// The old cells stay for the old book's readers, until a sweep finds them.
void carry_own_counters(State& state, const Book& old, const Book& next) {
  const bool any = std::any_of(next.rules.begin(), next.rules.end(), [&](const auto& rule) {
    const CounterRule* const was = old.counter_of_lineage(rule->identity().lineage);
    return was != nullptr && rule->def().per_player && was->identity().edition != rule->identity().edition;
  });
  if (!any) return;
  std::vector<std::pair<std::uint64_t, Cell>> cells;
  for (const PlayerId id : state.players.counter_holders()) {
    cells.clear();
    state.players.view(id).each_counter([&](std::uint64_t key, Cell cell) {
      const CounterRule* const was = old.counter_of_edition(CounterKey::edition(key));
      const CounterRule* const rule =
          was != nullptr ? next.counter_of_lineage(was->identity().lineage) : nullptr;
      if (rule == nullptr || rule->identity().edition == was->identity().edition) return;
      if (const std::optional<Cell> kept = converted(*was, *rule, cell)) {
        cells.emplace_back(CounterKey::of(rule->identity().edition, CounterKey::spot(key)), *kept);
      }
    });
    for (const auto& [key, cell] : cells) state.players.set_counter(id, key, cell);
  }
}

Result<std::unique_ptr<Book>> draft(State& state, std::shared_ptr<const Config> config,
                                    const Restarted& restarted, std::uint32_t& next_edition) {
  const std::vector<RuleIdentity> identities =
      identify(state.published_book.get(), *config, restarted, state.now.get(), next_edition);
  auto book = std::make_unique<Book>(std::move(config), identities, state.surroundings());
  if (book->plans.fault()) return *book->plans.fault();
  if (next_edition >= CounterKey::edition_limit) {
    return failure(Code::bad_config, "rules have been changed more than ", CounterKey::edition_limit / 2,
                   " times");
  }
  if (state.names[Kind::market].last() >= CounterKey::market_limit) {
    return failure(Code::bad_config, "a database can know at most ", CounterKey::market_limit - 1,
                   " markets, past ones included");
  }
  return book;
}

/// For a book that has counted the players.
void take_over(const State& state, Book& next) {
  const Book* const old = state.published_book.get();
  const Time now = state.now.get();
  if (old != nullptr) carry_rules(*old, next, now);
  next.open(now);
  if (old != nullptr) carry_shelves(*old, next, now);
}

bool nothing_restarts(const Rule& /*rule*/) { return false; }

Price strangers_price(const State& state, const Book& book, Side side, ItemId item, MarketId market) {
  Sight sight;
  look_in(state, book, book.plans.entry(item), side, item,
          {.market = market, .modifier = math::clamp(1, book.min_modifier, book.max_modifier)}, sight);
  return price_of_first(sight, 1);
}

}  // namespace

void enrol_everyone(State& state, Book& book) {
  for (PlayerId id = 1; id < state.players.end(); ++id) {
    if (!state.players.view(id).known) continue;
    PlayerRecord& player = state.players.record(id);
    player.due = never;
    book.census.enrol(id, player, state.now.get());
  }
}

void install(State& state, std::unique_ptr<Book> book) {
  std::vector<Activity::Flow>& flows = state.activity.flows;
  state.flow_of_currency.clear();
  for (const std::string& currency : book->plans.currencies()) {
    const auto found =
        std::find_if(flows.begin(), flows.end(), [&](const auto& flow) { return flow.currency == currency; });
    state.flow_of_currency.push_back(static_cast<std::size_t>(found - flows.begin()));
    if (found == flows.end()) flows.push_back({currency});
  }
  const Version::Change change(state.version);
  state.published_book.replace(std::move(book), state.graveyard);
}

Result<void> replace_book(State& state, std::shared_ptr<const Config> config, const Restarted& restarted) {
  NameTrial names(state.names);
  std::uint32_t next_edition = state.next_edition;
  Result<std::unique_ptr<Book>> drafted = draft(state, std::move(config), restarted, next_edition);
  if (!drafted) return drafted.error();
  Book& next = **drafted;
  names.keep();
  state.next_edition = next_edition;
  state.checkpointer.lose_base();
  const Book* const old = state.published_book.get();
  if (old != nullptr) report_quota_periods(state, std::numeric_limits<std::size_t>::max());
  enrol_everyone(state, next);
  take_over(state, next);
  if (old != nullptr) carry_own_counters(state, *old, next);
  install(state, std::move(*drafted));
  return {};
}

Result<void> Engine::configure(std::shared_ptr<const Config> config, Time at, const Reason& reason) {
  State& state = *state_;
  if (Result<void> checked = check_reason(reason); !checked) return checked;
  if (state.published_book.get() != nullptr) {
    advance(at);
  } else {
    state.start = std::clamp(config->settings.start.value_or(at), limits::earliest, limits::latest);
    state.now.set(state.start);
  }
  if (Result<void> replaced = replace_book(state, config, nothing_restarts); !replaced) return replaced;
  EventRow row{.type = EventType::config, .reason = share_reason(reason)};
  state.config_event = append_event(state, {&row, 1}).event;
  if (state.journaling()) state.pending.configs.push_back({state.config_event, std::move(config)});
  return {};
}

Result<std::vector<PriceChange>> Engine::preview(std::shared_ptr<const Config> config) {
  State& state = *state_;
  const NameTrial names(state.names);
  std::uint32_t next_edition = state.next_edition;
  Result<std::unique_ptr<Book>> drafted = draft(state, std::move(config), nothing_restarts, next_edition);
  if (!drafted) return drafted.error();
  Book& next = **drafted;
  for (PlayerId id = 1; id < state.players.end(); ++id) {
    const PlayerRecord& player = state.players.view(id);
    if (player.known) next.census.count_player(player, next.census.segments_of(player, now()), 1);
  }
  take_over(state, next);

  const Book& old = state.book();
  const auto with_removed = [](std::vector<Id> ids, const std::vector<Id>& before, const auto& gone) {
    std::copy_if(before.begin(), before.end(), std::back_inserter(ids), gone);
    return ids;
  };
  const auto items = with_removed(next.items, old.items, [&](Id id) { return next.item(id) == nullptr; });
  std::vector<PriceChange> changes;
  for (const MarketId market :
       with_removed(next.markets, old.markets, [&](Id id) { return next.market(id) == nullptr; })) {
    for (const ItemId item : items) {
      for (const Side side : {Side::buy, Side::sell}) {
        const Price before = strangers_price(state, old, side, item, market);
        const Price after = strangers_price(state, next, side, item, market);
        if (before == after || (!before && !after)) continue;
        changes.push_back({std::string(name(Kind::item, item)), std::string(name(Kind::market, market)), side,
                           before, after});
      }
    }
  }
  return changes;
}

}  // namespace ducat::model
