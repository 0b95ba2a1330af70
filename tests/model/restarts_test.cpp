// Prices depend on events and their times alone: not on ticks, restarts or copies.
#include <algorithm>
#include <map>
#include <tuple>

#include "generate/generate.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// Keeps what a database would, and builds engines from it.
class Archive {
 public:
  void take_rows(Engine& engine) {
    Batch batch;
    engine.take_batch(batch);
    for (const NameRow& row : batch.names) names_[{row.kind, row.id}] = row.name;
    for (const EventRow& row : batch.events) {
      if (row.type == EventType::forget) names_.erase({Kind::player, row.player});
    }
    for (const ConfigRow& row : batch.configs) configs_[row.event] = row.config;
    for (const QuotaPeriodRow& row : batch.quota_periods) {
      periods_[{row.rule, row.starts, row.ends, row.market, row.item, row.family}] = {row.sold, row.quota};
    }
    batches_.push_back(std::move(batch));
  }

  /// Returns whether a checkpoint is still under way.
  bool take_part(Engine& engine, std::size_t budget) {
    CheckpointPart part;
    if (!engine.continue_checkpoint(part, budget)) return false;
    if (part.index == 0) unfinished_.clear();
    unfinished_.push_back(part);
    if (!part.last) return true;
    if (part.full) parts_.clear();
    parts_.insert(parts_.end(), unfinished_.begin(), unfinished_.end());
    return false;
  }

  /// Takes those that still wait, too.
  auto quota_periods(Engine& engine) {
    while (engine.report_periods(100)) continue;
    take_rows(engine);
    return periods_;
  }

  bool ends_with_partial_checkpoint() const { return !parts_.empty() && !parts_.back().full; }

  Engine reopen(bool from_checkpoint) const {
    Engine engine({.journal = true});
    for (const auto& [key, name] : names_) engine.restore_name(key.first, key.second, name);
    for (const Batch& batch : batches_) {
      for (const FlowRow& row : batch.flows) engine.restore_flow(row);
    }
    if (from_checkpoint && !parts_.empty()) {
      expect(engine.begin_restore(configs_.at(parts_.back().config_event),
                                  [this](EventNumber event) { return configs_.at(event); }));
      for (const CheckpointPart& part : parts_) expect(engine.restore_part(part.bytes));
      for (const CheckpointPart& part : std::span(parts_).last(parts_.back().index + 1))
        expect(engine.restore_log(part.log.from, part.log.to, part.log.bytes));
      expect(engine.end_restore());
    }
    std::vector<EventNumber> repriced;
    for (const Batch& batch : batches_) {
      if (batch.last_event > engine.last_event()) expect(engine.restore(batch, &repriced));
    }
    REQUIRE(repriced.empty());
    engine.advance(batches_.back().clock);
    return engine;
  }

 private:
  static void expect(const Result<void>& result) {
    if (!result) FAIL(std::string(result.error().message()));
  }

  std::map<std::pair<Kind, Id>, std::string> names_;
  std::map<EventNumber, std::shared_ptr<const Config>> configs_;
  std::map<std::tuple<Id, Time, Time, Id, Id, Id>, std::pair<double, double>> periods_;
  std::vector<Batch> batches_;
  std::vector<CheckpointPart> parts_;
  std::vector<CheckpointPart> unfinished_;
};

}  // namespace

TEST_CASE("the tick rate changes no result and no digest") {
  for_seeds(180, [](std::uint64_t seed) {
    const Story story = random_story(
        seed,
        {.operators = seed % 2 == 0, .extreme = seed % 7 == 0, .vendors = seed > 100, .money = seed > 140},
        100);
    Shop leaping(story.config);
    Shop ticking(story.config, {.journal = true, .readers = true});
    Dice dice(seed);
    for (std::size_t i = 0; i < story.events.size(); ++i) {
      const Command& event = story.events[i];
      INFO(story.files(i + 1));
      while (ticking.engine.now() < *event.at && dice.percent(85)) {
        const Time tick = ticking.engine.now() + 1 + dice.below(*event.at - ticking.engine.now());
        ticking.engine.advance_some(tick, static_cast<std::size_t>(1 + dice.below(4)));
        if (dice.percent(50)) ticking.engine.report_periods(3);
        ticking.price("herb", "ann");
      }
      REQUIRE(ticking.run(event) == leaping.run(event));
      if (i % 10 == 9) REQUIRE(ticking.engine.digest() == leaping.engine.digest());
    }
  });
}

