// The files beside a database, and who owns it. The database itself is only ever opened by SQLite: closing
// any other descriptor of it would drop the process's locks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "store/forks.hpp"

namespace ducat::store {

/// Absolute and without links, so that all names of a file lead to one lock. The file need not exist.
std::string resolve_path(const std::string& path);

/// None if there is no such file.
std::optional<std::int64_t> size_of_file(const std::string& path);

/// Makes an empty file that is closed to "other" whatever the umask, unless there is one already. SQLite
/// gives the files beside a database its mode.
void create_private_file(const std::string& path);

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }
  void reset(int number = -1);

 private:
  int number_;
};

/// Changes when a file is written.
struct FileStamp {
  std::int64_t bytes = 0;
  std::int64_t written_s = 0;
  std::int64_t written_ns = 0;

  bool operator==(const FileStamp&) const = default;
};

/// The sole right to write a database. The system takes it back when the process ends, and a forked child has
/// no share in it.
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
  bool try_lock() const;
  std::optional<std::uint64_t> inode_of(const std::string& name) const;

  std::string name_;
  Descriptor folder_{-1};  ///< none if this user may not list it
  Descriptor file_{-1};
  OnFork inherited_;
  std::vector<std::pair<std::string, std::uint64_t>> inodes_;  ///< the main file first
};

}  // namespace ducat::store
