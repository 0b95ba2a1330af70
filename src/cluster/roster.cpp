#include "cluster/roster.hpp"

#include <algorithm>

#include "model/base/bytes.hpp"
#include "model/base/text.hpp"

namespace ducat::cluster {
namespace {

constexpr const char* roster_key = "roster";

template <class AnyRoster, class Code>
void roster_fields(AnyRoster& roster, const Code& code) {
  code(roster.lineage, roster.hash_interval, roster.position, roster.stamp, roster.bytes, roster.uptime,
       roster.mark, roster.hash, roster.hash_position, roster.hashed);
  code(roster.hashed_slices, roster.partial_hash);
  model::clock_fields(roster.clock, code);
}

template <class AnyMember, class Code>
void member_fields(AnyMember& member, const Code& code) {
  code(member.name, member.process, member.session, member.number, member.timeout, member.heard,
       member.applied, member.lag);
}

}  // namespace

Member* Roster::find(Position session) {
  const auto found = std::find_if(members.begin(), members.end(),
                                  [session](const Member& member) { return member.session == session; });
  return found == members.end() ? nullptr : &*found;
}

void write_roster(const Roster& roster, store::ClusterRows& rows) {
  model::ByteWriter out(rows[roster_key] = "");
  const auto put = [&out](const auto&... parts) { out.put(parts...); };
  put(protocol);
  roster_fields(roster, put);
  for (const Member& member : roster.members) member_fields(member, put);
}

Result<Roster> read_roster(const store::ClusterRows& rows) {
  const auto row = rows.find(roster_key);
  model::ByteReader in(row == rows.end() ? std::string_view() : row->second);
  const auto get = [&in](auto&... parts) { in.get(parts...); };
  Roster roster;
  in.expect(in.next<std::uint32_t>() == protocol);
  roster_fields(roster, get);
  while (!in.done()) member_fields(roster.members.emplace_back(), get);
  if (in.sound()) return roster;
  return model::failure(Code::bad_database, "the table `cluster` is damaged, or is not of protocol ",
                        protocol);
}

}  // namespace ducat::cluster
