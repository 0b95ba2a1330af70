// Orders are remembered by a hash of their id, so that no id stays readable once its player is forgotten.
#pragma once

#include <string>

#include "model/base/sip_hash.hpp"

namespace ducat::model {

using OrderKey = Bits128;

/// Of an id, or of its stand-in.
OrderKey order_key(std::string_view id);
/// What the journal shows in place of an erased id.
std::string stand_in_for(OrderKey key);

}  // namespace ducat::model
