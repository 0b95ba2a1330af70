// An SQLite VFS over real files that fails, stalls and loses power when it is told to.
#pragma once

#include <sqlite3.h>

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <random>
#include <string>
#include <vector>

namespace ducat::test {

/// The contents of each file, by its name without the folder.
using Files = std::map<std::string, std::string>;

/// One exists at a time, and it must outlive its connections. Any thread may call it.
class Disk {
 public:
  static constexpr const char* vfs_name = "faulty";

  enum class Call : std::uint8_t { write, sync };
  /// Returns the error to give in place of the call, or SQLITE_OK. It runs under the disk's lock.
  using Fault = std::function<int(Call)>;

  Disk();
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  ~Disk();

  void set_fault(Fault fault);
  /// While stalled, writes and syncs do not return.
  void set_stalled(bool stalled);
  bool is_holding_a_call();
  /// What a power cut would leave now. Each unsynced sector has reached the disk with this chance.
  Files after_power_cut(double chance, std::mt19937& random);

 private:
  struct Change {
    std::size_t offset = 0;
    std::string bytes;  ///< empty: the file is cut at `offset`

    void apply_to(std::string& contents) const;
  };
  struct Platter {
    std::string synced;
    std::vector<Change> cached;
  };
  struct Hooks;

  int carry_out(Call call, const std::string& file, const Change& change, const std::function<int()>& really);

  sqlite3_vfs* system_;
  sqlite3_vfs vfs_;
  std::recursive_mutex mutex_;
  std::condition_variable_any unstalled_;
  Fault fault_;
  bool stalled_ = false;
  int held_calls_ = 0;
  std::map<std::string, Platter> platters_;
};

}  // namespace ducat::test
