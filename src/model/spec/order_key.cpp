#include "model/spec/order_key.hpp"

#include <iterator>

#include <boost/algorithm/hex.hpp>

namespace ducat::model {
namespace {

constexpr std::string_view stand_in_prefix = "forgotten:";

}  // namespace

OrderKey order_key(std::string_view id) {
  const bool is_stand_in = id.size() == stand_in_prefix.size() + 2 * sizeof(OrderKey) &&
                           id.starts_with(stand_in_prefix) &&
                           id.find_first_not_of("0123456789abcdef", stand_in_prefix.size()) == id.npos;
  if (!is_stand_in) return sip_hash({}, id);
  OrderKey key{};
  boost::algorithm::unhex(id.begin() + stand_in_prefix.size(), id.end(), key.data());
  return key;
}

std::string stand_in_for(OrderKey key) {
  std::string id(stand_in_prefix);
  boost::algorithm::hex_lower(key.begin(), key.end(), std::back_inserter(id));
  return id;
}

}  // namespace ducat::model
