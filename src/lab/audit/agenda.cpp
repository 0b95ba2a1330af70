#include "lab/audit/agenda.hpp"

#include <cmath>
#include <set>
#include <tuple>

namespace ducat::lab::audit {
namespace {

/// Work is shared out among the leaders and among the rest, within limits for each job.
constexpr double leaders_work = 2e7;
constexpr double followers_work = 1e7;
constexpr double least_work = 2000;
constexpr double most_work = 1e6;
/// Beyond one for each kind.
constexpr std::size_t most_leaders = 60;
/// Pairs of markets are shared out among the items in the same way. Twenty are all that five markets have.
constexpr double all_hauls = 4000;
constexpr double most_hauls = 20;
/// Within one market.
constexpr std::size_t most_vendor_pairs = 6;

std::vector<Job> resales(const Catalog& catalog, const Proofs& proofs, const model::Engine& fresh,
                         const std::vector<Indexes>& sets) {
  std::vector<Job> jobs;
  for (const Indexes& alike : sets) {
    std::set<Indexes> rule_sets;
    for (const std::size_t market : catalog.distinct_markets()) {
      for (Deal& deal : resales_of(alike[0], market, most_vendor_pairs, catalog, proofs, fresh)) {
        // Markets that differ only in rules for other items may still offer other pumps.
        const Indexes rules = catalog.rules_on({alike[0], market});
        const bool shares = std::any_of(rules.begin(), rules.end(), [&](std::size_t rule) {
          return catalog.config().rules[rule].scope != model::Scope::item;
        });
        const bool has_vendor =
            std::ranges::any_of(deal.all(), [](const Parcel& each) { return each.vendor != nullptr; });
        if (has_vendor || rule_sets.insert(rules).second || shares) jobs.push_back({std::move(deal), alike});
      }
    }
  }
  return jobs;
}

/// The sell price as a whole percentage of the price.
double sell_percent(const model::ItemDef& item) {
  return std::round(100 * item.sell_price.value_or(0) / std::max(item.worth(), 1e-9));
}

/// The likeliest to have a loop come first: a narrow spread, then a price that dwarfs rounding and pumps'
/// costs.
void choose_leaders(const Catalog& catalog, std::vector<Job>& jobs, std::size_t first_kind) {
  const auto item_of = [&](const Job& job) -> const model::ItemDef& { return catalog.item(job.alike[0]); };
  const auto promise = [&](const Job& job) {
    return std::pair(sell_percent(item_of(job)), item_of(job).worth());
  };
  std::stable_sort(jobs.begin(), jobs.end(),
                   [&](const Job& a, const Job& b) { return promise(a) > promise(b); });

  using Stop = std::tuple<Indexes, std::size_t, std::string>;  // rules, market and segment
  std::map<std::pair<Stop, Stop>, std::size_t> kinds;
  std::set<std::tuple<std::size_t, std::string, double>> led;
  std::map<std::size_t, Job*> cheapest;
  for (Job& job : jobs) {
    const auto stop = [&](Side side) {
      const Parcel& parcel = job.deal.on(side)[0];
      return Stop(catalog.rules_on(parcel), parcel.market, parcel.terms().for_segment);
    };
    const auto [kind, is_new] =
        kinds.emplace(std::pair(stop(Side::buy), stop(Side::sell)), first_kind + kinds.size());
    job.kind = kind->second;
    if (is_new || led.size() < kinds.size() + most_leaders) {
      job.leads = led.emplace(job.kind, item_of(job).family, sell_percent(item_of(job))).second;
    }
    Job*& least = cheapest[job.kind];
    if (least == nullptr || item_of(job).worth() < item_of(*least).worth()) least = &job;
  }
  for (const auto& [kind, job] : cheapest) job->leads = true;
  std::stable_partition(jobs.begin(), jobs.end(), [](const Job& job) { return job.leads; });
}

/// Each is a kind of its own, and the most promising lead.
void add_crafts(std::vector<Deal> deals, std::vector<Job>& jobs) {
  std::stable_sort(deals.begin(), deals.end(),
                   [](const Deal& a, const Deal& b) { return a.promise > b.promise; });
  for (std::size_t rank = 0; rank < deals.size(); ++rank) {
    jobs.push_back({.deal = std::move(deals[rank]), .kind = jobs.size(), .leads = rank < most_leaders});
  }
}

void share_out_work(std::vector<Job>& jobs, double effort) {
  const auto leaders =
      static_cast<double>(std::count_if(jobs.begin(), jobs.end(), [](const Job& job) { return job.leads; }));
  const double followers = static_cast<double>(jobs.size()) - leaders;
  for (Job& job : jobs) {
    const double share =
        job.leads ? leaders_work / leaders : std::min(followers_work / followers, leaders_work / leaders);
    job.allowance = static_cast<std::int64_t>(effort * std::clamp(share, least_work, most_work));
  }
}

}  // namespace

std::vector<Job> list_jobs(const Catalog& catalog, const Proofs& proofs, const model::Engine& fresh,
                           const Options& options) {
  const std::vector<Indexes> sets = catalog.alike_items();
  std::vector<Job> jobs = resales(catalog, proofs, fresh, sets);
  choose_leaders(catalog, jobs, 0);
  std::vector<Deal> crafts;
  for (const std::size_t market : catalog.distinct_markets()) {
    options.on_progress(0);
    const std::vector<Deal> here = crafting_deals(market, catalog, proofs, fresh);
    crafts.insert(crafts.end(), here.begin(), here.end());
  }
  add_crafts(with_discards(std::move(crafts), catalog, fresh), jobs);
  if (catalog.config().markets.size() > 1) {
    std::vector<Job> hauls;
    const auto most = [&](std::size_t sharers) {
      const double share = std::min(all_hauls / static_cast<double>(sharers + 1), most_hauls);
      return static_cast<std::size_t>(std::max(options.effort * share, 4.0));
    };
    for (const Indexes& alike : sets) {
      options.on_progress(0);
      for (Deal& deal : resales_of(alike[0], std::nullopt, most(sets.size()), catalog, proofs, fresh))
        hauls.push_back({std::move(deal), alike});
    }
    choose_leaders(catalog, hauls, jobs.size());
    jobs.insert(jobs.end(), hauls.begin(), hauls.end());
    const std::vector<Deal> anywhere = crafting_deals(std::nullopt, catalog, proofs, fresh);
    add_crafts(
        with_discards(crafting_hauls(anywhere, most(anywhere.size()), catalog, proofs), catalog, fresh),
        jobs);
  }
  share_out_work(jobs, options.effort);
  return jobs;
}

}  // namespace ducat::lab::audit
