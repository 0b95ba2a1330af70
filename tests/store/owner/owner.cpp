#include "store/owner/owner.hpp"

#include <sstream>

#include "format/economy_file.hpp"
#include "format/event_json.hpp"

namespace ducat::test {

std::shared_ptr<const model::Config> config_of(const std::string& toml) {
  return must(format::parse_economy({"economy.toml", toml}).result());
}

store::Reader reader_of(const std::string& path) { return must(store::Reader::open(path)); }

std::vector<store::Event> events_of(const std::string& path, const store::EventFilter& filter) {
  std::vector<store::Event> events;
  must(reader_of(path).events(filter, [&](const std::vector<store::Event>& page) {
    events.insert(events.end(), page.begin(), page.end());
    return true;
  }));
  return events;
}

std::string problems_of(const std::string& path) {
  std::string lines;
  for (const std::string& problem : must(reader_of(path).verify()).problems) lines += problem + '\n';
  return lines;
}

Owner::Owner(const std::string& path, const std::string& toml, const std::string& vfs)
    : store(must(store::Store::open(path, {.vfs = vfs}))) {
  must(store->load(engine));
  if (!engine.config()) must(engine.configure(config_of(toml), 0));
}

void Owner::play(const std::string& lines) {
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) run(must(format::parse_operator_event(line)));
  }
}

void Owner::commit(const model::CheckpointPart* part) {
  while (engine.report_periods(1000)) {
  }
  model::Batch batch;
  engine.take_batch(batch);
  must(store->commit(batch, part));
}

void Owner::checkpoint(bool full, std::size_t budget, const std::function<void()>& between) {
  engine.begin_checkpoint(full, store->stored_log_end());
  for (model::CheckpointPart part; !part.last && engine.continue_checkpoint(part, budget);) {
    commit(&part);
    if (between) between();
  }
}

void Owner::keep_up(bool closing) {
  commit();
  const store::CheckpointNeed need = store->checkpoint_need(closing);
  if (need != store::CheckpointNeed::none) checkpoint(need == store::CheckpointNeed::full);
  while (must(store->maintain())) {
  }
}

void Owner::close() {
  keep_up(true);
  must(store->finish());
  store.reset();
}

}  // namespace ducat::test
