// Which rows of a simulation's results come first, in text and in JSON.
#pragma once

#include "lab/simulate/study.hpp"

namespace ducat::cli {

/// The keys of a topic with the largest `size`, largest first.
std::vector<lab::simulate::Key> largest_keys(const lab::simulate::Study& study, lab::simulate::Topic topic,
                                             std::size_t top,
                                             const std::function<double(const lab::simulate::Key&)>& size);

/// Of prices, by the coins traded.
std::vector<lab::simulate::Key> most_traded(const lab::simulate::Study& study, std::size_t top);
/// `topic` is faucet or sink.
std::vector<lab::simulate::Key> largest_flows(const lab::simulate::Study& study, lab::simulate::Topic topic,
                                              const std::string& currency, std::size_t top);
/// Each family and its currency, by the hours that any kind of player needs to afford it.
std::vector<std::pair<std::string, std::string>> least_affordable(const lab::simulate::Study& study,
                                                                  std::size_t top);

}  // namespace ducat::cli
