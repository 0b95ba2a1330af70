// A database as an analyst sees it: through SQLite alone.
#pragma once

#include <cstdint>
#include <string>

namespace ducat::test {

/// Runs any statements. Columns are joined by '|' and rows by "; ", and NULL is empty. Throws on an error.
std::string sql(const std::string& path, const std::string& statements);
std::int64_t sql_number(const std::string& path, const std::string& query);

}  // namespace ducat::test
