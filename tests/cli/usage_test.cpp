#include <doctest/doctest.h>

#include "cli/process/process.hpp"

using namespace ducat::test;

TEST_CASE("wrong usage exits with 2, and is JSON when asked") {
  const Outcome unknown = run_ducat({"frobnicate"});
  CHECK(unknown.exit_code == 2);
  CHECK(contains(unknown.err, "frobnicate"));

  const Outcome option = run_ducat({"init", "--no-such-option", "--json"});
  CHECK(option.exit_code == 2);
  CHECK(option.out.starts_with(R"({"ok":false,"error":"usage","message":")"));
  CHECK(contains(option.err, "ducat init --help"));
}
