#include <doctest/doctest.h>

#include <ctime>
#include <random>

#include "format/time_text.hpp"

namespace ducat::format {

TEST_CASE("instants are read in every usual spelling") {
  constexpr model::Time monday = 1'767'571'200'000;  // date -ud 2026-01-05 +%s
  for (const char* text : {"2026-01-05", "2026-01-05T00:00:00Z", "2026-01-05t00:00:00z", "2026-01-05 00:00",
                           "2026-01-05T01:30:00+01:30", "2026-01-04T19:00:00-0500", "2026-01-05 02:00:00+02",
                           "2026-01-05T00:00:00.000999999Z", "2026-01-04T23:59:60Z"}) {
    CHECK_MESSAGE(parse_instant(text) == monday, std::string(text));
  }
  CHECK(parse_instant("2026-01-05T00:00:00.5Z") == monday + 500);
  for (const char* text :
       {"", "2026-02-29", "2026-1-5", "01/05/2026", "2026-01-05T24:00:00Z", "0000-01-01", "2026-01-05T",
        "2026-01-05T00:00:00.Z", "2026-01-05T00:00:00Zx", "9999-12-31T23:59:59-01:00", "2026-00-10"}) {
    CHECK_MESSAGE(!parse_instant(text), std::string(text));
  }
}

TEST_CASE("instants are written as the C library has them, and read back") {
  std::mt19937_64 random(1);
  std::uniform_int_distribution<model::Time> years_1000_on(-30'610'224'000'000, model::limits::latest);
  for (int i = 0; i < 2000; ++i) {
    const model::Time time = years_1000_on(random);
    const std::time_t seconds = model::floor_divide(time, 1000);
    std::string expected(32, ' ');
    expected.resize(std::strftime(expected.data(), expected.size(), "%FT%TZ", std::gmtime(&seconds)));
    CHECK(write_instant(seconds * 1000) == expected);
    CHECK(parse_instant(write_instant(time)) == time);
  }
  CHECK(write_instant(model::limits::earliest) == "0001-01-01T00:00:00Z");
}

TEST_CASE("durations") {
  CHECK(parse_duration("1.5d") == 129'600'000);
  CHECK(parse_duration("250ms") == 250);
  CHECK(parse_duration("2w") == 1'209'600'000);
  CHECK(parse_duration("0s") == 0);
  for (const char* text : {"", "5", "d", "-1d", "1e3s", "1h30m", "1M", "0.1ms", "36501d", "1..5d", "infd"}) {
    CHECK_MESSAGE(!parse_duration(text), std::string(text));
  }
  CHECK(write_duration(5'400'000) == "90m");
  CHECK(write_duration(1'209'600'000) == "2w");
  CHECK(write_duration(1001) == "1001ms");
}

}  // namespace ducat::format
