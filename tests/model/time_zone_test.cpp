// Periods on a wall clock. The expected instants are those of the zones' published rules.
#include "format/economy_file.hpp"
#include "format/time_text.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

using Instants = std::vector<std::string>;

/// The first ends of a limit's period after `from`.
Instants period_ends(const std::string& settings, const std::string& period, const std::string& from,
                     std::size_t count) {
  Shop shop(plain("[rules.r]\ntype = 'limit'\nunits = 1\nperiod = '" + period +
                      "'\n[vendors.v]\nlistings = [{ item = 'rope' }]",
                  settings));
  shop.engine.advance(*format::parse_instant(from));
  Instants ends;
  while (ends.size() < count) {
    shop.given({buy("ann", "rope")});
    const Time end = to_time(*shop.wares("v").at("rope").buy.more_at);
    shop.engine.advance(end - 1);
    REQUIRE(shop.price("rope") == Code::limit_reached);
    shop.engine.advance(end);
    ends.push_back(format::write_instant(end));
  }
  return ends;
}

const std::string berlin = "timezone = 'Europe/Berlin'\n";

}  // namespace

TEST_CASE("days and weeks follow the wall clock, and hours do not") {
  CHECK(period_ends(berlin, "1d", "2026-03-28", 3) ==
        Instants{"2026-03-28T23:00:00Z", "2026-03-29T22:00:00Z", "2026-03-30T22:00:00Z"});
  CHECK(period_ends(berlin, "24h", "2026-03-29", 1) == Instants{"2026-03-29T23:00:00Z"});
  CHECK(period_ends(berlin, "1w", "2026-10-14", 2) ==
        Instants{"2026-10-18T22:00:00Z", "2026-10-25T23:00:00Z"});
  CHECK(period_ends(berlin, "1d", "2150-07-01", 1) == Instants{"2150-07-01T22:00:00Z"});
  CHECK(period_ends("timezone = 'Asia/Kolkata'\n", "1d", "2026-07-01", 1) ==
        Instants{"2026-07-01T18:30:00Z"});
}

TEST_CASE("a time of day that is skipped or comes twice ends one period") {
  const std::string settings = berlin + "period_anchor = 2026-01-05T02:30:00\n";
  CHECK(period_ends(settings, "1d", "2026-03-28T12:00Z", 2) ==
        Instants{"2026-03-29T01:30:00Z", "2026-03-30T00:30:00Z"});
  CHECK(period_ends(settings, "1d", "2026-10-24T12:00Z", 2) ==
        Instants{"2026-10-25T00:30:00Z", "2026-10-26T01:30:00Z"});
}

TEST_CASE("months start on the 1st, at the anchor's time of day") {
  CHECK(period_ends("", "1mo", "2028-01-31", 2) == Instants{"2028-02-01T00:00:00Z", "2028-03-01T00:00:00Z"});
  CHECK(period_ends(berlin + "period_anchor = 2026-02-17T04:00:00\n", "3mo", "2026-01-10", 2) ==
        Instants{"2026-02-01T03:00:00Z", "2026-05-01T02:00:00Z"});
}

TEST_CASE("a repeated sale keeps its hours on the wall clock") {
  Shop shop(
      plain("[rules.r]\ntype = 'fixed'\nfactor = 0.5\nfrom = 2026-01-31T18:00:00\nuntil = "
            "2026-01-31T20:00:00\nevery = '1mo'",
            berlin));
  for (const auto& [at, price] : {std::pair("2026-02-28T16:59Z", 500),
                                  {"2026-02-28T17:00Z", 250},
                                  {"2026-03-31T16:00Z", 250},
                                  {"2026-03-31T18:00Z", 500}}) {
    shop.engine.advance(*format::parse_instant(at));
    CHECK(shop.price("rope") == price);
  }
}

TEST_CASE("the offsets that came with an economy hold, whatever this machine's zone files say") {
  ConfigSource source =
      config_from(plain("", "timezone = 'Europe/Berlin'\nperiod_anchor = 2026-01-05"))->source;
  CHECK(source.zone.find("1774746000 7200") != std::string::npos);  // 2026-03-29T01:00:00Z
  source.zone = "0 18000";
  CHECK(format::parse_economy(source).config->settings.period_anchor == monday - 5 * hour);
}

TEST_CASE("a monthly day that a month lacks falls on its last") {
  Shop shop = with_rule("type='fixed', factor=2, from=2026-01-30, until=2026-01-31, every='1mo'");
  for (const auto& [when, price] : {std::pair("2026-02-27T23:00:00Z", 500),
                                    {"2026-02-28T12:00:00Z", 1000},
                                    {"2026-03-01T00:00:00Z", 500}}) {
    shop.engine.advance(*format::parse_instant(when));
    CHECK(shop.price("rope") == price);
  }
}

TEST_CASE("a time that the clocks skip cannot be one that repeats") {
  const auto loads = [](const std::string& keys, const std::string& settings = "") {
    return format::parse_economy(
               {"e.toml", plain("r = { type='fixed', factor=2, until=2026-03-29T05:00:00, " + keys + "}",
                                berlin + settings)})
               .config != nullptr;
  };
  CHECK(loads("from=2026-03-29T02:30:00"));
  CHECK(loads("from=2026-03-29T02:30:00Z, every='1d'"));
  CHECK(!loads("from=2026-03-29T02:30:00, every='1d'"));
  CHECK(!loads("from=2026-03-29T01:30:00", "period_anchor = 2026-03-29T02:30:00"));
}

}  // namespace ducat::model::test
