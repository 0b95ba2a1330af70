// What players do.
#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

template <class Method, class... Arguments>
ducat_code record_for(ducat_economy economy, ducat_player player, Method method, Arguments... arguments) {
  return with_economy(
      economy, [&](Economy& open) { return report((open.*method)(Player{player.bits}, arguments...)); });
}

template <class Value>
std::vector<std::pair<std::string, Value>> zip_names(const char* const* names, const Value* values,
                                                     size_t count) {
  required_array(values, count, "an imported player's values");
  std::vector<std::pair<std::string, Value>> pairs;
  for (const char* name : required_array(names, count, "an imported player's stats or missions")) {
    pairs.emplace_back(required(name, "the name of a stat or a mission"), values[pairs.size()]);
  }
  return pairs;
}

ImportedPlayer to_imported(const ducat_imported_player& given) {
  ImportedPlayer player{required(given.name, "an imported player's name"),
                        zip_names(given.stats, given.stat_values, given.stat_count),
                        zip_names(given.missions, given.completions, given.mission_count)};
  if (given.last_seen_ms != 0) player.last_seen = Instant(Duration(given.last_seen_ms));
  return player;
}

}  // namespace

ducat_code ducat_login(ducat_economy economy, ducat_player player) {
  return record_for(economy, player, &Economy::login);
}

ducat_code ducat_logout(ducat_economy economy, ducat_player player) {
  return record_for(economy, player, &Economy::logout);
}

ducat_code ducat_forget(ducat_economy economy, ducat_player player) {
  return record_for(economy, player, &Economy::forget);
}

ducat_code ducat_set_account(ducat_economy economy, ducat_player player, const char* account) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.set_account(Player{player.bits}, required(account, "account")));
  });
}

ducat_code ducat_rename(ducat_economy economy, ducat_player player, const char* name) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.rename(Player{player.bits}, required(name, "name")));
  });
}

ducat_code ducat_complete(ducat_economy economy, ducat_player player, ducat_mission mission) {
  return ducat_complete_once(economy, player, mission, nullptr);
}

ducat_code ducat_complete_once(ducat_economy economy, ducat_player player, ducat_mission mission,
                               const char* id) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.complete(Player{player.bits}, Mission{mission.bits}, optional_text(id, "id")));
  });
}

ducat_code ducat_set_stat(ducat_economy economy, ducat_player player, ducat_stat stat, double value) {
  return record_for(economy, player, &Economy::set_stat, Stat{stat.bits}, value);
}

ducat_code ducat_add_stat(ducat_economy economy, ducat_player player, ducat_stat stat, double amount) {
  return ducat_add_stat_once(economy, player, stat, amount, nullptr);
}

ducat_code ducat_add_stat_once(ducat_economy economy, ducat_player player, ducat_stat stat, double amount,
                               const char* id) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.add_stat(Player{player.bits}, Stat{stat.bits}, amount, optional_text(id, "id")));
  });
}

ducat_code ducat_join(ducat_economy economy, ducat_player player, ducat_group group) {
  return record_for(economy, player, &Economy::join, Group{group.bits});
}

ducat_code ducat_change_stats(ducat_economy economy, ducat_player player, const ducat_stat_change* changes,
                              size_t count) {
  return ducat_change_stats_once(economy, player, changes, count, nullptr);
}

ducat_code ducat_change_stats_once(ducat_economy economy, ducat_player player,
                                   const ducat_stat_change* changes, size_t count, const char* id) {
  return with_economy(economy, [&](Economy& open) {
    const Structs rows(changes, "changes", count);
    std::vector<StatChange> list(count);
    for (size_t index = 0; index < count; ++index) {
      const ducat_stat_change change = rows.read(index);
      list[index] = {{change.stat.bits}, change.value, change.add != 0};
    }
    return report(open.change_stats(Player{player.bits}, list, optional_text(id, "id")));
  });
}

ducat_code ducat_report_population(ducat_economy economy, const char* segment, int64_t count) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.report_population(required(segment, "segment"), count));
  });
}

ducat_code ducat_add_influence(ducat_economy economy, ducat_group group, double points, ducat_market market) {
  return ducat_add_influence_once(economy, group, points, market, nullptr);
}

ducat_code ducat_add_influence_once(ducat_economy economy, ducat_group group, double points,
                                    ducat_market market, const char* id) {
  return with_economy(economy, [&](Economy& open) {
    return report(
        open.add_influence(Group{group.bits}, points, Market{market.bits}, optional_text(id, "id")));
  });
}

ducat_code ducat_import_players(ducat_economy economy, const ducat_imported_player* players, size_t count) {
  return with_economy(economy, [&](Economy& open) {
    const Structs rows(players, "players", count);
    std::vector<ImportedPlayer> list(count);
    for (size_t index = 0; index < count; ++index) list[index] = to_imported(rows.read(index));
    return report(open.import_players(list));
  });
}
