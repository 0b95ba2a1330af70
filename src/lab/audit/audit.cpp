#include "lab/audit/audit.hpp"

#include <numeric>
#include <set>

#include "lab/audit/agenda.hpp"
#include "lab/audit/fixes.hpp"
#include "lab/audit/mispricing.hpp"
#include "lab/audit/replay.hpp"
#include "lab/audit/search.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::audit {
namespace {

auto gravity(const Exploit& exploit) {
  return std::tuple(!exploit.needs_fortune, exploit.loop.needs.empty(), exploit.loop.profit);
}

/// The last recipe, or else the item that is bartered for or sold.
using Subject = std::pair<const model::RecipeDef*, std::size_t>;

Subject subject_of(const Job& job) {
  if (job.deal.crafts.empty()) return {nullptr, job.deal.on(Side::sell)[0].item};
  return {job.deal.crafts.back().recipe, job.deal.crafts.back().barter.item};
}

class Auditor {
 public:
  Auditor(const model::Engine& fresh, const Options& options)
      : fresh_(fresh),
        options_(options),
        catalog_(*fresh.config()),
        proofs_(catalog_),
        excerpts_(catalog_, fresh.start()),
        exploit_of_(catalog_.config().items.size()),
        cut_short_(exploit_of_.size()) {}

  Result<Findings> run() {
    const std::vector<Job> jobs = list_jobs(catalog_, proofs_, fresh_, options_);
    const auto work_of = [](double sum, const Job& job) { return sum + static_cast<double>(job.allowance); };
    const double all_work = std::accumulate(jobs.begin(), jobs.end(), 0.0, work_of);
    double work_done = 0;
    for (const Job& job : jobs) {
      options_.on_progress(work_done / all_work);
      if (const Result<void> done = work_on(job); !done) return done.error();
      work_done = work_of(work_done, job);
    }
    give_verdicts();
    findings_.mispriced = find_mispricings(catalog_, fresh_);
    give_fixes();
    findings_.modifier_range = {catalog_.config().settings.min_modifier,
                                catalog_.config().settings.max_modifier};
    rank();
    return std::move(findings_);
  }

 private:
  /// The items whose sale could be the source of a gain.
  Indexes suspects(const Job& job) const {
    if (!job.alike.empty()) return job.alike;
    Indexes items;
    for (const Parcel& parcel : job.deal.on(Side::sell)) {
      if (!proofs_.crafting_is_safe(parcel.item, job.deal.is_haul() ? Where() : parcel.market) &&
          std::ranges::count(items, parcel.item) == 0)
        items.push_back(parcel.item);
    }
    return items;
  }

  Result<void> work_on(const Job& job) {
    const bool haul = job.deal.is_haul();
    const Indexes items = suspects(job);
    const Subject subject = subject_of(job);
    const auto has_loop = [&](std::size_t item) {
      return !exploit_of_[item].empty() || (haul && hauled_.contains(item));
    };
    if (items.empty() || (breached_.contains(subject) && std::ranges::all_of(items, has_loop))) return {};
    const Excerpt excerpt = excerpts_.of(job.deal);
    const Scene scene(excerpt, options_);
    const std::array hint_keys{std::pair(job.kind, catalog_.item(items[0]).family),
                               std::pair(job.kind, std::string())};
    std::vector<Plan> hints;
    for (const auto& key : hint_keys) {
      if (!job.leads && hints_.contains(key)) hints.push_back(hints_.at(key));
    }
    const LoopSearch search = find_loop(scene, job.allowance, options_.budget, hints);
    if (!search.plan) {
      for (const std::size_t item : items) cut_short_[item] = cut_short_[item] || (search.cut_short && !haul);
      return {};
    }
    for (const auto& key : hint_keys) hints_[key] = *search.plan;
    breached_.insert(subject);
    return report(job, scene, *search.plan);
  }

  Result<void> report(const Job& job, const Scene& scene, const Plan& plan) {
    const bool haul = job.deal.is_haul();
    const bool crafts = job.alike.empty();
    const Indexes items = suspects(job);
    const Trial trial = try_plan(scene, plan, Keep::witness);
    Exploit exploit{.methods = methods_of(scene, plan),
                    .loop = trial.loop,
                    .needs_fortune = trial.exposure > modest_stake(scene)};
    start_the_clock(exploit.loop);
    Crafting crafting{job.deal.crafted, job.deal.fees};
    for (auto& [name, units] : crafting.net) units *= plan.batches;
    for (auto& [currency, fee] : crafting.fees) fee *= plan.batches;
    for (const std::size_t item : items) exploit.items.push_back(catalog_.item(item).name);
    Purse profits = exploit.loop.other_profits;
    profits[exploit.loop.currency] = exploit.loop.profit;
    // A copy of the whole engine for every alike item would take time by the square of the catalog.
    for (const std::size_t twin : std::set<std::size_t>{0, crafts ? 0 : items.size() - 1}) {
      model::Engine engine = fresh_.clone();
      if (replay(engine, exchanged(exploit.loop.witness, exploit.items[0], exploit.items[twin]), crafting) !=
          profits) {
        return model::failure(Code::internal, "a loop for '", exploit.items[twin],
                              "' did not hold when it was checked; this is a bug in ducat");
      }
    }
    if (haul) hauled_.insert(items.begin(), items.end());
    for (const std::size_t item : items) {
      if (!haul && exploit_of_[item].empty()) exploit_of_[item] = summary(exploit.loop);
    }
    (haul ? findings_.hauls : findings_.exploits).push_back(std::move(exploit));
    return {};
  }

