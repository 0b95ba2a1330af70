#include "model/state/player_prices.hpp"

#include <algorithm>

#include "model/base/math.hpp"

namespace ducat::model {
namespace {

struct Weighed {
  double value;
  double weight;
};

/// It sorts them by value, and holds each weight to that many times the median one. Returns their sum.
double cap_weights(std::span<Weighed> all, double times) {
  std::ranges::sort(all, {}, &Weighed::weight);
  const double most = times * all[(all.size() - 1) / 2].weight;
  std::ranges::sort(all, {}, [](Weighed each) { return std::pair(each.value, each.weight); });
  double sum = 0;
  for (Weighed& each : all) sum += each.weight = std::min(each.weight, most);
  return sum;
}

}  // namespace

void TradeBook::add(const Trade& trade) {
  std::array<Trade, capacity> kept{trade};
  std::size_t count = 1;
  std::array<int, 2> places{};
  for (const Trade& old : trades_) {
    const auto has = [&old](PlayerId who) { return who != 0 && (old.buyer == who || old.seller == who); };
    if (old.price == 0 || count == capacity) break;
    if ((has(trade.buyer) && has(trade.seller)) || (has(trade.buyer) && places[0] > 0) ||
        (has(trade.seller) && places[1] > 0))
      continue;
    places[0] += has(trade.buyer) ? 1 : 0;
    places[1] += has(trade.seller) ? 1 : 0;
    kept[count++] = old;
  }
  trades_ = kept;
  if (base_ == 0) base_ = summary(trade.hour).value_or(Summary{}).price;
}

std::optional<TradeBook::Summary> TradeBook::summary(std::int64_t at_hour) const {
  std::array<Weighed, capacity> all{};
  std::size_t count = 0;
  for (; count < capacity && trades_[count].price != 0 && at_hour - trades_[count].hour < lifetime_hours;
       ++count)
    all[count] = {trades_[count].price, trades_[count].quantity};
  if (count < least) return std::nullopt;
  const double units = cap_weights({all.data(), count}, 2);
  const Weighed* middle = all.data();
  for (double below = middle->weight; 2 * below < units; below += middle->weight) ++middle;
  const auto hours = static_cast<double>(std::max<std::int64_t>(at_hour - trades_[count - 1].hour, 1));
  return Summary{middle->value, units * 24 / hours};
}

void TradeBook::save(ByteWriter& out) const {
  out.put(base_);
  for (const Trade& trade : trades_) {
    out.put(std::bit_cast<std::uint32_t>(trade.price));
    if (trade.price == 0) return;
    out.put(std::bit_cast<std::uint32_t>(trade.quantity), trade.buyer, trade.seller, trade.hour);
  }
}

void TradeBook::load(ByteReader& in) {
  *this = {};
  in.get(base_);
  for (Trade& trade : trades_) {
    trade.price = std::bit_cast<float>(in.next<std::uint32_t>());
    if (trade.price == 0) return;
    trade.quantity = std::bit_cast<float>(in.next<std::uint32_t>());
    in.get(trade.buyer, trade.seller, trade.hour);
  }
}

PlayerPrices::PlayerPrices(CheckpointCycle& cycle, RetireList& retired, std::uint8_t record_type)
    : books_(1, 1, cycle, retired, [record_type](ByteWriter& out, Books::Place at, const TradeBook& book) {
        out.put(record_type, at.id);
        book.save(out);
      }) {}

void PlayerPrices::add(ItemId item, const TradeBook::Trade& trade, std::span<const ItemId> basket) {
  fixed_ = {trade.hour, index(trade.hour * hour, basket)};
  books_.change({0, 0, item}).add(trade);
}

std::optional<double> PlayerPrices::price(ItemId item, Time now) const {
  const auto summary = books_.row(0).get(0, item).summary(floor_divide(now, hour));
  return summary ? std::optional(summary->price) : std::nullopt;
}

std::optional<double> PlayerPrices::index(Time now, std::span<const ItemId> basket) const {
  const std::int64_t at_hour = floor_divide(now, hour);
  if (fixed_.hour == at_hour) return fixed_.value;
  if (worked_out_.hour == at_hour) return worked_out_.value;
  worked_out_ = {at_hour};
  std::vector<Weighed> changes;
  for (const auto& slot : books_.table_of(0, 0).slots()) {
    if (slot.key.get() == 0 || !std::ranges::binary_search(basket, slot.key.get() - 1)) continue;
    if (const auto summary = slot.value.summary(at_hour))
      changes.push_back({math::log(summary->price / slot.value.base()), summary->volume * slot.value.base()});
  }
  if (changes.empty()) return std::nullopt;
  // So that a ring which makes up the trade in one item has a bounded say.
  const double weights = cap_weights(changes, 5);
  const double middle = (changes[(changes.size() - 1) / 2].value + changes[changes.size() / 2].value) / 2;
  const double reach = math::log(3);
  double sum = 0;
  for (const Weighed each : changes)
    sum += each.weight * math::clamp(each.value, middle - reach, middle + reach);
  return worked_out_.value = 100 * math::exp(sum / weights);
}

}  // namespace ducat::model
