// A hash of the state by names, as a sum of its parts, so that neither numbering nor order matters.
#include "model/base/hash.hpp"
#include "model/engine/state.hpp"

namespace ducat::model {
namespace {

class Digest {
 public:
  explicit Digest(const State& state) : state_(state), compiled_(state.compiled()), now_(state.now.get()) {}

  std::uint64_t value() {
    add("clock", state_.start, now_, state_.last_event, state_.trail, state_.secret);
    add("config", compiled_.config->source.toml, compiled_.config->source.catalog);
    add_rules();
    add_society();
    add_controls();
    add_dormant();
    for (const Block* const block : compiled_.counters.blocks()) add_block(*block);
    for (PlayerId id = 1; id < state_.players.end(); ++id) add_player(id, state_.players.view(id));
    for (const LoggedOrder& order : state_.orders.orders()) {
      if (order.expires <= now_) continue;
      add("order", order.key[0], order.key[1], order.contents, order.expires, order.event, order.total,
          order.refunded_units, order.refund_total);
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
    for (const auto& rule : compiled_.rules) {
      std::string bytes;
      ByteWriter out(bytes);
      rule->save(out);
      add("rule", name(Kind::rule, rule->identity().name), rule->identity().born, rule->identity().since,
          bytes);
    }
    for (const Segment& segment : compiled_.census.segments())
      add("segment", segment.def().name, compiled_.census.reported(segment.def().name));
  }

  void add_dormant() {
    const Dormant& dormant = compiled_.dormant;
    for (const auto& [id, item] : dormant.items)
      add("dormant", name(Kind::item, id), item.host_id, item.left);
    for (const auto& [key, kept] : dormant.cells)
      add_counter({}, compiled_.counter_of_edition(CounterKey::edition(key)), CounterKey::address(key),
                  kept.cell);
    for (const auto& [key, kept] : dormant.marks)
      add_marks(CounterKey::address(key), kept.marks, kept.windows.length);
  }

  void add_society() {
    for (const auto& [mission, count] : state_.society.completions)
      add("mission", name(Kind::mission, mission), count);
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

  void add_counter(std::string_view player, const CounterRule* rule, CounterAddress address, Cell cell) {
    if (rule == nullptr || rule->is_tally() || cell.stamp == 0 || rule->spent(cell)) return;
    add("counter", player, name(Kind::rule, rule->identity().name), hash_of(address), rule->level(cell));
  }

  void add_block(const Block& block) {
    const Layout& layout = compiled_.plans.layout(block.address);
    for (std::size_t i = 0; i < layout.size(); ++i) add_counter({}, layout[i], block.address, block.read(i));
    const ItemDef* const item =
        block.address.scope == Scope::item ? compiled_.item(block.address.index) : nullptr;
    if (item != nullptr) add_marks(block.address, block.marks, item->resale_window);
  }

  void add_marks(CounterAddress address, const std::array<Mark, 2>& marks, Span window) {
    for (std::size_t side = 0; side < 2; ++side) {
      const Mark& mark = marks[side];
      const double price = mark.at(now_, window, -1);
      if (price >= 0) add("mark", hash_of(address), side, mark.ends.get(), mark.current.get(), price);
    }
  }

  void add_player(PlayerId id, const PlayerRecord& player) {
    if (!player.known) return;
    const std::string_view who = name(Kind::player, id);
    add("player", who, player.online.get(), player.last_active.get(), player.played_at(now_),
        name(Kind::group, player.group.get()), player.last_event);
    player.each_stat([&](StatValue entry) { add("stat", who, name(Kind::stat, entry.stat), entry.value); });
    player.each_counter([&](std::uint64_t key, Cell cell) {
      add_counter(who, compiled_.counter_of_edition(CounterKey::edition(key)), CounterKey::address(key),
                  cell);
    });
  }

  const State& state_;
  const CompiledConfig& compiled_;
  Time now_;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::uint64_t Engine::digest() const {
  return state_->published.get() != nullptr ? Digest(*state_).value() : 0;
}

}  // namespace ducat::model
