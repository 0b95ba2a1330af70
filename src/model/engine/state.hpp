// All that an engine holds. Only the model's own files look inside.
#pragma once

#include "model/catalog/compiled_config.hpp"
#include "model/engine/checkpointer.hpp"
#include "model/engine/engine.hpp"
#include "model/state/controls.hpp"
#include "model/state/order_log.hpp"

namespace ducat::model {

/// A line of an order, once priced.
struct PricedLine {
  const Listing* listing = nullptr;
  const Plan* plan = nullptr;
  const ListingClass* terms = nullptr;
  Id stock_key = 0;  ///< of the stock that it takes from or adds to; 0 for none
  double scale = 1;  ///< as in Subject
  Money total = 0;
  double mark = 0;  ///< the best unit price for the player
  Billing billing;
  LotChange lots;
  bool pinned = false;
  bool guarded = false;
  bool at_bound = false;
};

struct State {
  explicit State(Engine::Mode chosen)
      : mode(chosen), retired(chosen.readers), players(retired), checkpointer(*this) {}

  CompiledConfig& compiled() const { return *published.get(); }
  CompiledConfig::Surroundings surroundings() {
    return {society, retired, checkpointer.cycle, *texts, now,
            start,   secret,  mode.journal,       flows,  player_prices};
  }
  /// Calls `visit(tables)` for all that checkpoints track.
  template <class Visit>
  void each_tables(const Visit& visit) {
    compiled().each_tables(visit);
    visit(player_prices.books());
  }
  bool journaling() const { return mode.journal && !restoring; }

  // What readers use.
  Version version;
  std::array<Version, stripe_count> stripes;
  Shared<CompiledConfig*> published;
  Published<const Controls> controls;  ///< null while there are none
  Shared<Time> now;
  Engine::Mode mode;
  alignas(64) RetireList retired;
  Players players;

  // What only the writer uses.
  std::shared_ptr<TextPool> texts = std::make_shared<TextPool>();
  std::shared_ptr<CompiledConfig> published_owner;
  EventNumber last_event = 0;
  EventNumber config_event = 0;
  EventNumber pin_event = 0;  ///< the latest since opening
  EventNumber last_of_format_1 = 0;
  Time start = 0;
  std::uint64_t secret = 0;
  std::uint64_t trail = 0;  ///< a hash of every total so far
  std::uint32_t next_edition = 2;
  bool restoring = false;
  Names names;
  Society society;
  std::vector<PlayerId> holders;  ///< by account: see PlayerLinks
  OrderLog orders;
  Checkpointer checkpointer;
  FlowLedger flows;
  std::vector<std::size_t> ledger_currencies;  ///< from the catalog's numbering to the ledger's
  PlayerPrices player_prices{checkpointer.cycle, retired, static_cast<std::uint8_t>(Record::trade_book)};
  Batch pending;
  Activity activity;
  std::vector<std::size_t> flow_of_currency;  ///< from the catalog's numbering to the activity's
  double sweep_credit = 0;
  std::int64_t counters_after_sweep = 0;
  std::size_t orders_since_tick = 0;
  std::vector<PricedLine> priced;  ///< these two are kept for their memory
  LoggedOrder logged;
  std::shared_ptr<const Config> config_to_restore;  ///< until the checkpoint's header has come
  Engine::ConfigLookup earlier_config;              ///< likewise
};

}  // namespace ducat::model
