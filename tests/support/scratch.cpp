#include "support/scratch.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace ducat::test {

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "ducat-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot create " + folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::path(std::string_view name) const { return folder_ + "/" + std::string(name); }

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  std::ofstream file(path(name), std::ios::binary);
  if (!(file << contents).flush()) throw std::runtime_error("cannot write " + path(name));
  return path(name);
}

std::string Scratch::read(std::string_view name) const {
  const std::ifstream file(path(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path(name));
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

}  // namespace ducat::test
