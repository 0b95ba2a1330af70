// Which rules cover which items in which markets, at a cost that follows what the file lists.
#pragma once

#include <unordered_map>

#include "model/spec/config.hpp"

namespace ducat::model {

/// Items, markets and rules are given by their places in the config.
class Coverage {
 public:
  using Places = std::vector<std::uint32_t>;

  explicit Coverage(const Config& config);

  /// In the file's order, as all these lists are.
  std::vector<std::size_t> select(const Selector& selector) const {
    return index_.select(config_.items, selector);
  }
  /// Items of one class are covered by the same rules.
  std::uint32_t class_of(std::size_t item) const { return class_of_[item]; }
  /// The rules that act in a market.
  const std::vector<bool>& acting_in(std::size_t market) const { return acting_[market]; }
  /// Of those, the ones that cover the class.
  Places rules_of(std::uint32_t item_class, std::size_t market) const;
  bool covers(std::uint32_t rule, std::size_t item) const;

 private:
  /// The class that its items were in, before this rule took them out of it.
  struct Class {
    std::uint32_t parent;
    std::uint32_t rule;
  };

  const Config& config_;
  ItemIndex index_;  ///< a Config that has been copied has none
  std::vector<Class> classes_{Class{}};
  std::vector<std::uint32_t> class_of_;
  std::vector<std::vector<bool>> acting_;
  std::vector<Places> covering_all_;  ///< by market
};

}  // namespace ducat::model
