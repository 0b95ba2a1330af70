// Economies written one table a line, and checks of an audit that share no code with it.
#pragma once

#include <string>
#include <vector>

#include "lab/audit/audit.hpp"
#include "model/engine/engine.hpp"

namespace ducat::test {

constexpr model::Time a_monday = 1'767'571'200'000;  // 2026-01-05

/// TOML with "; " for line breaks inside a table, such as "[items.rope]; price = 100\n".
std::string as_toml(const std::string& tables);
std::shared_ptr<const model::Config> parsed(const std::string& tables);
model::Engine started(const std::string& tables);
std::string with_changes(std::string tables, const std::vector<lab::audit::Change>& changes);
/// With the changes to listings too.
std::shared_ptr<const model::Config> fixed(const std::string& tables, const lab::audit::Fix& fix);

/// An [economy] in which the guard forgets after an hour, each market on its own, and orders carry no
/// modifier.
extern const std::string forgetful;

/// Checks each loop that is found: its witness, read back from JSON, and that its fix stops it.
lab::audit::Findings audited(const std::string& tables, lab::audit::Options options = {});
/// Applies the set of fixes, and expects a clean audit.
void check_fixes_close_all(const std::string& tables, const lab::audit::Findings& findings);

const lab::audit::ItemVerdict& verdict_on(const lab::audit::Findings& findings, const std::string& item);

}  // namespace ducat::test
