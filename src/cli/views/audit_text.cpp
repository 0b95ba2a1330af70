#include <algorithm>

#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/audit_output.hpp"

namespace ducat::cli {
namespace {

using lab::audit::describe_span;
using lab::audit::Verdict;

constexpr std::size_t verdicts_listed = 40;
constexpr std::size_t changes_listed = 3;

std::int64_t count_of(const lab::audit::Findings& findings, Verdict verdict) {
  return std::count_if(findings.items.begin(), findings.items.end(),
                       [&](const lab::audit::ItemVerdict& item) { return item.verdict == verdict; });
}

std::string verdict_words(Verdict verdict) {
  std::string words = name_of(verdict);
  std::replace(words.begin(), words.end(), '_', ' ');
  return words;
}

void print_verdicts(const lab::audit::Findings& findings, bool all_items) {
  Table table({"item", "verdict", "why"});
  std::size_t listed = 0;
  for (const Verdict verdict : {Verdict::exploitable, Verdict::no_loop_found, Verdict::proven_safe}) {
    for (const lab::audit::ItemVerdict& item : findings.items) {
      if (item.verdict != verdict || (listed == verdicts_listed && !all_items)) continue;
      table.add({item.item, verdict_words(verdict), item.reason});
      ++listed;
    }
  }
  if (!table.empty()) table.print();
  if (listed < findings.items.size())
    print_line("and ", findings.items.size() - listed, " more; --all lists them");
}

void print_story(const lab::audit::Loop& loop) {
  for (const auto& [name, units] : loop.needs) print_line("  start with ", units, ' ', name);
  for (const std::string& line : loop.story) print_line("  ", line);
}

void print_fix(const lab::audit::Fix& fix) {
  print_line(fix.proven ? "  This change is proven to close it:"
                        : "  With this change it stops paying, and a new search finds no other way:");
  for (std::size_t index = 0; index < std::min(fix.changes.size(), changes_listed); ++index) {
    const lab::audit::Change& change = fix.changes[index];
    print_line("    [", change.table, ']');
    print_line("    ", change.key, " = ", change.value);
  }
  if (fix.changes.size() > changes_listed) {
    print_line("    # and the same in ", fix.changes.size() - changes_listed,
               " more tables, which --json lists");
  }
}

void print_exploits(const char* kind, const std::vector<lab::audit::Exploit>& exploits, std::size_t top) {
  for (std::size_t rank = 0; rank < std::min(top, exploits.size()); ++rank) {
    const lab::audit::Exploit& exploit = exploits[rank];
    const lab::audit::Loop& loop = exploit.loop;
    const auto others = static_cast<std::int64_t>(exploit.items.size()) - 1;
    write_out("\n");
    print_line(kind, ' ', rank + 1, ": ", exploit.items[0],
               others > 0 ? " (and " + counted(others, "other item") + ")" : "", " makes ",
               grouped(loop.profit), ' ', loop.currency, " in ", describe_span(loop.duration),
               ", from a stake of ", grouped(loop.stake));
    print_story(loop);
    print_fix(exploit.fix);
  }
  if (exploits.size() <= top) return;
  write_out("\n");
  print_line(kind, "s not shown: ", exploits.size() - top, ". --top shows more.");
}

void print_cheapest_pin(const std::vector<lab::audit::GuardPin>& pins) {
  write_out("\n");
  if (pins.empty()) return print_line("No way was found for one player to pin a price through the guard.");
  const lab::audit::GuardPin& pin = pins[0];
  print_line(
      "Cheapest pin: ",
      pin.loop.profit < 0 ? "for " + grouped(-pin.loop.profit) + ' ' + pin.loop.currency : "at no cost",
      ", one player holds everyone's ", model::name_of(pin.side), " price of ", pin.item,
      pin.market == "main" ? "" : " in " + pin.market, " at ", decimal(pin.held_price), " instead of ",
      decimal(pin.free_price), " for ", describe_span(pin.lasts));
  print_story(pin.loop);
  print_line(
      "  The guard binds only where a shop could pay more than it charged, so par_ratio prevents this.");
}

}  // namespace

void print_findings(const lab::audit::Findings& findings, std::size_t top, bool all_items) {
  print_verdicts(findings, all_items);
  print_exploits("Exploit", findings.exploits, top);
  if (!findings.hauls.empty()) write_out("\nHauls between markets may be intended, and change no verdict.\n");
  print_exploits("Haul", findings.hauls, top);
  print_cheapest_pin(findings.pins);
  write_out("\n");
  if (!findings.modifier_range)
    print_line("The file states no modifier_range, so only modifier 1 was considered.");
  print_line(counted(static_cast<std::int64_t>(findings.items.size()), "item"), ": ",
             grouped(count_of(findings, Verdict::exploitable)), " exploitable, ",
             grouped(count_of(findings, Verdict::no_loop_found)), " with no loop found, ",
             grouped(count_of(findings, Verdict::proven_safe)), " proven safe.");
}

}  // namespace ducat::cli
