// Money outside the shops, and the governors that watch it.
#include <limits>

#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

double or_nan(std::optional<double> number) {
  return number.value_or(std::numeric_limits<double>::quiet_NaN());
}

struct KeptGovernors {
  std::vector<GovernorStatus> source;
  PointedTo<ducat_governor_status> flat;
};

}  // namespace

ducat_code ducat_report_flow(ducat_economy economy, const ducat_flow* flow) {
  return with_economy(economy, [&](Economy& open) {
    const ducat_flow given = Structs(flow, "flow").read();
    return report(
        open.report_flow({Source{given.source.bits}, given.amount, Player{given.player.bits},
                          optional_text(given.currency, "currency"), optional_text(given.id, "id")}));
  });
}

ducat_code ducat_report_trade(ducat_economy economy, const ducat_player_trade* trade) {
  return with_economy(economy, [&](Economy& open) {
    const ducat_player_trade given = Structs(trade, "trade").read();
    return report(
        open.report_trade({Item{given.item.bits}, given.quantity, given.total, Player{given.buyer.bits},
                           Player{given.seller.bits}, optional_text(given.id, "id")}));
  });
}

ducat_code ducat_set_signal(ducat_economy economy, const char* name, double value, ducat_market market) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.set_signal(required(name, "name"), value, Market{market.bits}));
  });
}

ducat_code ducat_player_price(ducat_economy economy, ducat_item item, double* price) {
  return with_economy(economy, [&](Economy& open) {
    required(price, "price");
    return report(open.player_price(Item{item.bits}),
                  [&](std::optional<double> found) { *price = or_nan(found); });
  });
}

ducat_code ducat_governors(ducat_economy economy, const ducat_governor_status* const** governors,
                           size_t* count) {
  return with_economy(economy, [&](Economy& open) {
    required(governors, "the place for the list");
    required(count, "count");
    return report(open.governors(), [&](std::vector<GovernorStatus>& found) {
      KeptGovernors& kept = keep<ducat_governors>(KeptGovernors{std::move(found)});
      for (const GovernorStatus& each : kept.source) {
        kept.flat.elements.push_back({.rule = each.rule.c_str(),
                                      .state = to_string(each.state),
                                      .watching = each.watching,
                                      .multiplier = each.multiplier,
                                      .step = each.step,
                                      .measure = or_nan(each.measure),
                                      .target = or_nan(each.target),
                                      .reason = each.reason.c_str()});
      }
      *governors = kept.flat.publish();
      *count = kept.source.size();
    });
  });
}
