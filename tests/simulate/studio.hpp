// A folder of a designer's files, and the command's answers about them.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "cli/process/process.hpp"
#include "format/value.hpp"

namespace ducat::test {

/// A JSON value.
class Answer {
 public:
  explicit Answer(format::Value value) : value_(std::move(value)) {}
  static Answer parse(const std::string& json) {
    format::Report report("output");
    std::optional<format::Value> value = format::parse_json(json, report);
    if (!value) throw std::runtime_error("not JSON: " + json);
    return Answer(std::move(*value));
  }

  /// Steps are split by '/'. In a list, a step such as `item=axe&side=buy` picks the first object that
  /// matches.
  Answer at(const std::string& path) const {
    const format::Value* value = &value_;
    for (const std::string& step : split(path, '/')) value = &child(*value, step);
    return Answer(*value);
  }
  double operator[](const std::string& path) const {
    const Answer found = at(path);
    if (found.value_.type == format::Value::Type::null) throw std::runtime_error(path + " is null");
    return found.value_.number;
  }
  std::string text(const std::string& path) const { return at(path).value_.text; }

  static std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
  }

 private:
  static const format::Value& child(const format::Value& parent, const std::string& step) {
    const std::vector<std::string> conditions = split(step, '&');
    for (const format::Value& each : parent.children) {
      std::size_t met = 0;
      for (const format::Value& member : each.children) {
        for (const std::string& condition : conditions)
          met += condition == member.key + '=' + member.text ? 1U : 0U;
      }
      if (each.key == step || met == conditions.size()) return each;
    }
    throw std::runtime_error("the answer has no " + step);
  }

  format::Value value_;
};

class Studio : public Scratch {
 public:
  /// The words are split at spaces.
  Outcome run(const std::string& words) const { return run_ducat(Answer::split(words, ' '), {folder()}); }
  Answer ask(const std::string& words, int exit_code = 0) const {
    const Outcome outcome = run(words + " --json");
    REQUIRE_MESSAGE(outcome.exit_code == exit_code, outcome.err, outcome.out);
    return Answer::parse(outcome.out);
  }
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }
  /// Those of the guide.
  void copy_examples() const { std::filesystem::copy(DUCAT_SOURCE_DIR "/integration/design", folder()); }
};

inline void check_says(const std::string& output, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) CHECK_MESSAGE(contains(output, part), "no '", part, "' in: ", output);
}

}  // namespace ducat::test
