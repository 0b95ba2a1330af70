// Rules that some parts add to the standard economy.
#pragma once

#include <string>

namespace bench {

inline const std::string personal_rules = R"(
[rules.wealth]
type = "player"
stat = "gold"
elasticity = 0.1
pivot = 5000
min = 0.5
max = 2

[rules.own_demand]
type = "demand"
per_player = true
per_buy = 1.01
half_life = "6h"
max = 2
)";

/// The last rule, with a counter for each player and family.
inline const std::string family_rules = personal_rules + "scope = \"family\"\n";

/// It counts every buy, and is too wide to refuse one.
inline const std::string limit_rules = R"(
[rules.ration]
type = "limit"
per_player = true
units = 100000
period = "1d"
)";

}  // namespace bench
