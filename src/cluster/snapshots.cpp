#include "cluster/snapshots.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>

#include <boost/crc.hpp>

#include "model/base/bytes.hpp"
#include "model/base/text.hpp"
#include "store/reader.hpp"
#include "system/files.hpp"
#include "system/linux/descriptor.hpp"

namespace ducat::cluster {
namespace {

constexpr const char* manifest_key = "latest";
constexpr std::size_t chunk_size = 256 << 10;

std::string chunk_key(const Manifest& manifest, std::int64_t index) {
  return model::text(manifest.id, '.', index);
}

Error file_failure(const std::string& path) {
  return model::failure(Code::io_error, path, ": ", std::generic_category().message(errno));
}

// The main file goes first: without it a node starts afresh, but without its WAL it would be damaged.
void remove_database(const std::string& path) {
  for (const char* suffix : {"", "-wal", "-shm"}) unlink((path + suffix).c_str());
}

}  // namespace

ScratchDatabase::ScratchDatabase(const std::string& beside) : path_(beside + "-snapshot") {
  remove_database(path_);
}

ScratchDatabase::~ScratchDatabase() {
  remove_database(path_);
  unlink((path_ + "-lock").c_str());
}

Result<void> ScratchDatabase::replace(const std::string& database) {
  if (const system::Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
      !file || fsync(file.number()) != 0)
    return file_failure(path_);
  std::error_code missing;
  const std::filesystem::file_status old = std::filesystem::status(database, missing);
  if (!missing) std::filesystem::permissions(path_, old.permissions(), missing);
  remove_database(database);
  if (std::rename(path_.c_str(), database.c_str()) != 0) return file_failure(database);
  return {};
}

std::uint64_t random_number() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

Result<std::optional<Roster>> roster_of(const std::string& database) {
  Result<store::Reader> reader = store::Reader::open(database);
  if (!reader) return reader.error();
  const Result<store::ClusterRows> rows = reader->cluster_rows();
  if (!rows) return rows.error();
  if (rows->empty()) return std::optional<Roster>();
  const Result<Roster> roster = read_roster(*rows);
  if (!roster) return model::failure(roster.code(), database, ": ", roster.error().message());
  return std::optional(*roster);
}

Result<Manifest> latest_snapshot(Streams& streams) {
  const Result<Streams::Shelved> shelved = streams.fetch(manifest_key);
  if (!shelved) return shelved.error();
  Manifest manifest{.shelved = shelved->position};
  if (manifest.shelved == 0) return manifest;
  model::ByteReader in(shelved->bytes);
  if (const auto theirs = in.next<std::uint32_t>(); theirs != protocol) {
    return model::failure(Code::bad_database,
                          "the cluster runs an incompatible version of ducat: its protocol is ", theirs,
                          ", and ducat ", version(), " has ", protocol);
  }
  in.get(manifest.lineage, manifest.position, manifest.log_bytes, manifest.id, manifest.chunks,
         manifest.bytes, manifest.checksum);
  if (!in.sound()) return Error(Code::bad_database, "the cluster's snapshot has a damaged manifest");
  return manifest;
}

Result<void> upload_snapshot(Streams& streams, const std::string& database, const Manifest& previous,
                             const std::function<bool()>& goes_on) {
  const auto roster = roster_of(database);
  if (!roster) return roster.error();
  const Roster& within = roster->value();
  if (previous.shelved != 0 && (within.lineage != previous.lineage || within.position <= previous.position))
    return Error(Code::unavailable, "the database does not continue the latest snapshot");
  Manifest manifest{within.lineage, within.position, within.bytes, random_number()};
  boost::crc_32_type crc;
  Position first_chunk = 0;
  std::ifstream file(database, std::ios::binary);
  std::string chunk(std::min(chunk_size, streams.largest_message()), '\0');
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    if (!goes_on()) return Error(Code::closed, "the economy is closing");
    const std::string_view bytes(chunk.data(), static_cast<std::size_t>(file.gcount()));
    const Result<Position> shelved = streams.shelve(chunk_key(manifest, manifest.chunks++), bytes);
    if (!shelved) return shelved.error();
    if (first_chunk == 0) first_chunk = *shelved;
    crc.process_bytes(bytes.data(), bytes.size());
    manifest.bytes += file.gcount();
  }
  if (!file.eof()) return file_failure(database);
  std::string bytes;
  model::ByteWriter(bytes).put(protocol, manifest.lineage, manifest.position, manifest.log_bytes, manifest.id,
                               manifest.chunks, manifest.bytes, crc.checksum());
  const Result<Position> shelved = streams.shelve(manifest_key, bytes, previous.shelved);
  if (!shelved) return shelved.error();
  return streams.trim_shelf(first_chunk);
}

Result<void> download_snapshot(Streams& streams, const Manifest& manifest, const std::string& path) {
  boost::crc_32_type crc;
  system::create_private_file(path);
  std::ofstream file(path, std::ios::binary);
  for (std::int64_t index = 0; index < manifest.chunks && file; ++index) {
    const Result<Streams::Shelved> chunk = streams.fetch(chunk_key(manifest, index));
    if (!chunk) return chunk.error();
    if (chunk->position == 0) return Error(Code::unavailable, "a part of the cluster's snapshot is gone");
    crc.process_bytes(chunk->bytes.data(), chunk->bytes.size());
    file << chunk->bytes;
  }
  if (!file.flush()) return file_failure(path);
  if (crc.checksum() != manifest.checksum)
    return Error(Code::bad_database, "the cluster's snapshot is damaged");
  return {};
}

}  // namespace ducat::cluster
