// The next compiled config, made beside the one in use, and what it takes over from that.
#pragma once

#include "model/engine/state.hpp"

namespace ducat::model {

/// What a change of configuration works from.
struct DraftTerms {
  ConfigRow row;
  bool is_stored = false;  ///< then the row has its renames and its settled time
  std::function<bool(const Rule&)>
      restarted;  ///< if set, the config is the same, and these rules start afresh
};

struct Draft {
  std::shared_ptr<CompiledConfig> old;  ///< null for the first
  std::shared_ptr<CompiledConfig> next;
  Time now = 0;
  std::vector<const Rule*>
      forerunners;               ///< for each of the next rules, the one that it goes on from, or null
  std::vector<ItemId> repriced;  ///< items whose LotTerms have changed
  std::vector<Vendors::Sampled> newly_sampled;
  std::uint32_t next_edition = 0;

  bool is_current(const State& state) const { return state.published_owner == old && state.now.get() == now; }
};

/// Changes nothing that a price depends on. `state_of` is called only within turns. A `cycle` is for a draft
/// that will never be installed.
Result<Draft> make_draft(const std::function<State&()>& state_of, DraftTerms& change,
                         const Engine::Turn& turn, CheckpointCycle* cycle = nullptr);

// These are the writer's, and change only the draft.

/// Its census must have counted the players.
void carry_rules(const Draft& draft);
/// A rule with another definition takes over each counter's level. None if the cell can be left untouched.
std::optional<Cell> converted(const CounterRule& from, const CounterRule& to, Cell cell);
/// For lots that the next config has as the old one left them. The world's must come before any market's.
void carry_lots(const Draft& draft, GuardPlace at, bool of_format_1 = false);

/// The stock of a vendor of the old config, by its key there. It is dropped once it is full.
void carry_stock(const Draft& draft, VendorId vendor, Id key);

/// Gives the items, rules, markets and vendors that the config renames their new names.
std::vector<Rename> rename_for(const CompiledConfig& old, const Config& config, Names& names);
std::uint64_t hash_of_text(const Config& config);

}  // namespace ducat::model
