#include "runtime/api/cluster_order.hpp"

#include "runtime/api/arguments.hpp"

namespace ducat::runtime {
namespace {

/// What an order has taken off an offer while it is under way.
struct Reservation {
  std::uint64_t offer = 0;
  std::vector<model::OrderLine> lines;
  std::shared_ptr<const Error> refusal;  ///< the offer's, which stands unless the order proves to be a retry

  Result<Receipt> settle(Core& core, Result<Receipt> outcome) const {
    if (refusal && outcome.code() == Code::unknown_order) return *refusal;
    const bool may_have_traded = outcome ? !outcome->duplicate : outcome.code() == Code::timed_out;
    if (lines.empty() || may_have_traded) return outcome;
    static_cast<void>(core.inspect([&](const model::Engine&) -> Result<void> {
      core.offers().release(offer, lines);
      return {};
    }));
    return outcome;
  }
};

Request request_of(const model::Engine& engine, const model::Order& order) {
  Request request{{.type = order.side == Side::buy ? model::EventType::buy : model::EventType::sell,
                   .player = std::string(engine.name(model::Kind::player, order.player)),
                   .market = std::string(engine.name(model::Kind::market, order.market)),
                   .vendor = std::string(engine.name(model::Kind::vendor, order.vendor)),
                   .terms = order.terms,
                   .id = std::string(order.id)},
                  order.terms.offered ? Request::Kind::take : Request::Kind::command};
  for (const model::OrderLine& line : order.lines) {
    request.command.lines.push_back({std::string(engine.name(model::Kind::item, line.item)),
                                     static_cast<double>(line.quantity), line.quality,
                                     std::string(engine.name(model::Kind::listing, line.listing)),
                                     line.base_price, line.limit});
  }
  return request;
}

Result<Request> name_order(Core& core, const HostOrder& given, Reservation& reservation) {
  return core.inspect([&](const model::Engine& engine) -> Result<Request> {
    const Terms& terms = given.terms;
    auto lines = lines_of(core.handles(), given.cart, terms);
    if (!lines) return lines.error();
    if (given.offer == nullptr) {
      const Result<void> party = check_party(core.handles(), engine, given.player, terms, Stranger::refused);
      if (!party) return party.error();
      if (!limit_suits(given.side, terms)) return limit_error(given.side);
      return request_of(engine, order_of(given.side, given.player, *lines, terms, true));
    }
    if (const Result<void> suits = check_limit_of_take(core.offers(), *given.offer, terms); !suits)
      return suits.error();
    model::Order order{.terms = {.limit = terms.limit, .wallet = terms.wallet}, .id = terms.id};
    const Result<void> reserved = core.offers().reserve(engine, given.offer->number, order, *lines);
    if (!reserved && terms.id.empty()) return reserved.error();
    Request request = request_of(engine, order);
    if (reserved) {
      for (const model::OrderLine& line : *lines) request.held.push_back(line.offered_price);
      reservation = {given.offer->number, std::move(*lines)};
    } else {
      reservation.refusal = std::make_shared<Error>(reserved.error());
    }
    return request;
  });
}

}  // namespace

Result<Receipt> trade_in_cluster(Core& core, const HostOrder& order) noexcept {
  return guarded([&]() -> Result<Receipt> {
    Reservation reservation;
    const Result<Request> request = name_order(core, order, reservation);
    if (!request) return request.error();
    return reservation.settle(core, core.run_in_cluster(*request));
  });
}

[[gnu::noinline]] Result<Receipt> trade_in_cluster(Core& core, Side side, Player player, Item item,
                                                   std::int64_t quantity, const Terms& terms) noexcept {
  return guarded([&] { return trade_in_cluster(core, {{{item, quantity}}, terms, side, player}); });
}

void submit_order(Core& core, const HostOrder& order, OnReceipt done) {
  Reservation reservation;
  const Result<Request> request = name_order(core, order, reservation);
  if (!request) return core.completions().post(std::move(done), request.error());
  core.submit_to_cluster(
      *request, [&core, reservation, tell = std::move(done)](Result<Receipt> outcome) mutable {
        core.completions().post(std::move(tell), reservation.settle(core, std::move(outcome)));
      });
}

}  // namespace ducat::runtime
