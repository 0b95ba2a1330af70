#include "lab/audit/plan.hpp"

#include "lab/audit/desk.hpp"

namespace ducat::lab::audit {
namespace {

class Performance {
 public:
  Performance(const Scene& scene, const Plan& plan, Keep keep)
      : scene_(scene), plan_(plan), second_(model::opposite(plan.first)), desk_(scene, keep) {
    for (const Side side : both_sides) {
      const std::string role = plan.one_player ? "trader" : model::text(model::name_of(side), "er");
      std::vector<std::string>& crew = crews_[model::index_of(side)];
      crew.push_back(role);
      for (std::int64_t member = 2; member <= plan.on(side).crew; ++member) {
        crew.push_back(model::text(role, ' ', member));
      }
    }
  }

  Trial run() {
    desk_.wait_until(plan_.begin);
    play(plan_.first);
    model::Time resume = plan_.end;
    for (const Parcel& parcel : scene_.deal.on(plan_.first)) {
      if (plan_.patient) resume = std::max(resume, scene_.lapse(parcel, plan_.first, dealt_at_));
    }
    craft();
    if (plan_.surge > 0) {
      surge();
      if (plan_.patient) resume = std::max(resume, scene_.lapse(surged(), plan_.first, desk_.now()));
    }
    desk_.wait_until(resume);
    play(second_);
    return desk_.finish();
  }

 private:
  void play(Side side) {
    turn_dials(side);
    Money lever_gain = push(side);
    deal(side);
    dealt_at_ = desk_.now();
    lever_gain += undo_push(side);
    if (lever_gain < 0) desk_.book(Side::buy, desk_.currency_of(lever_errand(side).parcel), -lever_gain);
  }

  void turn_dials(Side side) {
    const std::vector<Dial>& dials = scene_.dials[model::index_of(side)];
    // The world first: it may take time, in which a player could drop out of a segment.
    for (const bool personal : {false, true}) {
      for (std::size_t dial = 0; dial < dials.size(); ++dial) {
        const std::size_t chosen = plan_.on(side).settings[dial];
        if (chosen != 0 && dials[dial].personal == personal)
          apply(dials[dial].settings[chosen], personal, side);
      }
    }
  }

  void apply(const Setting& setting, bool personal, Side side) {
    const std::vector<std::string>& crew = crews_[model::index_of(side)];
    desk_.tell(!personal ? "" : crew.size() == 1 ? crew[0] + " " : "each player ", setting.words);
    for (int period = 0; period <= setting.periods; ++period) {
      desk_.run(period == 0 ? setting.earlier : setting.shared);
      desk_.wait_until(period_after(scene_.config->settings, setting.period, desk_.now(), 1));
    }
    for (const std::string& player : crew) desk_.run(setting.personal, player);
  }

  void deal(Side side) {
    const Leg& leg = plan_.on(side);
    std::vector<Errand> errands;
    for (const Parcel& parcel : scene_.deal.on(side)) {
      Errand& errand = errands.emplace_back(Errand{side, parcel, leg.flat, leg.haggles});
      errand.parcel.units *= plan_.batches;
      if (side == second_ && &parcel == &surged()) errand.parcel.units += plan_.surge;
      if (side == Side::sell && plan_.first == Side::sell) borrow(errand.parcel);
    }
    const std::vector<Money> totals =
        desk_.trade(errands, crews_[model::index_of(side)], leg.visits, leg.rest);
    for (std::size_t i = 0; i < errands.size(); ++i)
      desk_.book(side, desk_.currency_of(errands[i].parcel), totals[i]);
  }

  /// What the second leg trades, so that what was crafted or hauled can be pumped too.
  const Parcel& surged() const { return scene_.deal.on(second_)[0]; }

