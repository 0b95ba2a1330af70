#include "runtime/outliers.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "model/spec/event_types.hpp"

namespace ducat::runtime {
namespace {

constexpr model::Span outlier_look_interval = 10 * model::minute;
/// Before that, with no earlier day to go by, one good sale would stand out.
constexpr model::Span least_tally_age = 3 * model::hour;
constexpr std::size_t least_sellers = 20;
/// The peer is the seller at this rank, or the last of the top hundredth. Players are too unequal for a
/// median.
constexpr std::size_t least_peer_rank = 5;
constexpr std::size_t players_at_once = 512;

}  // namespace

Outliers::Tally* Outliers::tally_of(model::ItemId item, model::Id currency) {
  std::vector<Tally*>& known = currency != 0 ? by_currency_ : by_item_;
  const model::Id id = currency != 0 ? currency : item;
  if (known.size() <= id) known.resize(id + 1);
  if (known[id] != nullptr) return known[id];
  const std::lock_guard lock(lock_);
  const model::ItemDef* const def = engine_.item(item);
  if (def == nullptr) return nullptr;
  return known[id] = &tallies_[currency != 0 ? std::string(engine_.name(model::Kind::currency, currency))
                                             : def->currency];
}

template <class Row>
void Outliers::count(const Row& row, model::Id currency, Side side, Money total) {
  Tally* const tally = tally_of(row.item, currency);
  if (tally == nullptr) return;
  if (!day_began_) day_began_ = row.at;
  if (tally->players.size() <= row.player) tally->players.resize(row.player + 1);
  Taking& taking = tally->players[row.player];
  (side == Side::sell ? taking.sold : taking.bought) += static_cast<double>(total);
}

std::vector<Outliers::Seller> Outliers::sellers_of(const Tally& tally) {
  std::vector<Seller> sellers;
  for (model::PlayerId player = 1; player < tally.players.size(); ++player) {
    const Taking taking = tally.players[player];
    if (taking.sold != 0 || taking.bought != 0) sellers.push_back({model::Kind::player, player, taking});
  }
  for (std::size_t done = 0; done < sellers.size();) {
    const std::lock_guard lock(lock_);
    for (const std::size_t end = std::min(done + players_at_once, sellers.size()); done < end; ++done) {
      if (const model::Id account = engine_.account_of(sellers[done].id))
        sellers[done] = {model::Kind::account, account, sellers[done].taking};
    }
  }
  std::vector<Taking*> accounts;  // the first member's takes in the others'
  for (Seller& seller : sellers) {
    if (seller.kind != model::Kind::account) continue;
    if (accounts.size() <= seller.id) accounts.resize(seller.id + 1);
    const Taking own = std::exchange(seller.taking, {});
    Taking*& sum = accounts[seller.id];
    if (sum == nullptr) sum = &seller.taking;
    *sum = {sum->sold + own.sold, sum->bought + own.bought};
  }
  std::erase_if(sellers, [](const Seller& seller) { return seller.taking.sold <= 0; });
  return sellers;
}

double Outliers::judge(const std::string& currency, const Tally& tally, bool is_early,
                       std::vector<Finding>& findings) {
  std::vector<Seller> sellers = sellers_of(tally);
  double today = 0;
  if (sellers.size() >= least_sellers) {
    const std::size_t rank = std::max(least_peer_rank, sellers.size() / 100);
    std::nth_element(
        sellers.begin(), sellers.begin() + static_cast<std::ptrdiff_t>(rank - 1), sellers.end(),
        [](const Seller& one, const Seller& other) { return one.taking.sold > other.taking.sold; });
    today = sellers[rank - 1].taking.sold;
    sellers.resize(rank - 1);
  }
  if (tally.earlier_peer == 0 && (today == 0 || is_early)) return today;
  const double peer = std::max(today, tally.earlier_peer);
  const std::lock_guard lock(lock_);
  const double most = engine_.config()->settings.outlier_alert * peer;
  for (const auto& [kind, id, taking] : sellers) {
    const double net = taking.sold - taking.bought;
    if (net <= most || engine_.name(kind, id).empty()) continue;  // or has been forgotten
    findings.push_back(Finding::about(
        engine_, AlertKind::player_outlier, kind, id,
        model::text(kind == model::Kind::account ? ", an account," : "", " has taken ", net, ' ', currency,
                    " from shops within a day, against ", peer, " for a leading seller"),
        currency));
  }
  return today;
}

std::vector<Finding> Outliers::follow(const model::Batch& batch) {
  if (!batch.configs.empty()) by_item_.clear();
  for (const model::TradeRow& row : batch.trades)
    count(row, batch.details_of(row).currency, row.side, row.total);
  for (const model::EventRow& row : batch.events) {
    if (model::is_reversal(row.type))
      count(row, row.currency, row.action == model::Action::sell ? Side::sell : Side::buy, -row.amount);
  }
  std::vector<Finding> findings;
  if (!day_began_ || batch.clock < next_look_) return findings;
  next_look_ = batch.clock + outlier_look_interval;
  const model::Span age = batch.clock - *day_began_;
  for (auto& [currency, tally] : tallies_) {
    const double peer = judge(currency, tally, age < least_tally_age, findings);
    if (age >= model::day) tally = {.earlier_peer = peer};
  }
  if (age >= model::day) day_began_.reset();
  return findings;
}

}  // namespace ducat::runtime
