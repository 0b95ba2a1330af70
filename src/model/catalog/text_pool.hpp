// The names and costs that shop windows point to. They outlast the configuration that brought them.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>

#include "model/spec/config.hpp"

namespace ducat::model {

class TextPool {
 public:
  const char* text(const std::string& given) {
    const std::lock_guard lock(mutex_);
    return texts_.insert(given).first->c_str();
  }
  /// Their names must be this pool's.
  std::span<const Cost> costs(const std::vector<Cost>& given) {
    Key key;
    for (const Cost& cost : given) key.emplace_back(cost.name, cost.amount, cost.is_item);
    const std::lock_guard lock(mutex_);
    return costs_.try_emplace(std::move(key), given).first->second;
  }

 private:
  using Key = std::vector<std::tuple<std::string_view, std::int64_t, bool>>;

  std::mutex mutex_;  ///< a configuration is compiled outside the writer's turns
  std::set<std::string> texts_;
  std::map<Key, std::vector<Cost>> costs_;
};

}  // namespace ducat::model