  /// Without a `start` in the file, a replay starts at its first event.
  void start_the_clock(Loop& loop) const {
    if (catalog_.config().settings.start || loop.witness[0].command.at == fresh_.start()) return;
    Step quote = *std::find_if(loop.witness.begin(), loop.witness.end(),
                               [](const Step& step) { return !step.command.lines.empty(); });
    model::Command& command = quote.command;
    command = {.at = fresh_.start(),
               .market = command.market,
               .vendor = command.vendor,
               .side = command.side,
               .lines = {command.vendor.empty() ? model::NamedLine{command.lines[0].item} : command.lines[0]},
               .terms = {.modifier = command.terms.modifier}};
    loop.witness.insert(loop.witness.begin(), {command, 0, "starts the clock"});
  }

  static std::string summary(const Loop& loop) {
    return model::text("a loop makes ", loop.profit, ' ', loop.currency, " in ",
                       describe_span(loop.duration));
  }

  void give_verdicts() {
    for (std::size_t item = 0; item < exploit_of_.size(); ++item) {
      ItemVerdict& verdict = findings_.items.emplace_back(ItemVerdict{catalog_.item(item).name});
      if (!exploit_of_[item].empty()) {
        verdict.verdict = Verdict::exploitable;
        verdict.reason = exploit_of_[item];
      } else if (std::optional<std::string> reason = proofs_.reason(item)) {
        verdict.verdict = Verdict::proven_safe;
        verdict.reason = std::move(*reason);
        verdict.guarded = why_guarded(item);
      } else if (cut_short_[item]) {
        verdict.reason = "its bounds allow a loop, and the search was cut short; more effort would finish it";
      } else {
        verdict.reason = "its bounds allow a loop, but no way to get both prices was found";
      }
    }
  }

  Guarded why_guarded(std::size_t item) const {
    Guarded gravest = Guarded::no;
    for (const Where where : proofs_.places_guarded(item)) {
      if (!proofs_.resale_is_safe(item, where) || proofs_.is_closed(item, where)) continue;
      gravest = std::max(gravest, !crossed_prices(catalog_, fresh_, item, where).empty() ? Guarded::prices
                                  : proofs_.is_closed(item, where, false)                ? Guarded::modifiers
                                                                                         : Guarded::rules);
    }
    return gravest;
  }

  void give_fixes() {
    const bool has_exploit = !findings_.exploits.empty();
    const Fixes at_home = has_exploit ? find_fixes(catalog_, false) : Fixes{};
    const bool may_haul = catalog_.config().markets.size() > 1 && (has_exploit || !findings_.hauls.empty());
    const Fixes everywhere = may_haul ? find_fixes(catalog_, true) : at_home;
    findings_.fix = at_home.all(catalog_);
    findings_.fix_with_hauls = everywhere.all(catalog_);
    for (const auto& [exploits, fixes] :
         {std::pair(&findings_.exploits, &at_home), {&findings_.hauls, &everywhere}}) {
      for (Exploit& exploit : *exploits) {
        Indexes items;
        items.reserve(exploit.items.size());
        for (const std::string& name : exploit.items) items.push_back(catalog_.find_item(name).value_or(0));
        exploit.fix = fixes->for_items(catalog_, items);
      }
    }
  }

  void rank() {
    for (std::vector<Exploit>* list : {&findings_.exploits, &findings_.hauls}) {
      std::stable_sort(list->begin(), list->end(),
                       [](const Exploit& a, const Exploit& b) { return gravity(a) > gravity(b); });
    }
  }

  const model::Engine& fresh_;
  const Options& options_;
  Catalog catalog_;
  Proofs proofs_;
  Excerpts excerpts_;
  /// The latest plan that gained, by kind of job and family, and by kind alone.
  std::map<std::pair<std::size_t, std::string>, Plan> hints_;
  std::vector<std::string> exploit_of_;  ///< by item: a summary, if it has one
  std::vector<bool> cut_short_;
  /// Those that have a loop. One is enough, if it sells all that they can.
  std::set<Subject> breached_;
  std::set<std::size_t> hauled_;
  Findings findings_;
};

}  // namespace

Result<Findings> audit(const std::shared_ptr<const model::Config>& config, const Options& options) {
  model::Engine fresh;
  if (const Result<void> configured = fresh.configure(config, options.start); !configured)
    return configured.error();
  return Auditor(fresh, options).run();
}

}  // namespace ducat::lab::audit
