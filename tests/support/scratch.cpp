#include "support/scratch.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace ducat::test {

namespace {

std::filesystem::path place_of(const std::string& path) { return std::u8string(path.begin(), path.end()); }

}  // namespace

Scratch::Scratch() {
  const std::u8string parent = (std::filesystem::temp_directory_path() / "ducat-test-").u8string();
  std::random_device device;
  do {
    folder_ = std::string(parent.begin(), parent.end()) + std::to_string(device());
  } while (!std::filesystem::create_directory(place_of(folder_)));
  std::filesystem::permissions(place_of(folder_), std::filesystem::perms::owner_all);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(place_of(folder_), ignored);
}

std::string Scratch::path(std::string_view name) const { return folder_ + "/" + std::string(name); }

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  std::ofstream file(place_of(path(name)), std::ios::binary);
  if (!(file << contents).flush()) throw std::runtime_error("cannot write " + path(name));
  return path(name);
}

std::string Scratch::read(std::string_view name) const {
  const std::ifstream file(place_of(path(name)), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path(name));
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

}  // namespace ducat::test
