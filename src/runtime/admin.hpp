// How the command steers a database, whether or not a server has it open.
#pragma once

#include <string>

#include "model/spec/command.hpp"

namespace ducat::runtime {

struct AdminReply {
  Receipt receipt;      ///< durable by the time it is returned
  ConfigChange change;  ///< for a config
  bool live = false;    ///< a running server did it
};

/// Carries out a command through the database's one writer: its running owner, or else this process, which
/// leaves the clock and who is online as they were. `dry_run` is for a config. The journal's `who` is the
/// calling user's account, followed by the command's own `who` if it has one.
Result<AdminReply> administer(const std::string& database, const model::Command& command,
                              bool dry_run = false);

/// The same for Economy::import_players. The receipt's total is how many players changed, and its event the
/// last of theirs.
Result<AdminReply> import_players(const std::string& database, const std::vector<ImportedPlayer>& players,
                                  const Reason& reason);

struct OwnerReport {
  bool running = false;   ///< a process owns the database
  bool answered = false;  ///< it has an admin channel that this user may use; only then is the rest filled in
  Status status;
  std::string metrics;
  bool hangs = false;  ///< its channel took the question, and gave no answer in time
};

OwnerReport ask_owner(const std::string& database);

}  // namespace ducat::runtime
