// A hash of the state by names, as a sum of its parts, so that neither numbering nor order matters.
#include "model/base/hash.hpp"
#include "model/base/text.hpp"
#include "model/engine/state.hpp"

namespace ducat::model {
namespace {

class Digest {
 public:
  explicit Digest(const State& state) : state_(state), compiled_(state.compiled()), now_(state.now.get()) {}

  std::uint64_t of(std::size_t first, std::size_t end) {
    constexpr std::size_t order_shards = OrderLog::shard_count / Engine::digest_slices;
    static_assert(NameTable::shard_count == Engine::digest_slices);
    if (first == 0) {
      add("clock", state_.start, now_, state_.last_event, state_.trail, state_.secret);
      add_rules();
      add_society();
      add_controls();
      add_counters(Scope::all, {0});
    }
    for (const std::string_view text : compiled_.config->source.texts()) {
      const std::size_t piece = text.size() / Engine::digest_slices + 1;
      for (std::size_t i = first; i < end && i * piece < text.size(); ++i)
        add("config", i, text.substr(i * piece, piece));
    }
    const auto ids = [&](Kind kind) {
      std::vector<Id> found;
      for (std::size_t i = first; i < end; ++i)
        state_.names[kind].each_in_shard(i, [&](Id id) { found.push_back(id); });
      return found;
    };
    add_items(ids(Kind::item));
    add_counters(Scope::family, ids(Kind::family));
    for (const PlayerId id : ids(Kind::player)) add_player(id, state_.players.view(id));
    for (const Id id : ids(Kind::account)) {
      if (id < state_.holders.size() && state_.holders[id] != 0)
        add_own_counters(text("account ", name(Kind::account, id)), state_.players.view(state_.holders[id]));
    }
    for (const VendorId id : ids(Kind::vendor)) add_stocks(id);
    for (std::size_t shard = first * order_shards; shard < end * order_shards && state_.orders.size() > 0;
         ++shard) {
      state_.orders.each_in_shard(shard, [this](std::string_view record) {
        if (OrderCodec::expiry_of(record) <= now_) return;
        const LoggedOrder order = state_.orders.read(record);
        add("order", order.key[0], order.key[1], order.expires, order.event, order.total(),
            order.refunded_units, order.refund_total);
      });
    }
    return sum_;
  }

 private:
  template <class... Parts>
  void add(std::string_view what, const Parts&... parts) {
    sum_ += Hash::of(what, parts...);
  }
  std::string_view name(Kind kind, Id id) const { return state_.names[kind].name(id); }
  std::uint64_t hash_of(CounterAddress address) const {
    return Hash::of(static_cast<int>(address.scope), name(Kind::market, address.market),
                    name(address.scope == Scope::item ? Kind::item : Kind::family, address.index));
  }

  void add_rules() {
    for (const auto& [rule, tally] : compiled_.rules.entries) {
      std::string bytes;
      ByteWriter out(bytes);
      rule->save(out);
      add("rule", name(Kind::rule, rule->identity().name), rule->identity().born, rule->identity().since,
          bytes);
    }
    for (const Segment& segment : compiled_.census.segments())
      add("segment", segment.def().name, compiled_.census.reported(segment.def().name));
  }

  void add_society() {
    for (const auto& [mission, count] : state_.society.completions)
      add("mission", name(Kind::mission, mission), count);
    for (const auto& [key, value] : state_.society.signals)
      add("signal", name(Kind::signal, key.first), name(Kind::market, key.second), value);
    for (const auto& [market, groups] : state_.society.influence) {
      for (const auto& [group, held] : groups) {
        add("influence", name(Kind::market, market), name(Kind::group, group), held.points, held.latest);
      }
    }
  }