TEST_CASE("a file that is applied in turns, with events between them, acts as if applied at once") {
  int between_turns = 0;
  for_seeds(100, [&](std::uint64_t seed) {
    const Story story =
        random_story(seed, {.operators = true, .vendors = seed > 60, .money = seed > 80}, 120);
    INFO(story.files(story.events.size()));
    Shop busy(story.config, {.journal = true});
    Shop calm(story.config);
    Dice dice(seed);
    const bool clock_moves = seed % 2 == 0;
    auto next = story.events.begin();
    const Engine::Turn turn = [&](const std::function<Result<void>()>& step) {
      if (next != story.events.end() && next->type != EventType::config && dice.percent(60)) {
        Command event = *next++;
        if (!clock_moves) event.at.reset();
        REQUIRE(busy.run(event) == calm.run(event));
        ++between_turns;
      }
      return step();
    };
    const auto same = [](const PriceChange& a, const PriceChange& b) {
      return std::tie(a.item, a.market, a.side, a.before, a.after) ==
             std::tie(b.item, b.market, b.side, b.before, b.after);
    };
    while (next != story.events.end()) {
      const Command& event = *next++;
      if (event.type != EventType::config) {
        REQUIRE(busy.run(event) == calm.run(event));
        continue;
      }
      const std::vector<PriceChange> foreseen = busy.engine.preview(event.config, turn).value();
      REQUIRE(std::ranges::equal(foreseen, calm.engine.preview(event.config).value(), same));
      busy.engine.configure_in_turns(event.config, {}, turn).value();
      calm.engine.configure(event.config, calm.engine.now()).value();
      REQUIRE(busy.engine.digest() == calm.engine.digest());
    }
    Archive archive;
    archive.take_rows(busy.engine);
    REQUIRE(archive.reopen(false).digest() == busy.engine.digest());
  });
  CHECK(between_turns > 200);
}

TEST_CASE("a digest's slices add up to it, and each is the same in a copy") {
  for_seeds(20, [](std::uint64_t seed) {
    const Story story = random_story(seed, {.operators = true}, 100);
    Shop shop(story.config);
    for (const Command& event : story.events) shop.run(event);
    const Engine copy = shop.engine.clone();
    std::uint64_t sum = 0;
    for (std::size_t first = 0; first < Engine::digest_slices; first += seed) {
      const std::size_t end = std::min(first + seed, Engine::digest_slices);
      REQUIRE(copy.digest(first, end) == shop.engine.digest(first, end));
      sum += shop.engine.digest(first, end);
    }
    REQUIRE(sum == shop.engine.digest());
  });
}

TEST_CASE("restarts change no result, no digest and no report of a quota") {
  int from_partial = 0;
  for_seeds(220, [&](std::uint64_t seed) {
    const Story story = random_story(
        seed,
        {.operators = seed % 2 == 0, .extreme = seed % 7 == 0, .vendors = seed > 120, .money = seed > 180},
        120);
    Shop steady(story.config, {.journal = true});
    Shop restarted(story.config, {.journal = true});
    Archive archive;
    Dice dice(seed);
    bool writing = false;
    for (std::size_t i = 0; i < story.events.size(); ++i) {
      INFO(story.files(i + 1));
      REQUIRE(restarted.run(story.events[i]) == steady.run(story.events[i]));
      if (dice.percent(30)) restarted.engine.report_periods(2);
      if (dice.percent(writing ? 2 : 40)) {
        archive.take_rows(restarted.engine);
        restarted.engine.begin_checkpoint(dice.percent(15));
        writing = true;
      }
      if (writing) writing = archive.take_part(restarted.engine, dice.pick<std::size_t>({1, 2, 5, 40}));
      if (!dice.percent(6)) continue;
      archive.take_rows(restarted.engine);
      REQUIRE(archive.reopen(false).digest() == steady.engine.digest());
      restarted.engine = archive.reopen(true);
      REQUIRE(restarted.engine.digest() == steady.engine.digest());
      REQUIRE(restarted.engine.last_event() == steady.engine.last_event());
      REQUIRE(restarted.engine.segment_counts() == steady.engine.segment_counts());
      from_partial += archive.ends_with_partial_checkpoint() ? 1 : 0;
      writing = false;
    }
    INFO(story.files(story.events.size()));
    REQUIRE(archive.quota_periods(restarted.engine) == Archive().quota_periods(steady.engine));
  });
  CHECK(from_partial > 100);
}

TEST_CASE("a clone goes on as the original would, and neither feels the other") {
  for_seeds(100, [](std::uint64_t seed) {
    const Story story =
        random_story(seed, {.operators = true, .vendors = seed > 60, .money = seed > 80}, 100);
    INFO(story.files(story.events.size()));
    const auto middle = story.events.begin() + 50;
    Shop original(story.config);
    for (auto event = story.events.begin(); event != middle; ++event) original.run(*event);
    const std::uint64_t at_cloning = original.engine.digest();

    Shop clone = original.copy();
    REQUIRE(clone.engine.digest() == at_cloning);
    std::vector<Outcome> outcomes;
    for (auto event = middle; event != story.events.end(); ++event) outcomes.push_back(clone.run(*event));
    const std::uint64_t at_end = clone.engine.digest();
    REQUIRE(at_end != at_cloning);
    REQUIRE(original.engine.digest() == at_cloning);

    auto outcome = outcomes.begin();
    for (auto event = middle; event != story.events.end(); ++event)
      REQUIRE(original.run(*event) == *outcome++);
    REQUIRE(original.engine.digest() == at_end);
    REQUIRE(clone.engine.digest() == at_end);
  });
}

}  // namespace ducat::model::test