  /// At the very end of a window, so that least of it decays while the guard is waited out.
  void surge() {
    const Leg& leg = plan_.on(plan_.first);
    // A vendor may trade only the other side, or on other terms.
    if (surged().vendor != nullptr && !scene_.deal.is_resale()) return desk_.refuse();
    const Outlet& outlet = surged().vendor != nullptr ? scene_.deal.on(plan_.first)[0] : surged();
    const Errand errand{plan_.first, {outlet, plan_.surge}, false, leg.haggles};
    const model::Span window = scene_.window(surged(), plan_.first);
    const model::Time rested = std::max(desk_.now() + leg.rest, plan_.end - 2 * window);
    desk_.wait_until(window > 0 ? period_after(scene_.config->settings, window, rested, 1) - 1 : rested);
    if (errand.side == Side::sell) borrow(errand.parcel);
    // A personal counter only helps the player who moved it.
    desk_.book(errand.side, desk_.currency_of(errand.parcel),
               std::abs(trade_lever(scene_.personal_counters ? second_ : plan_.first, errand)));
  }

  void borrow(const Parcel& parcel) {
    const model::ItemDef& item = scene_.config->items[parcel.item];
    desk_.borrow(item.name, parcel.units, item.worth());
  }

  Errand lever_errand(Side side) const {
    const Leg& leg = plan_.on(side);
    const Lever& lever = scene_.levers[model::index_of(side)][leg.lever];
    return {lever.side, {{lever.parcel.item, lever.parcel.market}, leg.push}, false, leg.haggles};
  }

  /// The leg's own first player pushes, so that personal counters move too.
  Money trade_lever(Side side, const Errand& errand) {
    const Money total = desk_.trade({&errand, 1}, std::span(crews_[model::index_of(side)]).first(1))[0];
    return errand.side == Side::buy ? -total : total;
  }

  Money push(Side side) {
    if (plan_.on(side).push == 0) return 0;
    const Errand errand = lever_errand(side);
    if (errand.side == Side::sell) borrow(errand.parcel);
    return trade_lever(side, errand);
  }

  Money undo_push(Side side) {
    if (plan_.on(side).push == 0) return 0;
    Errand errand = lever_errand(side);
    errand.side = model::opposite(errand.side);
    const model::ItemDef& item = scene_.config->items[errand.parcel.item];
    if (errand.side == Side::sell && !item.sell_price) {
      desk_.tell("no shop buys ", item.name, ", so it is thrown away");
      return 0;
    }
    if (plan_.on(side).undo_late)
      desk_.wait_until(scene_.lapse(errand.parcel, model::opposite(errand.side), desk_.now()));
    return trade_lever(side, errand);
  }

  void barter(const Parcel& parcel) {
    const Leg& leg = plan_.on(Side::buy);
    Errand errand{Side::buy, parcel, leg.flat, leg.haggles};
    errand.parcel.units *= plan_.batches;
    desk_.book(Side::buy, desk_.currency_of(parcel),
               desk_.trade({&errand, 1}, crews_[model::index_of(Side::buy)], leg.visits, leg.rest)[0]);
  }

  void craft() {
    const Deal& deal = scene_.deal;
    for (const auto& [currency, fee] : deal.fees) {
      if (fee > model::limits::total / plan_.batches) return desk_.refuse();
      desk_.pay(currency, fee * plan_.batches);
      desk_.book(Side::buy, currency, fee * plan_.batches);
    }
    for (const auto& [name, units] : deal.needs) desk_.borrow(name, units, 0);
    for (const Craft& craft : deal.crafts) {
      if (craft.recipe == nullptr) {
        barter(craft.barter);
        continue;
      }
      const model::RecipeDef& def = *craft.recipe;
      const std::int64_t count = craft.times * plan_.batches;
      desk_.tell("craft ", def.name, ' ', count, count == 1 ? " time" : " times",
                 def.cost == 0
                     ? ""
                     : model::text(" for ", desk_.coins(def.cost * count, deal.fee_currencies.at(def.name))));
      desk_.note_last_line();
    }
  }

  const Scene& scene_;
  const Plan& plan_;
  Side second_;
  Desk desk_;
  std::array<std::vector<std::string>, 2> crews_;  ///< by side
  model::Time dealt_at_ = 0;
};

}  // namespace

bool is_witness_order(const model::Command& order) {
  const std::string role = order.player.substr(0, order.player.find(' '));
  return order.terms.limit && (role == "trader" || role == "buyer" || role == "seller");
}

Trial try_plan(const Scene& scene, const Plan& plan, Keep keep) {
  return Performance(scene, plan, keep).run();
}

}  // namespace ducat::lab::audit
