// The data that this writes is described in page/types.d.ts.
#include "lab/report/report.hpp"

#include <cmath>
#include <unordered_map>

#include "format/value.hpp"
#include "lab/report/assets.hpp"

namespace ducat::lab::report {
namespace {

using model::text;
using simulate::Spread;
using simulate::Topic;

/// Without a '<', nothing in a name can end the element that holds the data.
std::string string_json(std::string_view raw) {
  std::string json;
  for (const char letter : format::write_json_string(raw)) letter == '<' ? json += "\\u003c" : json += letter;
  return json;
}

std::string number_json(double value, int digits = 15) {
  if (!std::isfinite(value)) return "null";
  std::array<char, 32> letters{};
  return {letters.data(), std::to_chars(letters.data(), letters.data() + letters.size(), value,
                                        std::chars_format::general, digits)
                              .ptr};
}

template <class Range, class Write>
std::string list_json(const Range& range, const Write& write) {
  std::string json = "[";
  for (const auto& each : range) (json += json.size() > 1 ? "," : "") += write(each);
  return json + ']';
}

std::string object_json(std::initializer_list<std::pair<const char*, std::string>> members) {
  std::string json =
      list_json(members, [](const auto& member) { return text('"', member.first, "\":", member.second); });
  json.front() = '{';
  json.back() = '}';
  return json;
}

/// Holds each distinct value once. In a large catalog, most names and many series repeat.
class Pool {
 public:
  std::size_t place_of(std::string json) {
    const auto [entry, is_new] = places_.try_emplace(std::move(json), order_.size());
    if (is_new) order_.push_back(&entry->first);
    return entry->second;
  }
  std::string json() const {
    return list_json(order_, [](const std::string* each) { return *each; });
  }

 private:
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<const std::string*> order_;
};

/// By topic and currency. A step has its hours' gaps added up, and the rest as they were at its end.
std::map<std::pair<std::string, std::string>, simulate::Series> balance_series(const Source& source) {
  const simulate::Timeline& timeline = source.study.timeline;
  std::map<std::pair<std::string, std::string>, simulate::Series> all;
  for (const store::Balance& balance : source.balances) {
    const model::Time at = balance.hour * model::hour;
    if (at < timeline.start || at >= timeline.end) continue;
    const auto value = [&](const char* topic, const std::string& currency) -> double& {
      return all.try_emplace({topic, currency}, timeline.steps(), simulate::no_value)
          .first->second[timeline.step_at(at)];
    };
    if (balance.index) value("index", "") = *balance.index;
    if (balance.gap) {
      double& gap = value("gap", balance.currency);
      gap = (std::isnan(gap) ? 0 : gap) + *balance.gap;
    }
    if (balance.players == 0) continue;
    for (const auto& [topic, figure] : {std::pair("mean", balance.mean),
                                        {"p10", balance.p10},
                                        {"median", balance.median},
                                        {"p90", balance.p90},
                                        {"p99", balance.p99},
                                        {"gini", balance.gini}})
      value(topic, balance.currency) = figure;
  }
  return all;
}

class DataWriter {
 public:
  std::string write(const std::string& title, const std::vector<Source>& sources) {
    const std::string written = list_json(sources, [&](const Source& source) { return source_json(source); });
    return object_json({{"title", string_json(title)},
                        {"sources", written},
                        {"words", words_.json()},
                        {"values", values_.json()},
                        {"license", string_json(assets::license)}});
  }

 private:
  std::size_t word(std::string_view raw) { return words_.place_of(string_json(raw)); }

  std::size_t values(const simulate::Band& band, double (Spread::*part)() const, int digits) {
    std::vector<std::string> numbers;
    numbers.reserve(band.steps.size());
    for (const Spread& step : band.steps) numbers.push_back(number_json((step.*part)(), digits));
    const bool constant = std::count(numbers.begin(), numbers.end(), numbers.front()) == std::ssize(numbers);
    return values_.place_of(constant ? numbers.front()
                                     : list_json(numbers, [](const std::string& each) { return each; }));
  }

  std::string series_json(const simulate::Key& key, const simulate::Band& band) {
    const int digits = key.topic <= Topic::held ? 4 : is_about_item(key.topic) ? 6 : 12;
    std::string json =
        text('[', word(name_of(key.topic)), ',', word(key.subject), ',', word(key.place), ',', word(key.part),
             ',', model::index_of(key.side), ',', values(band, &Spread::mean, digits));
    const bool spread_is_drawn = key.topic == Topic::price || key.topic == Topic::supply ||
                                 key.topic == Topic::players || key.topic == Topic::hours_to_afford;
    if (spread_is_drawn)
      json += text(',', values(band, &Spread::low, digits), ',', values(band, &Spread::high, digits));
    return json + ']';
  }

