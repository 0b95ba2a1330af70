// Who owns a database.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace ducat::system {

/// Changes when a file is written.
struct FileStamp {
  std::int64_t bytes = 0;
  std::uint64_t version = 0;

  bool operator==(const FileStamp&) const = default;
};

/// The sole right to write a database. The system takes it back when the process ends, and a child process
/// has no share in it.
class Ownership {
 public:
  explicit Ownership(const std::string& resolved_path);
  ~Ownership();

  static bool is_taken(const std::string& resolved_path);

  /// Notes which files the database, its WAL and the WAL's index are, once SQLite has them open.
  void note_files();
  /// The first of them that has since been deleted, moved or replaced. Moving their whole folder is harmless.
  std::optional<std::string> lost_file() const;
  bool has_lost_only_index() const noexcept;
  /// Of the main file. None while that is lost.
  std::optional<FileStamp> stamp() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ducat::system
