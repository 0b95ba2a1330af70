#include "model/engine/wares.hpp"

#include <algorithm>

#include "model/engine/kernel.hpp"

namespace ducat::model {
namespace {

std::int64_t minute_of(const State& state, Time time) { return floor_divide(time - state.start, minute) + 1; }

/// What the rules make of a stranger's price, as a multiple of the base price.
float ratio_now(const State& state, Side side, ItemId item, VendorId vendor, Id listing) {
  PriceInputs inputs;
  Lots lots(opposite(side));
  read_unit(state, side, item,
            {.modifier = state.compiled().min_modifier, .vendor = vendor, .listing = listing}, inputs, lots);
  const ListedPrices& listed = inputs.at.prices;
  if (inputs.refusal != Code::ok || listed.base == 0) return 1;
  const PriceClamp unpinned{side, listed.base, listed.low, listed.high};
  return static_cast<float>(math::clamp(
      unpinned.within_bounds(unpinned.after_rules(inputs.rules.effect)) / listed.base, 1e-30, 1e30));
}

void sample(State& state, const Vendors::Sampled& each, std::int64_t at_minute) {
  PriceHistories& histories = *state.compiled().histories;
  const PriceHistories::Place at = each.history;
  const float ratio =
      ratio_now(state, static_cast<Side>(at.column % 2), TaggedItem::item(at.id), each.vendor, each.listing);
  if (histories.row(at.market).get(at.column, at.id).ratio_at(never) == ratio) return;
  const Version::Change change(state.version);
  histories.change(at).add({static_cast<std::uint32_t>(at_minute), ratio});
}

class Window {
 public:
  Window(const State& state, const Asker& asker)
      : state_(state), compiled_(state.compiled()), vendors_(*compiled_.vendors), asker_(asker) {}

  std::size_t fill(std::span<Ware> list) {
    std::size_t count = 0;
    const auto add = [&](ItemId item, const VendorRow* row) {
      Ware unwanted;
      if (describe(item, row, count < list.size() ? list[count] : unwanted)) ++count;
    };
    vendors_.each_row(asker_.vendor, [&](const VendorRow& row) {
      if (!vendors_.class_of(row).may_close ||
          vendors_.is_open(asker_.vendor, row, state_.players.view(asker_.player), state_.now.get()))
        add(row.listing.item, &row);
    });
    const VendorView& vendor = vendors_.view(asker_.vendor);
    const auto add_unlisted = [&](ItemId item) {
      if (!Vendors::lists(vendor, item)) add(item, nullptr);
    };
    if (vendor.unlisted == nullptr) return count;
    if (vendor.resells() == 0) {
      const ListingRows& sold = vendor.unlisted->wares[index_of(Side::buy)].listings;
      for (const Listing& listing : std::span(sold.listings, sold.size)) {
        if (listing.item != 0) add_unlisted(listing.item);
      }
      return count;
    }
    for (const auto& slot : compiled_.stocks->table_of(asker_.vendor, 0).slots()) {
      const Id key = slot.key.get();
      if (key == 0 || TaggedItem::tag(key - 1) != 0) continue;
      if (slot.value.get().at(ListingTerms::defaults(), state_.now.get()).resold == 0) continue;
      add_unlisted(key - 1);
    }
    return count;
  }

 private:
  bool describe(ItemId item, const VendorRow* row, Ware& ware) {
    asker_.listing = row != nullptr ? vendors_.class_of(*row).name : 0;
    ware = {{item}, {asker_.listing}};
    for (const Side side : {Side::buy, Side::sell}) {
      WareSide& shown = side == Side::buy ? ware.buy : ware.sell;
      PriceInputs inputs;
      Lots lots(opposite(side));
      LinePath path;
      Time more_at = never;
      read_consistently(state_, [&](SeqlockRead& read) {
        lots.clear();
        read_inputs(read, side, item, asker_, inputs, lots, WholeLine{read.compiled, path, nullptr, false});
        if (inputs.refusal == Code::ok) more_at = stock_grows_at(inputs);
      });
      if (inputs.refusal != Code::ok || inputs.barred == Code::not_traded) continue;
      show(inputs, lots, path, more_at, shown);
      if (row != nullptr && inputs.at.listing == &row->listing && !inputs.pinned)
        shown.change = change(*row, side);
      if (side == Side::sell) continue;
      ware.bundle = inputs.bundle;
      ware.costs = inputs.at.terms->costs.data();
      ware.cost_count = inputs.at.terms->costs.size();
    }
    return ware.buy.price.code != Code::not_traded || ware.sell.price.code != Code::not_traded;
  }

