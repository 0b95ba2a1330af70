// What operators do and see.
#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

Target to_target(const ducat_target* given) {
  const ducat_target target = Structs(given, "target").read();
  return {std::string(optional_text(target.item, "the target's item")),
          std::string(optional_text(target.family, "the target's family")),
          std::string(optional_text(target.market, "the target's market"))};
}

template <class Method>
ducat_code act_on(ducat_economy economy, Method method, const ducat_target* target,
                  const ducat_reason* reason) {
  return with_economy(
      economy, [&](Economy& open) { return report((open.*method)(to_target(target), to_reason(reason))); });
}

struct KeptStatus {
  Status source;
  ducat_cluster_status cluster{};
  PointedTo<ducat_node_status> nodes;
};

const ducat_cluster_status* flatten_cluster(KeptStatus& kept) {
  const ClusterStatus& source = kept.source.cluster;
  if (source.realm.empty()) return nullptr;
  for (const NodeStatus& node : source.nodes) {
    kept.nodes.elements.push_back({.name = node.name.c_str(),
                                   .lag = node.lag,
                                   .silence_ms = node.silence.count(),
                                   .online = node.online,
                                   .agrees = node.agrees});
  }
  kept.cluster = {.size = sizeof kept.cluster,
                  .realm = source.realm.c_str(),
                  .node = source.node.c_str(),
                  .position = source.position,
                  .staleness_ms = source.staleness.count(),
                  .hash = source.hash.c_str(),
                  .hash_position = source.hash_position,
                  .nodes = kept.nodes.publish(),
                  .node_count = source.nodes.size()};
  return &kept.cluster;
}

struct KeptChange {
  ConfigChange source;
  std::vector<const char*> differences;
  PointedTo<ducat_price_change> prices;
};

ducat_config_change flatten_change(KeptChange& kept) {
  for (const std::string& line : kept.source.differences) kept.differences.push_back(line.c_str());
  for (const PriceChange& price : kept.source.prices) {
    kept.prices.elements.push_back({.item = price.item.c_str(),
                                    .market = price.market.c_str(),
                                    .before = price.before.total,
                                    .after = price.after.total,
                                    .before_code = to_code(price.before.code),
                                    .after_code = to_code(price.after.code),
                                    .side = static_cast<ducat_side>(price.side),
                                    .vendor = price.vendor.c_str(),
                                    .listing = price.listing.c_str()});
  }
  return {.differences = kept.differences.data(),
          .difference_count = kept.differences.size(),
          .prices = kept.prices.publish(),
          .price_count = kept.source.prices.size()};
}

template <auto function, class Change>
ducat_code with_change(ducat_economy economy, ducat_config_change* change, Change make) {
  return with_economy(economy, [&](Economy& open) {
    const Structs out(change, "change");
    return report(make(open), [&](ConfigChange& source) {
      out.write(flatten_change(keep<function>(KeptChange{std::move(source)})));
    });
  });
}

}  // namespace

ducat_code ducat_apply(ducat_economy economy, const char* economy_file, const ducat_reason* reason,
                       ducat_config_change* change) {
  ducat_config_change unwanted{.size = sizeof unwanted};
  return with_change<ducat_apply>(economy, change != nullptr ? change : &unwanted, [&](Economy& open) {
    return open.apply(required(economy_file, "economy_file"), to_reason(reason));
  });
}

ducat_code ducat_preview(ducat_economy economy, const char* economy_file, ducat_config_change* change) {
  return with_change<ducat_preview>(
      economy, change, [&](Economy& open) { return open.preview(required(economy_file, "economy_file")); });
}

ducat_code ducat_apply_source(ducat_economy economy, const ducat_source* source, const ducat_reason* reason,
                              ducat_config_change* change) {
  ducat_config_change unwanted{.size = sizeof unwanted};
  return with_change<ducat_apply_source>(economy, change != nullptr ? change : &unwanted, [&](Economy& open) {
    return open.apply(to_source(source), to_reason(reason));
  });
}

ducat_code ducat_preview_source(ducat_economy economy, const ducat_source* source,
                                ducat_config_change* change) {
  return with_change<ducat_preview_source>(economy, change,
                                           [&](Economy& open) { return open.preview(to_source(source)); });
}

ducat_code ducat_set_stock(ducat_economy economy, ducat_vendor vendor, ducat_item item, int64_t units,
                           ducat_listing listing) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.set_stock(Vendor{vendor.bits}, Item{item.bits}, units, Listing{listing.bits}));
  });
}

ducat_code ducat_set_quota(ducat_economy economy, const char* rule, double quota,
                           const ducat_reason* reason) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.set_quota(required(rule, "rule"), quota, to_reason(reason)));
  });
}

ducat_code ducat_pin(ducat_economy economy, const ducat_target* target, const double* buy, const double* sell,
                     const ducat_reason* reason) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.pin(to_target(target), {unless_null(buy), unless_null(sell)}, to_reason(reason)));
  });
}

ducat_code ducat_unpin(ducat_economy economy, const ducat_target* target, const ducat_reason* reason) {
  return act_on(economy, &Economy::unpin, target, reason);
}

ducat_code ducat_freeze(ducat_economy economy, const ducat_target* target, const ducat_reason* reason) {
  return act_on(economy, &Economy::freeze, target, reason);
}

ducat_code ducat_thaw(ducat_economy economy, const ducat_target* target, const ducat_reason* reason) {
  return act_on(economy, &Economy::thaw, target, reason);
}

ducat_code ducat_reset_marks(ducat_economy economy, const ducat_target* target, const ducat_reason* reason) {
  return act_on(economy, &Economy::reset_marks, target, reason);
}

ducat_code ducat_reset_counters(ducat_economy economy, const ducat_target* target, const char* rule,
                                ducat_player player, const ducat_reason* reason) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.reset_counters(to_target(target), optional_text(rule, "rule"), Player{player.bits},
                                      to_reason(reason)));
  });
}

ducat_code ducat_confirm_leap(ducat_economy economy, const ducat_reason* reason) {
  return with_economy(economy, [&](Economy& open) { return report(open.confirm_leap(to_reason(reason))); });
}

ducat_code ducat_get_status(ducat_economy economy, ducat_status* status) {
  return with_economy(economy, [&](Economy& open) {
    const Structs out(status, "status");
    return report(open.status(), [&](Status& status_now) {
      KeptStatus& kept = keep<ducat_get_status>(KeptStatus{std::move(status_now)});
      const Status& source = kept.source;
      out.write({.now_ms = to_ms(source.now),
                 .last_event = source.last_event,
                 .durable_event = source.durable_event,
                 .players = source.players,
                 .online = source.online,
                 .player_counters = source.player_counters,
                 .checkpoints = source.checkpoints,
                 .queue_depth = source.queue_depth,
                 .commit_lag_ms = source.commit_lag.count(),
                 .held_leap_ms = source.held_leap.count(),
                 .available = source.available,
                 .problem = source.problem.c_str(),
                 .cluster = flatten_cluster(kept),
                 .clock_behind_ms = source.clock_behind.count()});
    });
  });
}

ducat_code ducat_metrics(ducat_economy economy, const char** text) {
  return with_economy(economy, [&](Economy& open) {
    required(text, "text");
    return report(open.metrics(),
                  [&](std::string& metrics) { *text = keep<ducat_metrics>(std::move(metrics)).c_str(); });
  });
}
