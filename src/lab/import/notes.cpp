#include <algorithm>
#include <tuple>

#include "format/diagnostics.hpp"
#include "lab/import/shops.hpp"

namespace ducat::importing {

void finish_notes(Shops& shops) {
  for (const Vendor& vendor : shops.vendors) {
    for (const Listing& listing : vendor.listings) {
      const Item& item = shops.items.at(listing.item);
      const std::int64_t fetches = item.sell_price.value_or(0) * item.bundle;
      if (!listing.currency.empty() || !listing.cost.empty() || fetches <= listing.price) continue;
      shops.differ(listing.place, format::in_quotes(item.name), " costs ", listing.price,
                   " and sells back for ", fetches, "; the resale guard will take that profit away");
    }
  }
  // Vendors that share a row share its notes.
  const auto key = [](const Note& note) { return std::tie(note.place.file, note.place.line, note.cause); };
  const auto same = [&](const Note& one, const Note& other) { return key(one) == key(other); };
  std::vector<Note>& notes = shops.notes;
  std::ranges::sort(notes, {}, key);
  notes.erase(std::unique(notes.begin(), notes.end(), same), notes.end());
  std::stable_partition(notes.begin(), notes.end(), [](const Note& note) { return note.is_left_out; });
}

std::string to_string(const Note& note) {
  const std::string line = note.place.line == 0 ? "" : model::text(':', note.place.line);
  return model::printable(
      model::text(note.place.file, line, note.is_left_out ? ": left out: " : ": differs: ", note.cause));
}

}  // namespace ducat::importing
