#include <algorithm>

#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/audit_output.hpp"

namespace ducat::cli {
namespace {

using lab::audit::describe_span;
using lab::audit::Verdict;

constexpr std::size_t verdicts_listed = 40;
constexpr std::size_t changes_listed = 12;
constexpr std::size_t guarded_listed = 10;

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
  for (const auto& [currency, stake] : loop.other_stakes)
    print_line("  start with ", grouped(stake), ' ', currency, ", and end with ",
               grouped(stake + loop.other_profits.at(currency)));
  for (const std::string& line : loop.story) print_line("  ", line);
}

void print_mispriced(const std::vector<lab::audit::Mispricing>& mispriced, bool all_items) {
  if (mispriced.empty()) return;
  write_out("\nMispriced listings:\n");
  const std::size_t shown = all_items ? mispriced.size() : std::min(mispriced.size(), verdicts_listed);
  for (std::size_t index = 0; index < shown; ++index) print_line("  ", describe(mispriced[index]));
  if (shown < mispriced.size()) print_line("  and ", mispriced.size() - shown, " more; --all lists them");
}

void print_listing_fixes(const lab::audit::Fix& fix) {
  if (fix.sell_prices.empty()) return;
  write_out("\n");
  print_line("These listings must be changed by hand", fix.changes.empty() ? "" : " as well",
             !fix.changes.empty() ? ":"
             : fix.proven         ? ", which is proven to close every loop:"
                                  : ", which should close every loop:");
  for (std::size_t index = 0; index < std::min(fix.sell_prices.size(), changes_listed); ++index)
    print_line("  ", describe_sell_price(fix.sell_prices[index]));
  if (fix.sell_prices.size() > changes_listed)
    print_line("  and ", fix.sell_prices.size() - changes_listed, " more, which --json lists");
}

void print_fix(const lab::audit::Fix& fix) {
  if (fix.changes.empty()) return;
  write_out("\n");
  print_line("These changes", fix.sell_prices.empty() ? " " : ", with those to listings below, ",
             fix.proven ? "are proven to" : "should",
             " close every loop, found or not, and --out FILE writes them:");
  for (std::size_t index = 0; index < std::min(fix.changes.size(), changes_listed); ++index) {
    const lab::audit::Change& change = fix.changes[index];
    if (index == 0 || change.table != fix.changes[index - 1].table) print_line("  [", change.table, ']');
    print_line("  ", change.key, " = ", change.value);
  }
  if (fix.changes.size() > changes_listed)
    print_line("  # and ", fix.changes.size() - changes_listed, " more, which --json lists");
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
  }
  if (exploits.size() <= top) return;
  write_out("\n");
  print_line(kind, "s not shown: ", exploits.size() - top, ". --top shows more.");
}

void print_guarded(const lab::audit::Findings& findings, bool all_items) {
  using lab::audit::Guarded;
  bool is_first = true;
  for (const auto& [kind, words] :
       {std::pair(Guarded::prices,
                  "a shop pays more than one charges from the start, so look for a mistyped price"),
        {Guarded::rules, "rules could take the sell price past the buy price"},
        {Guarded::modifiers, "modifiers could take the sell price past the buy price"}}) {
    std::string names;
    std::size_t count = 0;
    for (const lab::audit::ItemVerdict& item : findings.items) {
      if (item.guarded == kind && (++count <= guarded_listed || all_items))
        names += (count == 1 ? "" : ", ") + item.item;
    }
    if (count == 0) continue;
    if (std::exchange(is_first, false)) write_out("\nSafe only because the guard holds them:\n");
    print_line(
        "  ", names,
        count > guarded_listed && !all_items ? model::text(" and ", count - guarded_listed, " more") : "",
        ": ", words);
  }
}

bool needs_modifiers(const lab::audit::Exploit& exploit) {
  return std::ranges::count(exploit.methods, "modifier") > 0;
}

}  // namespace

void print_findings(const lab::audit::Findings& findings, const lab::audit::Fix& fix, std::size_t top,
                    bool all_items) {
  print_verdicts(findings, all_items);
  print_mispriced(findings.mispriced, all_items);
  print_guarded(findings, all_items);
  print_exploits("Exploit", findings.exploits, top);
  if (!findings.hauls.empty()) write_out("\nHauls between markets may be intended, and change no verdict.\n");
  print_exploits("Haul", findings.hauls, top);
  print_fix(fix);
  print_listing_fixes(fix);
  const model::Settings usual;
  write_out("\n");
  if (std::ranges::any_of(findings.exploits, needs_modifiers) &&
      findings.modifier_range == std::pair(usual.min_modifier, usual.max_modifier)) {
    print_line("Orders may carry modifiers from ", findings.modifier_range.first, " to ",
               findings.modifier_range.second,
               ". If your server's are narrower, state them as modifier_range.");
  }
  print_line(counted(static_cast<std::int64_t>(findings.items.size()), "item"), ": ",
             grouped(count_of(findings, Verdict::exploitable)), " exploitable, ",
             grouped(count_of(findings, Verdict::no_loop_found)), " with no loop found, ",
             grouped(count_of(findings, Verdict::proven_safe)), " proven safe.");
}

}  // namespace ducat::cli
