#include "store/owner/sql.hpp"

#include <sqlite3.h>

#include <memory>
#include <stdexcept>

namespace ducat::test {

std::string sql(const std::string& path, const std::string& statements) {
  sqlite3* db = nullptr;
  sqlite3_open(path.c_str(), &db);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> closer(db, sqlite3_close);
  const auto add_row = [](void* out, int columns, char** values, char** /*names*/) {
    std::string& text = *static_cast<std::string*>(out);
    if (!text.empty()) text += "; ";
    for (int i = 0; i < columns; ++i)
      text.append(i > 0 ? "|" : "").append(values[i] != nullptr ? values[i] : "");
    return 0;
  };
  std::string rows;
  if (sqlite3_exec(db, statements.c_str(), add_row, &rows, nullptr) != SQLITE_OK) {
    throw std::runtime_error(sqlite3_errmsg(db) + (" in " + statements));
  }
  return rows;
}

std::int64_t sql_number(const std::string& path, const std::string& query) {
  return std::stoll(sql(path, query));
}

}  // namespace ducat::test
