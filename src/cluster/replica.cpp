#include "cluster/replica.hpp"

#include <algorithm>

#include "model/base/bytes.hpp"
#include "model/base/hash.hpp"

namespace ducat::cluster {
namespace {

using model::EventType;
using runtime::Request;

constexpr std::string_view seat_prefix = "online ";
constexpr std::size_t marks_kept = 65536;
/// A longer gap between messages is an outage of the stream.
constexpr model::Span longest_gap = model::second;
constexpr std::int64_t stamps_per_ms = 1'000'000;
/// About what JetStream stores beside a message.
constexpr std::int64_t message_overhead = 48;
constexpr std::string_view part_prefix = "part ";

std::string part_key(Position session, std::size_t index) {
  return model::text(part_prefix, session, ' ', index);
}

}  // namespace

Replica::Replica(runtime::ClusterLink::Host& host, Roster roster, const store::ClusterRows& rows)
    : host_(host),
      engine_(host.engine),
      roster_(std::move(roster)),
      taken_position_(roster_.position),
      marks_{roster_.mark} {
  host_.leap = runtime::LeapGuard(roster_.clock);
  for (const auto& [key, value] : rows) {
    if (key.starts_with(seat_prefix))
      seat(key.substr(seat_prefix.size()), model::ByteReader(value).next<Position>());
    if (key.starts_with(part_prefix)) parts_.emplace(key, value);
  }
  changed_rows_.clear();
}

Replica::Effects Replica::apply(const Entry& entry) {
  Effects effects;
  pass_time(entry.stamp);
  roster_.position = entry.position;
  roster_.bytes += static_cast<std::int64_t>(entry.bytes) + message_overhead;
  bool hashes = roster_.uptime - roster_.hashed >= roster_.hash_interval;
  model::Hash mark;

  if (entry.message && entry.message->header.lineage == roster_.lineage) {
    const Header& header = entry.message->header;
    Member* const member = roster_.find(header.session);
    if (header.kind == Header::Kind::join) {
      admit(header, effects);
      hashes |= effects.accepted;
    } else if (member != nullptr && header.kind == Header::Kind::leave) {
      dismiss(header.session, false, effects);
    } else if (member != nullptr && header.number == member->number + 1) {
      effects.accepted = true;
      hear(*member, header);
      effects.outcomes.reserve(entry.message->requests.size());
      for (const Request& request : entry.message->requests) {
        const Result<Receipt>& outcome = effects.outcomes.emplace_back(carry_out(request, header.session));
        mark.add(static_cast<int>(outcome.code()), outcome ? outcome->total : 0);
      }
    }
  }
  for (std::size_t index = roster_.members.size(); index-- > 0;) {
    const Member& member = roster_.members[index];
    if (roster_.uptime - member.heard > member.timeout) dismiss(member.session, false, effects);
  }

  if (hashes || roster_.hashed_slices > 0) hash_some();
  roster_.clock = host_.leap.state();
  roster_.mark =
      mark.add(roster_.mark, roster_.hash, roster_.partial_hash, engine_.last_event(), engine_.now()).value();
  marks_.push_back(roster_.mark);
  if (marks_.size() > marks_kept) marks_.pop_front();
  return effects;
}

/// A large state is hashed over many messages, so that no trade waits for all of it. The amount follows from
/// what is the same on every node.
void Replica::hash_some() {
  constexpr std::int64_t records_per_message = 5'000;
  constexpr auto all = static_cast<std::int64_t>(model::Engine::digest_slices);
  const std::int64_t records = engine_.summary().players + std::ssize(engine_.items()) + engine_.last_event();
  const auto slices =
      static_cast<std::size_t>(std::clamp<std::int64_t>(all * records_per_message / records, 1, all));
  const std::size_t end = std::min(roster_.hashed_slices + slices, model::Engine::digest_slices);
  roster_.partial_hash += engine_.digest(std::exchange(roster_.hashed_slices, end), end);
  if (end < model::Engine::digest_slices) return;
  roster_.hash = std::exchange(roster_.partial_hash, 0);
  roster_.hashed_slices = 0;
  roster_.hash_position = roster_.position;
  roster_.hashed = roster_.uptime;
}

void Replica::pass_time(std::int64_t stamp) {
  const model::Time time = stamp / stamps_per_ms;
  roster_.uptime += std::clamp<model::Span>(time - roster_.stamp / stamps_per_ms, 0, longest_gap);
  roster_.stamp = stamp;
  host_.follow_clock(time);
  engine_.advance(host_.leap.goal());
}

void Replica::admit(const Header& header, Effects& effects) {
  const auto namesake = std::find_if(roster_.members.begin(), roster_.members.end(),
                                     [&](const Member& member) { return member.name == header.node; });
  if (namesake != roster_.members.end()) {
    // A late copy of a join must not unseat the process that came after it.
    if (namesake->process == header.number || header.applied < namesake->session) return;
    dismiss(namesake->session, true, effects);
  }
  roster_.members.push_back({.name = header.node,
                             .process = header.number,
                             .session = roster_.position,
                             .timeout = header.timeout,
                             .heard = roster_.uptime});
  effects.accepted = true;
}

void Replica::hear(Member& member, const Header& header) {
  member.number = header.number;
  member.heard = roster_.uptime;
  member.applied = header.applied;
  const std::uint64_t behind = roster_.position - 1 - header.applied;
  member.lag = static_cast<std::int64_t>(behind);
  if (behind < marks_.size()) member.differs = marks_[marks_.size() - 1 - behind] != header.mark;
}

void Replica::dismiss(Position session, bool replaced, Effects& effects) {
  Departure& departure = effects.departures.emplace_back(Departure{session, replaced});
  for (const auto& [player, through] : seats_) {
    if (through == session) departure.players.push_back(player);
  }
  for (const std::string& player : departure.players)
    static_cast<void>(change_presence({{.type = EventType::logout, .player = player}}, session));
  take_parts(session);
  std::erase_if(roster_.members, [session](const Member& member) { return member.session == session; });
}

Result<Receipt> Replica::carry_out(const Request& request, Position session) {
  if (request.kind == Request::Kind::receipt) return engine_.receipt(request.command.id);
  if (request.kind == Request::Kind::take) return take(request);
  if (request.kind == Request::Kind::part) return add_part(request, session);
  switch (request.command.type) {
    case EventType::rename: return rename(request.command);
    case EventType::login:
    case EventType::logout:
    case EventType::forget: return change_presence(request, session);
    case EventType::confirm_leap: return confirm_leap(request.command);
    default: return engine_.run(request.command);
  }
}

Result<Receipt> Replica::change_presence(const Request& request, Position session) {
  const model::Command& command = request.command;
  const auto seated = seats_.find(command.player);
  const bool is_elsewhere = seated != seats_.end() && seated->second != session;
  // A player who changes zones may log in to the next before the last has logged them out.
  if (is_elsewhere && (command.type == EventType::logout || request.kind == Request::Kind::comeback))
    return Receipt{};
  Result<Receipt> receipt = engine_.run(command);
  if (receipt) seat(command.player, command.type == EventType::login ? session : 0);
  return receipt;
}

Result<Receipt> Replica::rename(const model::Command& command) {
  Result<Receipt> receipt = engine_.run(command);
  const auto seated = seats_.find(command.player);
  if (!receipt || receipt->event == 0 || seated == seats_.end()) return receipt;
  seat(command.new_name, seated->second);
  seat(command.player, 0);
  return receipt;
}

Result<Receipt> Replica::add_part(const Request& request, Position session) {
  const auto& [bytes, index, is_last] = request.part;
  if (index == 0) take_parts(session);
  if (index > 0 && !parts_.contains(part_key(session, index - 1)))
    return Error(Code::unavailable, "this node was cut off before the cluster had the whole economy");
  changed_rows_[part_key(session, index)] = parts_[part_key(session, index)] = bytes;
  if (!is_last) return Receipt{};
  const std::optional<Request> whole = decode_request(take_parts(session));
  return whole ? engine_.run(whole->command) : Error(Code::malformed, "the parts make no request");
}

std::string Replica::take_parts(Position session) {
  std::string whole;
  for (std::size_t index = 0; const auto part = parts_.extract(part_key(session, index)); ++index) {
    whole += part.mapped();
    changed_rows_[part.key()].clear();
  }
  return whole;
}

void Replica::seat(const std::string& player, Position session) {
  if (const auto seated = seats_.find(player); seated != seats_.end()) {
    if (Member* const member = roster_.find(seated->second)) --member->online;
    seats_.erase(seated);
  }
  std::string& row = changed_rows_[std::string(seat_prefix) + player] = "";
  if (Member* const member = roster_.find(session)) {
    ++member->online;
    seats_.emplace(player, session);
    model::ByteWriter(row).put(session);
  }
}

Result<Receipt> Replica::confirm_leap(model::Command command) {
  if (host_.leap.held() == 0) return Receipt{};
  command.value = static_cast<double>(host_.leap.held());
  Result<Receipt> receipt = engine_.run(command);
  if (receipt) host_.leap.confirm();
  engine_.advance(host_.leap.goal());
  return receipt;
}

Result<Receipt> Replica::take(const Request& request) {
  const model::Command& command = request.command;
  if (request.held.empty() && !engine_.knows_order(command.id)) return engine_.receipt(command.id);
  const Result<model::Id> player = command.player.empty() && request.held.empty()
                                       ? Result<model::Id>(0)
                                       : engine_.intern(model::Kind::player, command.player);
  if (!player) return player.error();
  const model::Id market = engine_.find(model::Kind::market, command.market);
  if (market == 0 && !command.market.empty())
    return Error(Code::unknown_market, "the offer's market is no longer in the economy");
  const model::Id vendor = engine_.find(model::Kind::vendor, command.vendor);
  if (vendor == 0 && !command.vendor.empty() && !engine_.knows_order(command.id))
    return Error(Code::unknown_vendor, "the offer's vendor is no longer in the economy");
  std::vector<model::OrderLine> lines;
  for (const model::NamedLine& line : command.lines) {
    const double quantity = std::abs(line.quantity) < model::limits::count ? line.quantity : 0;
    lines.push_back({engine_.find(model::Kind::item, line.item), static_cast<std::int64_t>(quantity),
                     line.quality, request.held.empty() ? -1 : request.held[lines.size()],
                     engine_.find(model::Kind::listing, line.listing), line.base_price, line.limit});
  }
  return engine_.trade({.side = command.type == EventType::buy ? Side::buy : Side::sell,
                        .player = *player,
                        .market = market,
                        .lines = lines,
                        .terms = {.modifier = command.terms.modifier,
                                  .flat = true,
                                  .bound = command.terms.bound,
                                  .offered = true,
                                  .limit = command.terms.limit,
                                  .wallet = command.terms.wallet},
                        .id = command.id,
                        .vendor = vendor});
}

std::optional<Result<Receipt>> Replica::answer_retry(const Request& request) {
  if (!model::is_trade(request.command.type) || !engine_.knows_order(request.command.id)) return std::nullopt;
  return carry_out(request, 0);
}

void Replica::take_rows(store::ClusterRows& rows) {
  if (taken_position_ == roster_.position) return;
  write_roster(roster_, rows);
  for (const auto& [key, value] : changed_rows_) rows[key] = value;
  changed_rows_.clear();
  taken_position_ = roster_.position;
}

bool Replica::is_outvoted(Position own_session) const {
  std::size_t voters = own_session == 0 ? 1 : 0;
  std::size_t against = 0;
  for (const Member& member : roster_.members) {
    ++voters;
    if (member.differs) ++against;
  }
  return against > 0 && (2 * against > voters || (2 * against == voters && roster_.members.front().differs));
}

}  // namespace ducat::cluster