  static std::string exploit_json(const audit::Exploit& exploit) {
    std::vector<std::string> fix;
    fix.reserve(exploit.fix.changes.size() + exploit.fix.sell_prices.size());
    for (const audit::Change& each : exploit.fix.changes)
      fix.push_back(text('[', each.table, "]\n", each.key, " = ", each.value));
    for (const audit::Stand& each : exploit.fix.sell_prices) fix.push_back("# " + describe_sell_price(each));
    return object_json({{"items", list_json(exploit.items, string_json)},
                        {"profit", text(exploit.loop.profit)},
                        {"currency", string_json(exploit.loop.currency)},
                        {"duration", text(exploit.loop.duration)},
                        {"story", list_json(exploit.loop.story, string_json)},
                        {"fix", list_json(fix, string_json)}});
  }

  std::string findings_json(const audit::Findings& findings) {
    const auto verdict = [&](const audit::ItemVerdict& each) {
      return text('[', word(each.item), ',', word(name_of(each.verdict)), ',', word(each.reason), ']');
    };
    std::vector<std::string> crossed;
    for (const audit::ItemVerdict& each : findings.items) {
      if (each.guarded == audit::Guarded::prices) crossed.push_back(each.item);
    }
    return object_json(
        {{"verdicts", list_json(findings.items, verdict)},
         {"exploits", list_json(findings.exploits, exploit_json)},
         {"hauls", list_json(findings.hauls, exploit_json)},
         {"mispriced",
          list_json(findings.mispriced, [](const auto& each) { return string_json(describe(each)); })},
         {"crossed", list_json(crossed, string_json)},
         {"modifiers", list_json(std::array{findings.modifier_range.first, findings.modifier_range.second},
                                 [](double end) { return number_json(end); })}});
  }

  std::string source_json(const Source& source) {
    const simulate::Study& study = source.study;
    std::vector<std::string> series;
    for (const auto& [key, band] : study.bands) {
      if (!band.steps.empty() && key.topic != Topic::asked) series.push_back(series_json(key, band));
    }
    for (const auto& [key, steps] : balance_series(source)) {
      const std::size_t place =
          values_.place_of(list_json(steps, [](double each) { return number_json(each, 12); }));
      series.push_back(text('[', word("balance"), ',', word(key.first), ',', word(key.second), ',', word(""),
                            ",0,", place, ']'));
    }
    const auto item = [&](const auto& entry) {
      return text('[', word(entry.first), ',', word(entry.second.family), ',', word(entry.second.currency),
                  ']');
    };
    const auto mark = [](const simulate::Mark& each) {
      static constexpr std::array types{"mission", "admin", "shock"};
      return object_json({{"at", text(each.at)},
                          {"type", string_json(types.at(static_cast<std::size_t>(each.type)))},
                          {"text", string_json(each.text)}});
    };
    return object_json({{"name", string_json(source.name)},
                        {"detail", string_json(source.detail)},
                        {"dated", source.dated ? "true" : "false"},
                        {"repriced", source.repriced ? "true" : "false"},
                        {"start", text(study.timeline.start)},
                        {"end", text(study.timeline.end)},
                        {"step", text(study.timeline.step)},
                        {"items", list_json(study.items, item)},
                        {"marks", list_json(study.marks, mark)},
                        {"series", list_json(series, [](const std::string& each) { return each; })},
                        {"audit", source.findings ? findings_json(*source.findings) : "null"}});
  }

  Pool words_;
  Pool values_;
};

}  // namespace

std::string write_page(const std::string& title, const std::vector<Source>& sources) {
  const std::string data = DataWriter().write(title, sources);
  const std::array<std::pair<std::string_view, std::string_view>, 4> slots{{{"/*style*/", assets::style},
                                                                            {"/*data*/", data},
                                                                            {"/*library*/", assets::library},
                                                                            {"/*script*/", assets::script}}};
  // Only the markup is searched, so a name that looks like a slot stays a name.
  std::string_view markup = assets::markup;
  std::string page;
  for (const auto& [slot, contents] : slots) {
    const std::size_t at = markup.find(slot);
    page.append(markup.substr(0, at)).append(contents);
    markup.remove_prefix(at + slot.size());
  }
  return page.append(markup);
}

}  // namespace ducat::lab::report
