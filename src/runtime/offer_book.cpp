#include "runtime/offer_book.hpp"

#include <algorithm>
#include <utility>

#include "runtime/handles.hpp"

namespace ducat::runtime {
namespace {

constexpr std::size_t swept_at_once = 512;

}  // namespace

OfferBook::HeldLine* OfferBook::Open::find(const model::OrderLine& line) {
  const std::pair wanted(line.item, line.listing);
  const auto found = std::ranges::lower_bound(lines, wanted, {}, &HeldLine::key);
  return found != lines.end() && found->key() == wanted ? &*found : nullptr;
}

// Whether the held price is better for the player than what that side has now.
bool OfferBook::Open::beats(const model::Engine& engine, const HeldLine& held, Side other) const {
  model::Asker same = asker;
  same.listing = held.listing;
  const model::OfferPrice now = engine.offer_price(other, held.item, same);
  return now.price && (side == Side::buy ? held.unit < now.unit : held.unit > now.unit);
}

Result<void> OfferBook::Open::take_off(const model::Engine& engine, model::OrderLine& line) {
  const std::string_view name = engine.name(model::Kind::item, line.item);
  if (line.base_price)
    return model::refusal(Code::bad_argument,
                          "an offer's prices are for the listed base price; give a quality");
  HeldLine* const held = find(line);
  if (held == nullptr || held->left < 0) {
    return model::refusal(held == nullptr ? Code::not_traded : static_cast<Code>(-held->left),
                          "the offer has no price for ", name);
  }
  if (line.quantity < 1)
    return model::refusal(Code::bad_quantity, "the quantity of ", name, " must be at least 1");
  if (line.quantity > held->left)
    return model::refusal(Code::too_many, "the offer holds at most ", std::int64_t{held->left}, " more of ",
                          name);
  // A price from before a correction could be looped with the other side, or leave a lot that undoes it.
  if (engine.last_correction() > made_after && !asker.bound && beats(engine, *held, model::opposite(side)))
    return model::refusal(Code::price_changed, "the offer for ", name,
                          " gave way to an operator's new price");
  if (engine.last_buy_back(asker.player) > made_after && beats(engine, *held, side))
    return model::refusal(Code::price_changed, "the offer for ", name,
                          " is from before the player's buy-back");
  held->left -= line.quantity;
  line.offered_price = held->unit;
  return {};
}

void OfferBook::Open::put_back(std::span<const model::OrderLine> cart) {
  for (const model::OrderLine& line : cart) find(line)->left += line.quantity;
}

Result<void> OfferBook::hold(const model::Engine& engine, Side side, model::Asker asker, Offer& offer) {
  if (asker.vendor != 0) asker.market = 0;
  if (asker.market == 0 && asker.vendor == 0) asker.market = engine.markets().front();
  Open open{side, asker, engine.now() + engine.config()->settings.offer_lifetime, engine.last_event()};
  sweep(engine.now());
  if (Result<void> room = make_room(open, offer.lines.size(), engine.now()); !room) return room;
  open.lines.reserve(offer.lines.size());
  for (OfferLine& line : offer.lines) {
    asker.listing = id_of(line.listing);
    const model::OfferPrice holding = engine.offer_price(side, id_of(line.item), asker);
    line.price = holding.price;
    line.bundle = holding.bundle;
    line.quantity = holding.price ? std::min(holding.quantity, model::limits::quantity) : 0;
    const std::int64_t left = holding.price ? line.quantity : -static_cast<std::int64_t>(holding.price.code);
    open.lines.push_back({id_of(line.item), asker.listing, left, holding.unit});
  }
  std::ranges::sort(open.lines, {}, &HeldLine::key);
  offer.number = next_number_++;
  offer.expires = model::to_instant(open.expires);

  // All memory is taken first, so that running out of it leaves the earlier offer too.
  OpenOffers made;
  const Open& kept = made.emplace(offer.number, std::move(open)).first->second;
  decltype(endings_) ending{{kept.expires, offer.number}};
  const auto [latest, is_first] = latest_.try_emplace(kept.key(), offer.number);
  if (!is_first) drop(open_.find(std::exchange(latest->second, offer.number)));
  open_.merge(made);
  endings_.merge(ending);
  lines_ += offer.lines.size();
  return {};
}

Result<void> OfferBook::make_room(const Open& wanted, std::size_t lines, model::Time now) {
  bool too_many_offers = false;
  do {
    const auto replaced = latest_.find(wanted.key());
    const std::size_t freed = replaced == latest_.end() ? 0 : open_.at(replaced->second).lines.size();
    too_many_offers = replaced == latest_.end() && open_.size() >= limits_.offers;
    if (!too_many_offers && lines_ - freed + lines <= limits_.lines) return {};
  } while (drop_one_expired(now));
  return model::refusal(Code::unavailable, "the offer would pass the limit of ",
                        too_many_offers ? limits_.offers : limits_.lines,
                        too_many_offers ? " offers" : " lines",
                        " held at once; try again when some have expired, or shorten offer_lifetime");
}

Result<Receipt> OfferBook::take(model::Engine& engine, std::uint64_t number, model::Order order,
                                std::span<model::OrderLine> lines) {
  const Result<void> reserved = reserve(engine, number, order, lines);
  // Once the offer is gone, the engine tells a retry from a conflict by the lines alone.
  if (!reserved && (order.id.empty() || !engine.knows_order(order.id))) return reserved.error();
  Result<Receipt> receipt = engine.trade(order);
  if (reserved && (!receipt || receipt->duplicate)) release(number, lines);
  return receipt;
}

Result<void> OfferBook::reserve(const model::Engine& engine, std::uint64_t number, model::Order& order,
                                std::span<model::OrderLine> lines) {
  order.terms.flat = order.terms.offered = true;
  order.lines = lines;
  const auto found = open_.find(number);
  if (found != open_.end()) order.player = found->second.asker.player;
  if (found == open_.end() || engine.now() >= found->second.expires) {
    return model::refusal(Code::offer_expired, "the offer has expired, or a newer one has replaced it");
  }
  Open& open = found->second;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (Result<void> taken = open.take_off(engine, lines[index]); !taken) {
      open.put_back(lines.first(index));
      return taken;
    }
  }
  order.side = open.side;
  order.market = open.asker.market;
  order.vendor = open.asker.vendor;
  order.terms.modifier = open.asker.modifier;
  order.terms.bound = open.asker.bound;
  return {};
}

void OfferBook::release(std::uint64_t number, std::span<const model::OrderLine> lines) {
  const auto found = open_.find(number);
  if (found != open_.end()) found->second.put_back(lines);
}

std::optional<Side> OfferBook::side_of(std::uint64_t number) const {
  const auto found = open_.find(number);
  if (found == open_.end()) return std::nullopt;
  return found->second.side;
}

void OfferBook::sweep(model::Time now) {
  for (std::size_t swept = 0; swept < swept_at_once; ++swept) {
    if (!drop_one_expired(now)) return;
  }
}

bool OfferBook::drop_one_expired(model::Time now) {
  if (endings_.empty() || endings_.begin()->first > now) return false;
  drop(open_.find(endings_.begin()->second));
  return true;
}

void OfferBook::drop(OpenOffers::iterator offer) {
  const auto latest = latest_.find(offer->second.key());
  if (latest != latest_.end() && latest->second == offer->first) latest_.erase(latest);
  endings_.erase({offer->second.expires, offer->first});
  lines_ -= offer->second.lines.size();
  open_.erase(offer);
}

}  // namespace ducat::runtime