  void add_controls() {
    const Controls* const controls = state_.controls.get();
    if (controls == nullptr) return;
    for (const auto& [reach, frozen] : controls->freezes) {
      add("freeze", name(Kind::item, reach.item), name(Kind::family, reach.family),
          name(Kind::market, reach.market), frozen);
    }
    for (const auto& [key, price] : controls->pins) {
      add("pin", name(Kind::item, std::get<0>(key)), index_of(std::get<1>(key)),
          name(Kind::market, std::get<2>(key)), price);
    }
  }

  void add_counter(std::string_view player, const CounterRule& rule, CounterAddress address, Cell cell) {
    if (rule.is_tally() || cell.stamp == 0 || rule.spent(cell)) return;
    add("counter", player, name(Kind::rule, rule.identity().name), hash_of(address), rule.level(cell));
  }

  void add_counters(Scope scope, const std::vector<Id>& ids) {
    compiled_.counters->each_table(
        [&](MarketId market, std::uint32_t column, const SharedCounters::Table& table) {
          if (compiled_.rules.columns[column].scope != scope) return;
          for (const Id id : ids) {
            if (const auto* const slot = table.find(id))
              add_counter({}, *compiled_.rules.columns[column].rule,
                          compiled_.address_of({market, column, id}), slot->value.get());
          }
        });
  }

  void add_items(const std::vector<Id>& ids) {
    add_counters(Scope::item, ids);
    const std::vector<MarketId> markets = compiled_.guard.markets();
    for (const ItemId id : ids) {
      if (const std::optional<double> price = state_.player_prices.price(id, now_))
        add("between players", name(Kind::item, id), *price);
      if (const auto dormant = compiled_.dormant.items.find(id); dormant != compiled_.dormant.items.end())
        add("dormant", name(Kind::item, id), dormant->second.host_id, dormant->second.left);
      if (!compiled_.lot_terms(id).value_or(LotTerms{}).guard.is_on()) continue;
      for (const MarketId market : markets) {
        compiled_.each_ledger(market, id, [&](GuardPlace at) {
          if (const std::uint64_t lots = compiled_.guard.digest(at, now_))
            add(text("lots", name(Kind::currency, TaggedItem::tag(at.item))), name(Kind::market, market),
                name(Kind::item, id), lots);
        });
      }
    }
  }

  void add_stocks(VendorId vendor) {
    for (const auto& slot : compiled_.stocks->table_of(vendor, 0).slots()) {
      if (slot.key.get() == 0) continue;
      const Id key = slot.key.get() - 1;
      const Stock stock = slot.value.get().at(compiled_.vendors->class_of_stock(vendor, key).terms(), now_);
      if (stock.is_untouched()) continue;
      add("stock", name(Kind::vendor, vendor), name(Kind::item, TaggedItem::item(key)), TaggedItem::tag(key),
          stock.missing, stock.since, stock.resold, stock.resold_until);
    }
  }

  void add_player(PlayerId id, const PlayerRecord& player) {
    if (!player.known) return;
    const std::string_view who = name(Kind::player, id);
    add("player", who, player.online.get(), player.last_active.get(), player.played_at(now_),
        name(Kind::group, player.group.get()), player.last_event);
    player.each_stat([&](StatValue entry) { add("stat", who, name(Kind::stat, entry.stat), entry.value); });
    if (const PlayerId holder = state_.players.holder_of(id); holder != id)
      add("account", who, name(Kind::account, state_.players.links(holder).account));
    add_own_counters(who, player);
  }

  void add_own_counters(std::string_view who, const PlayerRecord& player) {
    player.each_counter([&](std::uint64_t key, Cell cell) {
      if (const RuleSet::Counter* const counter = compiled_.rules.by_edition(CounterKey::edition(key)))
        add_counter(who, *counter->rule, CounterKey::address(key), cell);
    });
  }

  const State& state_;
  const CompiledConfig& compiled_;
  Time now_;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::uint64_t Engine::digest(std::size_t first_slice, std::size_t end_slice) const {
  return state_->published.get() != nullptr ? Digest(*state_).of(first_slice, end_slice) : 0;
}

}  // namespace ducat::model
