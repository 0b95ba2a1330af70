#include <cmath>

#include "cli/output/row_writer.hpp"
#include "cli/views/study_output.hpp"
#include "cli/views/study_ranking.hpp"

namespace ducat::cli {
namespace {

namespace sim = lab::simulate;

class StudyWriter {
 public:
  StudyWriter(const sim::Study& study, std::size_t top) : study_(study), top_(top) {}

  Json money() const {
    Json all = Json::object();
    for (const auto& entry : about(Topic::supply)) {
      const sim::Key& key = entry.first;
      Json json = Json::object().set("supply", spread(key, Statistic::last));
      for (const Topic topic : {Topic::brought, Topic::faucets, Topic::sinks, Topic::left}) {
        json.set(name_of(topic), spread(key.about(topic), Statistic::total));
      }
      json.set("sink_share", spread(key.about(Topic::sink_share), Statistic::mean));
      all.set(key.place, json.set("flows", flows(key.place)));
    }
    return all;
  }

  Json prices() const {
    Json list = Json::array();
    for (const sim::Key& key : most_traded(study_, top_)) {
      const sim::ItemFacts& item = study_.items.at(key.subject);
      Json json = Json::object()
                      .set("item", key.subject)
                      .set("market", key.place)
                      .set("side", model::name_of(key.side));
      json.set("family", Json::name(item.family)).set("currency", item.currency);
      json.set("base", study_.figure(key.about(Topic::base), Statistic::last).mean());
      json.set("average", spread(key, Statistic::mean)).set("lowest", spread(key, Statistic::lowest));
      json.set("highest", spread(key, Statistic::highest)).set("last", spread(key, Statistic::last));
      json.set("time_at_bounds", spread(key.about(Topic::held), Statistic::mean));
      json.set("paid", spread(key.about(Topic::paid), Statistic::mean));
      json.set("units", spread(key.about(Topic::units), Statistic::total));
      list.push(json.set("coins", spread(key.about(Topic::coins), Statistic::total)));
    }
    return list;
  }

  Json rules() const {
    Json all = Json::object();
    for (const auto& entry : about(Topic::rule_held)) {
      all.set(entry.first.subject,
              Json::object().set("time_at_bounds", spread(entry.first, Statistic::mean)));
    }
    return all;
  }

  Json governors() const {
    Json all = Json::object();
    for (const auto& entry : about(Topic::multiplier)) {
      const sim::Key& key = entry.first;
      Json json = Json::object().set("watching", !key.part.empty());
      json.set("target", spread(key.about(Topic::target), Statistic::last));
      for (const Topic topic : {Topic::measure, Topic::multiplier}) {
        Json course = Json::object().set("lowest", spread(key.about(topic), Statistic::lowest));
        course.set("highest", spread(key.about(topic), Statistic::highest));
        json.set(name_of(topic), course.set("last", spread(key.about(topic), Statistic::last)));
      }
      Json states = Json::object();
      for (const GovernorState state : {GovernorState::no_data, GovernorState::steering,
                                        GovernorState::at_bound, GovernorState::needs_sinks})
        states.set(to_string(state),
                   spread({Topic::governor_state, key.subject, "", to_string(state)}, Statistic::mean));
      all.set(key.subject, json.set("time_in_state", states));
    }
    return all;
  }

  Json players() const {
    Json all = Json::object();
    for (const auto& entry : about(Topic::players)) {
      const std::string& kind = entry.first.subject;
      Json json = Json::object().set("count", spread(entry.first, Statistic::last));
      json.set("wanted", spread({Topic::wanted, "", "", kind}, Statistic::total));
      json.set("unmet", spread({Topic::unmet, "", "", kind}, Statistic::total));
      json.set("wallet", by_currency(Topic::wallet, kind, Statistic::last));
      all.set(kind, json.set("earned_per_hour", by_currency(Topic::earnings, kind, Statistic::mean)));
    }
    return all;
  }

  Json hours_to_afford() const {
    Json list = Json::array();
    for (const auto& [family, currency] : least_affordable(study_, top_)) {
      for (const auto& kind : about(Topic::players)) {
        const sim::Key key{Topic::hours_to_afford, family, currency, kind.first.subject};
        if (!study_.bands.contains(key)) continue;
        Json json = Json::object().set("family", family).set("currency", currency).set("players", key.part);
        list.push(
            json.set("average", spread(key, Statistic::mean)).set("last", spread(key, Statistic::last)));
      }
    }
    return list;
  }

 private:
  using Topic = sim::Topic;
  using Statistic = sim::Statistic;

  sim::Entries<sim::Band> about(Topic topic) const { return entries_about(study_.bands, topic); }

  Json spread(const sim::Key& key, Statistic statistic) const {
    const sim::Spread figure = study_.figure(key, statistic);
    return Json::object().set("mean", figure.mean()).set("low", figure.low()).set("high", figure.high());
  }

  Json flows(const std::string& currency) const {
    Json list = Json::array();
    for (const Topic topic : {Topic::faucet, Topic::sink}) {
      for (const sim::Key& key : largest_flows(study_, topic, currency, top_)) {
        Json json = Json::object().set("type", name_of(topic)).set("source", key.subject);
        list.push(json.set("family", Json::name(key.part)).set("coins", spread(key, Statistic::total)));
      }
    }
    return list;
  }

  Json by_currency(Topic topic, const std::string& kind, Statistic statistic) const {
    Json all = Json::object();
    for (const auto& entry : about(Topic::supply))
      all.set(entry.first.place, spread({topic, "", entry.first.place, kind}, statistic));
    return all;
  }

  const sim::Study& study_;
  std::size_t top_;
};

}  // namespace

Json study_json(const sim::Study& study, std::size_t top) {
  const StudyWriter writer(study, top);
  Json json = Json::object().set("money", writer.money()).set("prices", writer.prices());
  return json.set("rules", writer.rules())
      .set("governors", writer.governors())
      .set("players", writer.players())
      .set("hours_to_afford", writer.hours_to_afford());
}

void print_series(const sim::Study& study, bool csv) {
  const RowWriter out({"series", "subject", "place", "side", "part", "day", "days", "mean", "low", "high"},
                      csv);
  const sim::Timeline& timeline = study.timeline;
  for (const auto& [key, band] : study.bands) {
    for (std::size_t i = 0; i < band.steps.size(); ++i) {
      const sim::Spread& step = band.steps[i];
      if (std::isnan(step.mean())) continue;
      out.print({name_of(key.topic), key.subject, key.place,
                 is_about_item(key.topic) ? model::name_of(key.side) : "", key.part,
                 (timeline.start_of(i) - timeline.start) / model::day, timeline.length_of(i) / model::day,
                 step.mean(), step.low(), step.high()});
    }
  }
}

}  // namespace ducat::cli
