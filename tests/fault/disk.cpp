#include "fault/disk.hpp"

#include <filesystem>

namespace ducat::test {

/// A file stays the system VFS's own, and only its table of methods is swapped for one that follows it.
struct Disk::Hooks {
  sqlite3_io_methods methods;
  const sqlite3_io_methods* real;
  Disk* disk;
  const char* path;

  static Hooks& of(sqlite3_file* file) {
    return *reinterpret_cast<Hooks*>(const_cast<sqlite3_io_methods*>(file->pMethods));
  }
  static std::string name_in(const char* path) { return std::filesystem::path(path).filename(); }

  static int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
    const Hooks& hooks = of(file);
    const Change change{static_cast<std::size_t>(offset),
                        {static_cast<const char*>(data), static_cast<std::size_t>(size)}};
    return hooks.disk->carry_out(Call::write, name_in(hooks.path), change,
                                 [&] { return hooks.real->xWrite(file, data, size, offset); });
  }

  static int truncate(sqlite3_file* file, sqlite3_int64 size) {
    const Hooks& hooks = of(file);
    return hooks.disk->carry_out(Call::write, name_in(hooks.path), {static_cast<std::size_t>(size)},
                                 [&] { return hooks.real->xTruncate(file, size); });
  }

  /// The platters say what is safe, so the real disk need not be waited for.
  static int sync(sqlite3_file* file, int /*flags*/) {
    return of(file).disk->carry_out(Call::sync, name_in(of(file).path), {}, {});
  }

  static int open(sqlite3_vfs* vfs, const char* path, sqlite3_file* file, int flags, int* out_flags) {
    auto* const disk = static_cast<Disk*>(vfs->pAppData);
    const int status = disk->system_->xOpen(disk->system_, path, file, flags, out_flags);
    if (status != SQLITE_OK || path == nullptr) return status;
    void* const room = reinterpret_cast<char*>(file) + disk->system_->szOsFile;
    auto* const hooks = new (room) Hooks{*file->pMethods, file->pMethods, disk, path};
    hooks->methods.xWrite = write;
    hooks->methods.xTruncate = truncate;
    hooks->methods.xSync = sync;
    file->pMethods = &hooks->methods;
    return SQLITE_OK;
  }

  static int remove(sqlite3_vfs* vfs, const char* path, int /*sync_folder*/) {
    auto* const disk = static_cast<Disk*>(vfs->pAppData);
    const std::lock_guard lock(disk->mutex_);
    disk->platters_.erase(name_in(path));
    return disk->system_->xDelete(disk->system_, path, 0);
  }
};

Disk::Disk() : system_(sqlite3_vfs_find(nullptr)), vfs_(*system_) {
  vfs_.zName = vfs_name;
  vfs_.pAppData = this;
  vfs_.szOsFile += static_cast<int>(sizeof(Hooks));
  vfs_.xOpen = Hooks::open;
  vfs_.xDelete = Hooks::remove;
  sqlite3_vfs_register(&vfs_, 0);
}

Disk::~Disk() { sqlite3_vfs_unregister(&vfs_); }

void Disk::set_fault(Fault fault) {
  const std::lock_guard lock(mutex_);
  fault_ = std::move(fault);
}

void Disk::set_stalled(bool stalled) {
  const std::lock_guard lock(mutex_);
  stalled_ = stalled;
  unstalled_.notify_all();
}

bool Disk::is_holding_a_call() {
  const std::lock_guard lock(mutex_);
  return held_calls_ > 0;
}

Files Disk::after_power_cut(double chance, std::mt19937& random) {
  const std::lock_guard lock(mutex_);
  Files files;
  for (const auto& [name, platter] : platters_) {
    std::string& contents = files[name] = platter.synced;
    for (const Change& change : platter.cached) {
      if (std::bernoulli_distribution(chance)(random)) change.apply_to(contents);
    }
  }
  return files;
}

void Disk::Change::apply_to(std::string& contents) const {
  if (bytes.empty() || contents.size() < offset) contents.resize(offset);
  contents.replace(offset, bytes.size(), bytes);
}

int Disk::carry_out(Call call, const std::string& file, const Change& change,
                    const std::function<int()>& really) {
  constexpr std::size_t sector_bytes = 4096;
  std::unique_lock lock(mutex_);
  ++held_calls_;
  unstalled_.wait(lock, [this] { return !stalled_; });
  --held_calls_;
  if (const int error = fault_ ? fault_(call) : SQLITE_OK; error != SQLITE_OK) return error;
  Platter& platter = platters_[file];
  if (call == Call::sync) {
    for (const Change& cached : platter.cached) cached.apply_to(platter.synced);
    platter.cached.clear();
    return SQLITE_OK;
  }
  std::size_t done = 0;
  do {
    const std::size_t length = sector_bytes - (change.offset + done) % sector_bytes;
    platter.cached.push_back({change.offset + done, change.bytes.substr(done, length)});
    done += length;
  } while (done < change.bytes.size());
  return really();
}

}  // namespace ducat::test
