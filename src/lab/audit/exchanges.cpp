#include "lab/audit/exchanges.hpp"

#include <algorithm>
#include <cmath>

namespace ducat::lab::audit {
namespace {

constexpr std::size_t longest_loop = 6;
constexpr std::size_t chains_of_a_kind = 2;
constexpr std::size_t loops_kept = 12;
constexpr std::size_t most_tries = 100'000;
/// Rules may open a loop that loses at opening prices.
constexpr double least_ratio = 0.2;

/// Of those that spend and earn the same currencies, the best few.
Indexes best_exchanges(const std::vector<Flows>& chains, const Rates& rates) {
  std::map<std::map<std::string, bool>, std::vector<std::pair<double, std::size_t>>> kinds;
  for (std::size_t chain = 0; chain < chains.size(); ++chain) {
    std::map<std::string, bool> earns;
    double earned = 0;
    double spent = 0;
    for (const auto& [currency, coins] : chains[chain]) {
      earns[currency] = coins > 0;
      (coins > 0 ? earned : spent) += std::abs(coins) * (rates.contains(currency) ? rates.at(currency) : 1);
    }
    if (earned > 0 && earns.size() > 1) kinds[earns].emplace_back(spent / earned, chain);
  }
  Indexes best;
  for (auto& [earns, ranked] : kinds) {
    std::sort(ranked.begin(), ranked.end());
    for (std::size_t i = 0; i < std::min(ranked.size(), chains_of_a_kind); ++i)
      best.push_back(ranked[i].second);
  }
  return best;
}

class LoopBuilder {
 public:
  LoopBuilder(const std::vector<Flows>& chains, const Rates& rates, std::int64_t most_times)
      : chains_(chains),
        exchanges_(best_exchanges(chains, rates)),
        most_times_(static_cast<double>(most_times)) {}

  std::vector<CurrencyLoop> run() {
    // Short loops first, in case the tries run out.
    for (std::size_t length = 1; length <= longest_loop; ++length) {
      for (const std::size_t chain : exchanges_) {
        for (const auto& [currency, coins] : chains_[chain]) {
          path_ = {{chain, currency}};
          if (coins > 0) extend(length);
        }
      }
    }
    std::stable_sort(loops_.begin(), loops_.end(),
                     [](const auto& a, const auto& b) { return a.ratio > b.ratio; });
    loops_.resize(std::min(loops_.size(), loops_kept));
    return std::move(loops_);
  }

 private:
  struct Balance {
    std::map<std::size_t, double> times;
    Flows earned;
    Flows spent;
  };

  const std::string& home() const { return path_[0].second; }
  double ratio(Balance balance) const {
    return balance.earned[home()] / std::max(balance.spent[home()], 1e-9);
  }

  /// Each later chain earns `margin` times what is then owed in its currency.
  Balance balanced(double first_times, double margin, bool whole) const {
    Balance balance;
    for (const auto& [chain, currency] : path_) {
      const double owed = std::max(margin * balance.spent[currency] - balance.earned[currency], 0.0);
      const double needed = balance.times.empty() ? first_times : owed / chains_[chain].at(currency);
      const double times = whole ? std::ceil(needed * (1 - 1e-12)) : needed;
      balance.times[chain] += times;
      for (const auto& [each, coins] : chains_[chain])
        (coins > 0 ? balance.earned : balance.spent)[each] += std::abs(coins) * times;
    }
    return balance;
  }

  std::optional<std::string> owed_currency(Balance balance) const {
    for (const auto& [currency, spent] : balance.spent) {
      if (currency != home() && balance.earned[currency] < spent * (1 - 1e-9)) return currency;
    }
    return std::nullopt;
  }

  void extend(std::size_t length) {
    if (++tries_ > most_tries) return;
    const Balance balance = balanced(1, 1, false);
    const std::optional<std::string> owed = owed_currency(balance);
    if (!owed && path_.size() == length && ratio(balance) >= least_ratio) keep(ratio(balance));
    if (!owed || path_.size() == length) return;
    for (const std::size_t chain : exchanges_) {
      if (!chains_[chain].contains(*owed) || chains_[chain].at(*owed) <= 0 || balance.times.contains(chain))
        continue;
      path_.emplace_back(chain, *owed);
      extend(length);
      path_.pop_back();
    }
  }

  /// The gain is shared among the currencies, so that rounding or a moving price leaves none of them short.
  void keep(double best_ratio) {
    const double margin =
        std::pow(std::clamp(best_ratio, 1.0, 2.0), 1.0 / static_cast<double>(path_.size() + 1));
    const double wanted = ratio(balanced(1, margin, false)) / (margin > 1 ? std::sqrt(margin) : 1.02);
    for (std::int64_t first_times = 1; static_cast<double>(first_times) <= most_times_;
         first_times += 1 + first_times / 4) {
      const Balance balance = balanced(static_cast<double>(first_times), margin, true);
      if (ratio(balance) < wanted || owed_currency(balance)) continue;
      CurrencyLoop loop{home(), {}, best_ratio};
      for (const auto& [chain, times] : balance.times) {
        if (times > most_times_) return;
        loop.times[chain] = static_cast<std::int64_t>(times);
      }
      return loops_.push_back(std::move(loop));
    }
  }

  const std::vector<Flows>& chains_;
  Indexes exchanges_;
  double most_times_;
  std::vector<std::pair<std::size_t, std::string>>
      path_;  ///< chains, and the currency that each is there to earn
  std::size_t tries_ = 0;
  std::vector<CurrencyLoop> loops_;
};

}  // namespace

std::vector<CurrencyLoop> currency_loops(const std::vector<Flows>& chains, const Rates& rates,
                                         std::int64_t most_times) {
  return LoopBuilder(chains, rates, most_times).run();
}

}  // namespace ducat::lab::audit
