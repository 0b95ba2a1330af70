// What every system says when it turns an owner away.
#pragma once

#include "system/failure.hpp"

namespace ducat::system {

[[noreturn]] inline void fail_in_use() {
  fail(Code::database_in_use, "the database is in use: another economy has it open");
}

/// Locks and the WAL go by name, so an owner under another one would go unnoticed.
[[noreturn]] inline void fail_hard_link() {
  fail(Code::database_in_use,
       "the database has another name, a hard link, by which it may be in use: remove that");
}

}  // namespace ducat::system
