// Telling an edited economy file from a damaged one.
#include <algorithm>

#include "format/economy/differences.hpp"
#include "model/base/text.hpp"

namespace ducat::format {
namespace {

bool is_cut_off(std::string_view stored, std::string_view bytes) {
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  return !bytes.empty() && bytes.size() < stored.size() && stored.starts_with(bytes) &&
         !ends_line(bytes.back()) && !ends_line(stored[bytes.size()]);
}

}  // namespace

Result<void> check_not_cut_off(const model::ConfigSource& stored, const model::ConfigSource& file) {
  constexpr std::array subjects{": it", ": its catalog", ": its file of listings"};
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const std::string_view bytes = file.texts()[i];
    if (!is_cut_off(stored.texts()[i], bytes)) continue;
    return model::failure(Code::bad_config, file.file_name, subjects[i],
                          " is the stored one cut off in the middle of line ",
                          std::count(bytes.begin(), bytes.end(), '\n') + 1,
                          ". Restore it or, if that is meant, end the line with a line break.");
  }
  return {};
}

Result<void> check_not_emptied(const model::Config& stored, const model::Config& file) {
  const auto lists = [](const model::Config& config) {
    return std::ranges::any_of(config.vendors,
                               [](const model::VendorDef& vendor) { return !vendor.listings.empty(); });
  };
  constexpr const char* advice = ". Restore it or, if that is meant, `ducat apply` it first.";
  if (file.items.empty() && !stored.items.empty()) {
    return model::failure(Code::bad_config, file.source.file_name, ": it has no items, and the database has ",
                          stored.items.size(), advice);
  }
  if (!file.source.listings.empty() && !lists(file) && lists(stored))
    return model::failure(Code::bad_config, file.source.file_name, ": its sheet of listings has no rows",
                          advice);
  return {};
}

Result<void> check_not_damaged(const model::Config& stored, const model::Config& file) {
  const Result<void> checked = check_not_emptied(stored, file);
  return checked ? check_not_cut_off(stored.source, file.source) : checked;
}

}  // namespace ducat::format
