#include "store/rollups.hpp"

#include <span>

#include "store/journal_rows.hpp"

namespace ducat::store {
namespace {

constexpr std::size_t round_keys = 100'000;
constexpr std::size_t round_lines = 500'000;
constexpr std::chrono::seconds round_time{3};
constexpr std::size_t slice_candles = 6000;
constexpr std::size_t slice_journal_rows = 16'000;

constexpr Insert candle_upsert{
    "INSERT INTO candle_rows", 15,
    "ON CONFLICT DO UPDATE SET last_event = excluded.last_event,"
    " open = CASE trades WHEN 0 THEN excluded.open ELSE open END,"
    " high = max(high, excluded.high),"
    " low = CASE WHEN trades = 0 OR (excluded.trades AND excluded.low < low) THEN excluded.low ELSE low END,"
    " close = CASE excluded.trades WHEN 0 THEN close ELSE excluded.close END,"
    " trades = trades + excluded.trades, units = units + excluded.units, gold = gold + excluded.gold,"
    " refunded_units = refunded_units + excluded.refunded_units,"
    " refunded_gold = refunded_gold + excluded.refunded_gold"
    " WHERE excluded.last_event > last_event"};

void bind_candle(Query& query, const CandleRow& row) {
  const Tally& tally = row.tally;
  query.bind(row.key.hour, row.key.item, row.key.market, row.key.stored_side(), tally.first_event,
             tally.last_event, tally.open, tally.high, tally.low, tally.close, tally.trades, tally.units,
             tally.gold, tally.refunded_units, tally.refunded_gold);
}

}  // namespace

void Rollups::reset(const Head& head) {
  *this = {};
  folded_event_ = head.rolled_event;
  opened_ = std::chrono::steady_clock::now();
}

void Rollups::follow(Connection& db, Head& head, const model::Batch& batch, EventNumber before) {
  if (folded_event_ == before && !is_refolding(head)) {
    fold(batch, head.last_event);
  } else if (!is_full() || is_refolding(head)) {
    catch_up(db, head, std::min(2 * batch.rows(), batch.rows() + slice_journal_rows / 4));
  }
  if ((is_full() || is_refolding(head)) && should_seal(head, false)) seal(head);
  if (writing_) write_some(db, head, is_full() ? batch.rows() : std::min(batch.rows(), slice_candles));
}

bool Rollups::has_work(const Head& head, bool hurry) const {
  return writing_ || folded_event_ < head.last_event || should_seal(head, hurry);
}

void Rollups::work(Connection& db, Head& head, bool hurry) {
  if (should_seal(head, hurry)) seal(head);
  if (writing_) return write_some(db, head, slice_candles);
  catch_up(db, head, slice_journal_rows);
}

void Rollups::fold(const model::Batch& batch, EventNumber last) {
  each_traded_line(batch, [this](const TradedLine& line) { open_.add(line); });
  open_lines_ += batch.trades.size();
  folded_event_ = last;
}

void Rollups::catch_up(Connection& db, const Head& head, std::size_t rows) {
  const EventNumber end = is_refolding(head) ? head.rolling_event : head.last_event;
  model::Batch batch;
  for (std::size_t done = 0; done < rows && folded_event_ < end; done += batch.rows()) {
    const EventNumber last = std::min(block_end(folded_event_ + 1), end);
    batch.clear();
    read_rows(db, folded_event_ + 1, last, batch);
    fold(batch, last);
  }
}

bool Rollups::is_full() const { return open_.size() >= round_keys || open_lines_ >= round_lines; }

bool Rollups::should_seal(const Head& head, bool hurry) const {
  if (writing_ || folded_event_ == head.rolled_event) return false;
  if (is_refolding(head)) return folded_event_ == head.rolling_event;
  if (is_full()) return true;
  return folded_event_ == head.last_event &&
         (hurry || std::chrono::steady_clock::now() - opened_ >= round_time);
}

void Rollups::seal(Head& head) {
  sealed_ = open_.take();
  open_lines_ = 0;
  opened_ = std::chrono::steady_clock::now();
  head.rolling_event = folded_event_;
  writing_ = true;
}

void Rollups::write_some(Connection& db, Head& head, std::size_t rows) {
  const auto slice = std::span(sealed_).subspan(written_, std::min(rows, sealed_.size() - written_));
  db.insert(candle_upsert, slice, bind_candle);
  written_ += slice.size();
  if (written_ < sealed_.size()) return;
  head.rolled_event = head.rolling_event;
  sealed_ = std::vector<CandleRow>();
  written_ = 0;
  writing_ = false;
}

}  // namespace ducat::store
