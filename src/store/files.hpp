// The files beside a database, and who owns it. The database itself is only ever opened by SQLite: closing
// any other descriptor of it would drop the process's locks.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace ducat::store {

/// Absolute and without links, so that all names of a file lead to one lock. The file need not exist.
std::string resolve_path(const std::string& path);

/// None if there is no such file.
std::optional<std::int64_t> size_of_file(const std::string& path);

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

 private:
  int number_;
};

/// The sole right to write a database. The system takes it back when the process ends.
class Ownership {
 public:
  explicit Ownership(const std::string& resolved_path);
  ~Ownership();

  static bool is_taken(const std::string& resolved_path);

  /// Notes which files the database and its WAL are, once SQLite has them open.
  void note_files();
  /// The name of one that has since been deleted, moved or replaced. Moving their whole folder is harmless.
  std::optional<std::string> lost_file() const;

 private:
  std::optional<std::uint64_t> inode_of(const std::string& name) const;

  std::string name_;
  Descriptor folder_;  ///< none if this user may not list it
  Descriptor file_;
  std::map<std::string, std::uint64_t> inodes_;
};

}  // namespace ducat::store
