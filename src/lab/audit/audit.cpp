#include "lab/audit/audit.hpp"

#include <numeric>
#include <set>

#include "lab/audit/agenda.hpp"
#include "lab/audit/fixes.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::audit {
namespace {

/// A fix that cannot be proven costs another search, so only this many resales are offered one.
constexpr std::size_t searched_fixes = 20;
constexpr std::int64_t least_pin_work = 50'000;
constexpr std::size_t pins_kept = 10;

auto gravity(const Exploit& exploit) {
  return std::tuple(!exploit.needs_fortune, exploit.loop.needs.empty(), exploit.loop.profit);
}

auto expense(const GuardPin& pin) {
  return std::tuple(std::max<Money>(-pin.loop.profit, 0), !pin.loop.needs.empty(), pin.loop.stake);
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
    for (const GuardPin& pin : findings_.pins) {
      model::Engine engine = fresh_.clone();
      if (replay(engine, pin.loop.witness, {}) != pin.loop.profit || !shows_pin(engine, pin)) {
        return unconfirmed("pin", pin.item);
      }
    }
    give_verdicts();
    const model::Settings& settings = catalog_.config().settings;
    if (settings.modifier_range_stated)
      findings_.modifier_range = {settings.min_modifier, settings.max_modifier};
    rank();
    return std::move(findings_);
  }

 private:
  /// The items whose sale could be the source of a gain.
  Indexes suspects(const Job& job) const {
    if (!job.alike.empty()) return job.alike;
    Indexes items;
    for (const Parcel& parcel : job.deal.on(Side::sell)) {
      if (!proofs_.is_safe(parcel.item, job.deal.is_haul() ? Where() : parcel.market))
        items.push_back(parcel.item);
    }
    return items;
  }

  Result<void> work_on(const Job& job) {
    const bool haul = job.deal.is_haul();
    const Indexes items = suspects(job);
    const bool crafts = !job.deal.crafts.empty();
    const std::pair subject(crafts, crafts ? job.deal.crafts.back().first : job.alike[0]);
    if (items.empty() || breached_.contains(subject)) return {};
    const Excerpt excerpt = excerpts_.of(job.deal);
    const Scene scene(excerpt, options_);
    const bool has_window = catalog_.item(items[0]).resale_window > 0;
    if (!haul && !crafts && has_window && (job.leads || job.allowance >= least_pin_work))
      look_for_pin(scene, job);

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
    return report(job, excerpt, scene, *search.plan);
  }

  Result<void> report(const Job& job, const Excerpt& excerpt, const Scene& scene, const Plan& plan) {
    const bool haul = job.deal.is_haul();
    const bool crafts = !job.deal.crafts.empty();
    const Indexes items = suspects(job);
    const Trial trial = try_plan(scene, plan, Keep::witness);
    Exploit exploit{.methods = methods_of(scene, plan),
                    .loop = trial.loop,
                    .needs_fortune = trial.exposure > modest_stake(scene)};
    start_the_clock(exploit.loop);
    Breach breach{excerpt,
                  plan,
                  exploit.loop,
                  trial.takings - trial.outlay,
                  {job.deal.crafted, job.deal.fee * plan.batches}};
    for (auto& [name, units] : breach.crafting.net) units *= plan.batches;
    for (const std::size_t item : items) breach.items.push_back(catalog_.item(item).name);
    // A copy of the whole engine for every alike item would take time by the square of the catalog.
    for (const std::size_t twin : std::set<std::size_t>{0, crafts ? 0 : items.size() - 1}) {
      model::Engine engine = fresh_.clone();
      const std::vector<Step> witness = exchanged(exploit.loop.witness, breach.items[0], breach.items[twin]);
      if (replay(engine, witness, breach.crafting) != exploit.loop.profit)
        return unconfirmed("loop", breach.items[twin]);
    }
    const bool may_search = crafts || findings_.exploits.size() + findings_.hauls.size() < searched_fixes;
    std::optional<Fix> fix = find_fix(breach, catalog_, options_, may_search ? job.allowance : 0);
    if (!fix) return unconfirmed("fix", breach.items[0]);
    exploit.fix = std::move(*fix);
    exploit.items = breach.items;
    for (const std::size_t item : items) {
      if (!haul && exploit_of_[item].empty()) exploit_of_[item] = summary(exploit.loop);
    }
    (haul ? findings_.hauls : findings_.exploits).push_back(std::move(exploit));
    return {};
  }

  void look_for_pin(const Scene& scene, const Job& job) {
    std::vector<GuardPin>& pins = findings_.pins;
    if (pins.size() == pins_kept && pins.back().loop.profit >= 0) return;  // none can be cheaper
    std::optional<GuardPin> pin = find_pin(scene, job.allowance / 4, options_.budget);
    if (!pin) return;
    start_the_clock(pin->loop);
    const auto dearer = std::find_if(pins.begin(), pins.end(),
                                     [&](const GuardPin& kept) { return expense(*pin) < expense(kept); });
    pins.insert(dearer, std::move(*pin));
    pins.resize(std::min(pins.size(), pins_kept));
  }

  /// Without a `start` in the file, a replay starts at its first event.
  void start_the_clock(Loop& loop) const {
    if (catalog_.config().settings.start || loop.witness[0].command.at == fresh_.start()) return;
    Step quote = *std::find_if(loop.witness.begin(), loop.witness.end(),
                               [](const Step& step) { return !step.command.lines.empty(); });
    model::Command& command = quote.command;
    command = {.at = fresh_.start(),
               .market = command.market,
               .side = command.side,
               .lines = {{command.lines[0].item}},
               .terms = {.modifier = command.terms.modifier}};
    loop.witness.insert(loop.witness.begin(), {command, 0, "starts the clock"});
  }

  static Error unconfirmed(const char* what, const std::string& item) {
    return model::failure(Code::internal, "a ", what, " for '", item,
                          "' did not hold when it was checked; this is a bug in ducat");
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
      } else if (proofs_.crosses_currencies(item)) {
        verdict.reason = "its recipes cross currencies, and loops through more than one were not searched";
      } else if (cut_short_[item]) {
        verdict.reason = "its bounds allow a loop, and the search was cut short; more effort would finish it";
      } else {
        verdict.reason = "its bounds allow a loop, but no way to get both prices was found";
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
  /// Recipes (true) and resold items (false) that have a loop. One for each is enough.
  std::set<std::pair<bool, std::size_t>> breached_;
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
