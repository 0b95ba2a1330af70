// If the slots can all be filled under `max_uses`, and the options can all reach `min_uses`, then both can be
// had at once (Mendelsohn and Dulmage). So a conflict is one or the other, and shows as a set that breaks
// Hall's condition: all that can be reached by swaps from whatever a largest filling leaves wanting.
#include <algorithm>
#include <set>

#include "lab/assign/flow.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::assign {
namespace {

constexpr std::size_t names_listed = 12;

Conflict around_empty_slot(const WeightTable& table, const Choices& choices, std::size_t empty) {
  Conflict conflict{true, {empty}};
  std::vector<bool> reached(table.options.size());
  for (std::size_t next = 0; next < conflict.slots.size(); ++next) {
    for (std::size_t option = 0; option < reached.size(); ++option) {
      if (reached[option] || table.weights[option][conflict.slots[next]] == 0) continue;
      reached[option] = true;
      conflict.options.push_back(option);
      for (std::size_t slot = 0; slot < choices.size(); ++slot) {
        if (choices[slot] == option) conflict.slots.push_back(slot);
      }
    }
  }
  return conflict;
}

Conflict around_idle_option(const WeightTable& table, const Choices& choices, std::size_t idle) {
  Conflict conflict{false, {}, {idle}};
  std::set<std::size_t> reached{idle};
  std::set<std::size_t> slots;
  for (std::size_t next = 0; next < conflict.options.size(); ++next) {
    for (std::size_t slot = 0; slot < choices.size(); ++slot) {
      if (table.weights[conflict.options[next]][slot] == 0) continue;
      slots.insert(slot);
      if (reached.insert(choices[slot]).second) conflict.options.push_back(choices[slot]);
    }
  }
  conflict.slots.assign(slots.begin(), slots.end());
  return conflict;
}

Conflict in_table_order(Conflict conflict) {
  std::sort(conflict.slots.begin(), conflict.slots.end());
  std::sort(conflict.options.begin(), conflict.options.end());
  return conflict;
}

/// As "the 2 slots 'port', 'keep'".
std::string list_names(const char* noun, const std::vector<std::string>& names,
                       const std::vector<std::size_t>& chosen) {
  std::string list =
      chosen.size() == 1 ? model::text("the ", noun) : model::text("the ", chosen.size(), ' ', noun, 's');
  for (std::size_t index = 0; index < std::min(chosen.size(), names_listed); ++index) {
    list += model::text(index == 0 ? " '" : ", '", names[chosen[index]], "'");
  }
  return chosen.size() > names_listed ? model::text(list, " and ", chosen.size() - names_listed, " more")
                                      : list;
}

}  // namespace

std::optional<Conflict> find_conflict(const WeightTable& table) {
  const Choices fullest = fill_slots(table, 0, table.max_uses);
  for (std::size_t slot = 0; slot < fullest.size(); ++slot) {
    if (fullest[slot] == unfilled) return in_table_order(around_empty_slot(table, fullest, slot));
  }
  const Choices fairest = fill_slots(table, 0, table.min_uses);
  const std::vector<std::size_t> uses = count_uses(table, fairest);
  for (std::size_t option = 0; option < uses.size(); ++option) {
    if (uses[option] < table.min_uses) return in_table_order(around_idle_option(table, fairest, option));
  }
  return std::nullopt;
}

std::string describe(const WeightTable& table, const Conflict& conflict) {
  const std::string slots = list_names("slot", table.slots, conflict.slots);
  const std::string options = list_names("option", table.options, conflict.options);
  if (conflict.too_many_slots) {
    if (conflict.options.empty()) return slots + " allows no option: all its weights are 0";
    return model::text(slots, " can only have ", options, ", which with --max ", table.max_uses, " can fill ",
                       table.max_uses * conflict.options.size());
  }
  return model::text("with --min ", table.min_uses, ", ", options, " must fill ",
                     table.min_uses * conflict.options.size(), ", but can ",
                     conflict.slots.empty() ? "go in no slot" : "only go in " + slots);
}

}  // namespace ducat::lab::assign
