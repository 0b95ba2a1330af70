#include "model/state/counter_store.hpp"

#include <algorithm>
#include <new>

namespace ducat::model {

void Block::mark(Side side, double price, EventNumber event, Time now, Periods windows) {
  Mark& own = marks[index_of(side)];
  Marker& marker = markers[index_of(side)];
  const double none = side == Side::buy ? infinity : 0;
  if (now >= own.ends.get()) {
    own.recent.set(own.at(now, windows.length, none));
    own.current.set(none);
    own.ends.set(windows.start_of(windows.index(now) + 1));
    marker = {0, marker.current};
  }
  const auto beats = [&](double other) { return side == Side::buy ? price < other : price > other; };
  if (!beats(own.current.get())) return;
  own.current.set(price);
  marker.current = event;
  if (!beats(own.recent.get())) return;
  own.recent.set(price);
  marker.recent = event;
}

void Block::clear_marks() {
  marks = {};
  markers = {};
}

CounterStore::CounterStore(const Names& names, std::size_t widest_layout, MarketId racked_market)
    : market_end_(names[Kind::market].last() + 1),
      racked_market_(racked_market),
      rack_lines_(lines_for(widest_layout)) {
  ends_ = {names[Kind::item].last() + std::size_t{1}, names[Kind::family].last() + std::size_t{1}, 1};
  offsets_[0] = 0;
  for (std::size_t i = 0; i < ends_.size(); ++i)
    offsets_[i + 1] = offsets_[i] + (ends_[i] + page_size - 1) / page_size;
  constexpr std::size_t most_rack_lines = 4;
  if (racked_market != 0 && rack_lines_ <= most_rack_lines)
    rack_ = std::make_unique_for_overwrite<CacheLine[]>(ends_[0] * rack_lines_);
  untouched_ = allocate(widest_layout);
  pages_.emplace_back().fill(untouched_);
  directory_.assign(market_end_ * offsets_.back(), &pages_.front());
}

bool CounterStore::holds(CounterAddress address) const {
  const auto scope = static_cast<std::size_t>(address.scope);
  return address.market < market_end_ && scope < 3 && address.index < ends_[scope];
}

[[gnu::noinline]] Block& CounterStore::create(CounterAddress address, std::size_t cells) {
  Shared<Page*>& page = directory_[first_page(address.market, address.scope) + address.index / page_size];
  if (page.get() == &pages_.front()) page.set(&pages_.emplace_back(pages_.front()));
  Block* const block =
      is_racked(address) ? construct(&rack_[address.index * rack_lines_], cells) : allocate(cells);
  block->address = address;
  blocks_.push_back(block);
  (*page.get())[address.index % page_size].set(block);
  return *block;
}

std::size_t CounterStore::lines_for(std::size_t cells) {
  return (sizeof(Block) + cells * sizeof(SharedCell) + sizeof(CacheLine) - 1) / sizeof(CacheLine);
}

Block* CounterStore::construct(CacheLine* place, std::size_t cells) {
  auto* const block = new (place) Block;
  std::uninitialized_value_construct_n(&block->cell(0), cells);
  return block;
}

Block* CounterStore::allocate(std::size_t cells) {
  const std::size_t lines = lines_for(cells);
  if (chunks_.empty() || chunks_.back().size() + lines > chunks_.back().capacity()) {
    const std::size_t capacity = std::max(lines, std::size_t{32} << std::min<std::size_t>(chunks_.size(), 7));
    chunks_.emplace_back().reserve(capacity);
  }
  std::vector<CacheLine>& chunk = chunks_.back();
  chunk.resize(chunk.size() + lines);
  return construct(&chunk[chunk.size() - lines], cells);
}

}  // namespace ducat::model
