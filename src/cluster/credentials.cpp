#include "cluster/credentials.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include <boost/crc.hpp>

#include "model/base/text.hpp"

namespace ducat::cluster {
namespace {

constexpr std::size_t largest_credentials = 1 << 20;

bool is_fence(std::string_view line) { return line.starts_with("---") && line.ends_with("---"); }

/// The lines that stand alone between an opening and a closing line of dashes.
std::vector<std::string> fenced_lines(const std::string& contents) {
  std::vector<std::string> lines;
  std::istringstream in(contents);
  for (std::string line; std::getline(in, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) lines.push_back(line);
  }
  std::vector<std::string> fenced;
  for (std::size_t index = 0; index + 2 < lines.size(); ++index) {
    if (!is_fence(lines[index]) || !is_fence(lines[index + 2])) continue;
    fenced.push_back(lines[index + 1]);
    index += 2;
  }
  return fenced;
}

bool is_jwt(std::string_view text) { return std::count(text.begin(), text.end(), '.') == 2; }

/// In base 32: two bytes of prefix, 32 of key, and their CRC-16 with its low byte first.
bool is_user_seed(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
  if (text.size() != 58 || !text.starts_with("SU") ||
      text.find_first_not_of(digits) != std::string_view::npos)
    return false;
  std::vector<std::uint8_t> bytes;
  std::size_t bits = 0;
  int spare = 0;
  for (const char digit : text) {
    bits = bits << 5 | digits.find(digit);
    spare += 5;
    if (spare < 8) continue;
    spare -= 8;
    bytes.push_back(static_cast<std::uint8_t>(bits >> spare));
  }
  return boost::crc<16, 0x1021, 0, 0, false, false>(bytes.data(), 34) == (bytes[34] | bytes[35] << 8);
}

}  // namespace

Result<void> check_credentials(const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) return model::failure(Code::bad_argument, file, ": cluster.credentials_file cannot be read");
  std::string contents(largest_credentials, '\0');
  contents.resize(static_cast<std::size_t>(in.read(contents.data(), std::ssize(contents)).gcount()));
  const std::vector<std::string> parts = fenced_lines(contents);
  if (parts.size() >= 2 && is_jwt(parts[0]) && is_user_seed(parts[1])) return {};
  return model::failure(Code::bad_argument, file,
                        ": cluster.credentials_file must be a NATS .creds file, with a user's JWT and seed");
}

}  // namespace ducat::cluster
