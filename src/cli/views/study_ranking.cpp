#include "cli/views/study_ranking.hpp"

#include <cmath>

namespace ducat::cli {

using lab::simulate::Key;
using lab::simulate::Statistic;
using lab::simulate::Study;
using lab::simulate::Topic;

std::vector<Key> largest_keys(const Study& study, Topic topic, std::size_t top,
                              const std::function<double(const Key&)>& size) {
  std::vector<std::pair<double, const Key*>> ranked;
  for (const auto& entry : entries_about(study.bands, topic))
    ranked.emplace_back(size(entry.first), &entry.first);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Key> keys;
  for (std::size_t i = 0; i < std::min(top, ranked.size()); ++i) keys.push_back(*ranked[i].second);
  return keys;
}

std::vector<Key> most_traded(const Study& study, std::size_t top) {
  return largest_keys(study, Topic::price, top, [&](const Key& key) {
    return study.figure(key.about(Topic::coins), Statistic::total).mean();
  });
}

std::vector<Key> largest_flows(const Study& study, Topic topic, const std::string& currency,
                               std::size_t top) {
  std::vector<Key> keys = largest_keys(study, topic, top, [&](const Key& key) {
    return key.place == currency ? study.figure(key, Statistic::total).mean() : -model::infinity;
  });
  std::erase_if(keys, [&](const Key& key) { return key.place != currency; });
  return keys;
}

std::vector<std::pair<std::string, std::string>> least_affordable(const Study& study, std::size_t top) {
  std::map<std::pair<std::string, std::string>, double> longest;
  for (const auto& [key, band] : entries_about(study.bands, Topic::hours_to_afford)) {
    double& hours = longest[{key.subject, key.place}];
    hours = std::fmax(hours, band[Statistic::mean].mean());
  }
  std::vector<std::pair<std::string, std::string>> families;
  families.reserve(longest.size());
  for (const auto& entry : longest) families.push_back(entry.first);
  std::stable_sort(families.begin(), families.end(),
                   [&](const auto& a, const auto& b) { return longest.at(a) > longest.at(b); });
  families.resize(std::min(families.size(), top));
  return families;
}

}  // namespace ducat::cli
