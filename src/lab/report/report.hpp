// One HTML page that needs nothing else.
#pragma once

#include "lab/audit/audit.hpp"
#include "lab/simulate/study.hpp"
#include "store/records.hpp"

namespace ducat::lab::report {

struct Source {
  std::string name;
  std::string detail;
  bool dated = false;     ///< its times are real ones
  bool repriced = false;  ///< a journal under another economy
  simulate::Study study;
  std::optional<audit::Findings> findings;
  std::vector<store::Balance> balances;  ///< of a database as it happened
};

/// Of one source, or two side by side.
std::string write_page(const std::string& title, const std::vector<Source>& sources);

}  // namespace ducat::lab::report
