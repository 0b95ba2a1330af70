// What `replay` prints of each line's result.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "cli/output/table.hpp"
#include "model/spec/command.hpp"

namespace ducat::cli {

/// Scripts get each result as it comes. People get the first few and a summary, at the end.
class ReplayResults {
 public:
  ReplayResults(std::string file_name, bool json, std::int64_t limit);

  void add(std::uint64_t line, const model::Command& command, const Result<Receipt>& result);
  /// Also says so on standard error, for the first few with each fault.
  void add_malformed(std::uint64_t line, const Error& error);
  std::int64_t malformed() const { return malformed_; }
  std::uint64_t first_malformed_line() const { return first_malformed_line_; }

  void print_summary() const;

 private:
  struct Refusals {
    std::int64_t count = 0;
    std::uint64_t first_line = 0;
    std::string first_message;
  };

  std::string file_name_;
  bool json_;
  std::int64_t limit_;
  Table first_results_{{">line", "type", "player", "", ">total", ""}};
  std::int64_t events_ = 0;
  std::int64_t refused_ = 0;
  std::int64_t malformed_ = 0;
  std::uint64_t first_malformed_line_ = 0;
  std::size_t noted_ = 0;
  std::map<std::string, std::int64_t> faults_;  ///< how often each malformed line's message has come
  std::map<Code, Refusals> refusals_;
};

}  // namespace ducat::cli