  void show(const PriceInputs& inputs, const Lots& lots, const LinePath& path, Time more_at,
            WareSide& shown) const {
    const auto total_of = [&](std::int64_t units) {
      return inputs.billing(false).total(sum_of(inputs, lots, path, units), units);
    };
    const Money total = total_of(inputs.bundle);
    shown.price = {inputs.objection(total, inputs.bundle), std::min(total, limits::total)};
    shown.base_price = inputs.at.prices.base * static_cast<double>(inputs.bundle);
    shown.currency = inputs.at.plan->currency_name;
    double left = math::at_least(inputs.rules.units.left, 0);
    if (const Room& coins = inputs.rules.coins; coins.tightest != nullptr) {
      const double most = math::at_most(left, static_cast<double>(inputs.max_quantity));
      const double affordable = last_before(most + 1, [&](double units) {
        return static_cast<double>(total_of(static_cast<std::int64_t>(units))) > coins.left;
      });
      if (affordable < left) more_at = grows_at(coins, inputs.subject);
      left = affordable;
    }
    if (left < infinity) shown.left = static_cast<std::int64_t>(left);
    if (more_at != never) shown.more_at = to_instant(more_at);
  }

  static Time grows_at(const Room& room, const Subject& subject) {
    return room.tightest->more_room_at(room.left, subject.side, subject.now);
  }
  static Time stock_grows_at(const PriceInputs& inputs) {
    if (inputs.rules.units.tightest != nullptr) return grows_at(inputs.rules.units, inputs.subject);
    const ListingTerms& terms = inputs.at.terms->terms();
    if (inputs.subject.side == Side::sell || !terms.restock_every) return never;
    const Stock stock = inputs.compiled->stock(inputs.vendor, inputs.at.stock_key, terms, inputs.subject.now);
    return stock.missing > 0 ? stock.since + *terms.restock_every : never;
  }

  double change(const VendorRow& row, Side side) const {
    if (vendors_.sampled().empty() || row.bases[index_of(side)] == 0) return 0;
    const PriceHistories::Place at = vendors_.history_of(asker_.vendor, row, side);
    float then = 1;
    read_consistently(state_, [&](SeqlockRead& /*read*/) {
      then = compiled_.histories->row(at.market)
                 .get(at.column, at.id)
                 .ratio_at(minute_of(state_, state_.now.get() - day));
    });
    return static_cast<double>(ratio_now(state_, side, row.listing.item, asker_.vendor, asker_.listing)) /
               static_cast<double>(then) -
           1;
  }

  const State& state_;
  const CompiledConfig& compiled_;
  const Vendors& vendors_;
  Asker asker_;
};

}  // namespace

void sample_prices(State& state, Time until) {
  const std::vector<Vendors::Sampled>& all = state.compiled().vendors->sampled();
  if (all.empty() || !state.mode.samples) return;
  const Time now = state.now.get();
  const auto count = static_cast<std::int64_t>(all.size());
  const Span phase = (now - state.start) % PriceHistory::interval;
  const std::int64_t end =
      (phase + std::min(until - now, PriceHistory::interval)) * count / PriceHistory::interval;
  for (std::int64_t turn = phase * count / PriceHistory::interval; turn < end; ++turn)
    sample(state, all[static_cast<std::size_t>(turn % count)], minute_of(state, now));
}

void begin_histories(State& state, const std::vector<Vendors::Sampled>& fresh) {
  for (const Vendors::Sampled& each : fresh) sample(state, each, 0);
}

std::size_t Engine::wares(const Asker& asker, std::span<Ware> list) const noexcept {
  return Window(*state_, asker).fill(list);
}

}  // namespace ducat::model
