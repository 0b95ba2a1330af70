#include <sstream>

#include "generate/generate.hpp"

namespace ducat::model::test {
namespace {

using Choices = std::initializer_list<const char*>;

class EconomyWriter {
 public:
  EconomyWriter(std::uint64_t shape, std::uint64_t numbers, const Flavor& flavor)
      : shape_(shape), dice_(~numbers), flavor_(flavor), has_markets_(shape_.percent(45)) {}

  std::string write() {
    settings();
    items();
    segments();
    if (has_markets_) map();
    for (std::int64_t i = 1 + shape_.below(6); i > 0; --i) rule(i);
    return out_.str();
  }

 private:
  void key(const char* name, Choices values) { out_ << name << " = " << dice_.pick(values) << '\n'; }
  void number(const char* name, Choices usual, Choices extreme) {
    key(name, flavor_.extreme && dice_.percent(50) ? extreme : usual);
  }
  bool maybe(int chance, const char* name, Choices values) {
    const bool given = dice_.percent(chance);
    if (given) key(name, values);
    return given;
  }
  std::string shaped(const char* name, Choices values) {
    std::string value = shape_.pick(values);
    out_ << name << " = '" << value << "'\n";
    return value;
  }
  void factor(const char* name) {
    number(name, {"1.01", "1.002", "1.05", "0.99", "0.96", "1.2", "1"},
           {"1e300", "1e-300", "1e9", "1e-9", "1.0000000000000002"});
  }
  void period(int chance, const char* name) {
    if (dice_.percent(chance)) number(name, {"'6h'", "'1d'", "'90m'", "'2.5d'"}, {"'1s'", "'36500d'"});
  }

  void settings() {
    out_ << "[economy]\n";
    key("start", {"2026-01-05T00:00:00Z", "2026-01-05T07:13:20Z"});
    maybe(30, "period_anchor", {"2026-01-05T04:00:00+01:00", "2031-03-01T00:20:00Z"});
    maybe(50, "sell_ratio", {"0.25", "0.6", "0.9", "1"});
    maybe(25, "min_ratio", {"0.1", "0.8"});
    maybe(25, "max_ratio", {"1.5", "20"});
    maybe(40, "flat_slippage", {"0", "0.02", "0.5", "inf"});
    maybe(30, "modifier_range", {"[0.75, 1.25]", "[0.1, 10]"});
    maybe(15, "max_total", {"100000", "2147483647"});
    switch (flavor_.guard) {
      case Flavor::Guard::unstated: break;
      case Flavor::Guard::by_market: key("resale_scope", {"'market'"}); break;
      case Flavor::Guard::par: key("par_ratio", {"0.6", "0.75", "1"}); [[fallthrough]];
      case Flavor::Guard::off: key("resale_window", {"'0s'"}); break;
      case Flavor::Guard::mixed:
        maybe(55, "resale_window", {"'0s'", "'0s'", "'10m'", "'1d'"});
        maybe(30, "resale_scope", {"'market'", "'market'", "'world'"});
        maybe(15, "par_ratio", {"0.6", "0.75"});
    }
  }

  void item(const char* name, const char* keys) {
    out_ << "\n[items." << name << "]\n" << keys;
    number("price", {"1000", "250", "37.5", "99999", "3", "0.4"}, {"0", "1e-300", "9e15", "1e15"});
    maybe(15, "sell_price", {"20", "700", "0", "false"});
    if (maybe(15, "min_price", {"0.3", "30", "900"})) key("max_price", {"900", "1500", "200000"});
    if (maybe(10, "min_sell_price", {"1", "100"})) key("max_sell_price", {"100", "600"});
    if (flavor_.guard != Flavor::Guard::mixed) return;
    maybe(5, "for_sale", {"false"});
    maybe(10, "resale_window", {"'0s'", "'3h'", "'forever'"});
    maybe(5, "par_ratio", {"0.5", "0.9"});
  }

  void items() {
    item("herb", "family = 'potions'\ntags = ['raw']\n");
    item("elixir", "family = 'potions'\nid = 501\n");
    item("sword", "family = 'arms'\ntags = ['metal', 'rare']\n");
    item("rope", "");
    if (flavor_.guard != Flavor::Guard::mixed) return;
    if (shape_.percent(50)) item("gem", "currency = 'tokens'\ntags = ['rare']\n");
    if (shape_.percent(50)) out_ << "\n[items.pelt]\nsell_price = 40\nfamily = 'arms'\n";
    if (shape_.percent(30)) out_ << "\n[items.water]\nprice = 0\n";
  }

  void segments() {
    out_ << "\n[segments.new]\n";
    key("below", {"{ hours_played = 12 }", "{ hours_played = 1.5, level = 30 }", "{ missions.mine = 1 }"});
    out_ << "\n[segments.rich]\n";
    key("at_least", {"{ gold = 500 }", "{ level = 10, hours_played = 3 }", "{ missions.mine = 2 }"});
    maybe(20, "active_within", {"'2d'"});
    out_ << "\n[segments.active]\n";
    if (!maybe(70, "active_within", {"'5h'", "'1d'", "'3d'"})) key("online", {"true", "true", "false"});
    out_ << "\n[segments.crowd]\nreported = true\n";
  }

  void selector(int chance) {
    maybe(chance, "items", {"['herb']", "['elixir', 'rope']", "['sword', 'herb']"});
    maybe(chance, "families", {"['potions']", "['potions', 'arms']"});
    maybe(chance, "tags", {"['raw']", "['rare', 'raw']"});
    maybe(chance, "except", {"['herb']", "['rope']"});
  }

  void map() {
    for (const char* market : {"port", "keep", "mine"}) {
      out_ << "\n[markets." << market << "]\n";
      selector(5);
      maybe(25, "influence_per_coin", {"0.25", "0.0078125"});
    }
    out_ << "\n[places.ford]\n";
    for (const char* ends :
         {"'port'\nto = 'keep'", "'keep'\nto = 'ford'", "'ford'\nto = 'mine'", "'mine'\nto = 'port'"}) {
      if (dice_.percent(25)) continue;
      out_ << "\n[[routes]]\nfrom = " << ends << '\n';
      key("cost", {"0", "1", "2.5", "40"});
      maybe(25, "one_way", {"true"});
    }
  }

  void bounds() {
    if (dice_.percent(60)) number("min", {"0.25", "0.9", "1"}, {"1e-300"});
    if (dice_.percent(70)) number("max", {"4", "1.3", "50", "1"}, {"1e300"});
  }

  void response(Choices pivots, Choices pers) {
    const std::int64_t shape = dice_.below(4);
    if (shape == 0) factor("factor");
    if (shape == 1) number("slope", {"0.05", "-0.02", "0.5", "-0.4"}, {"1e15", "-1e15"});
    if (shape == 2) number("elasticity", {"0.5", "-0.7", "1"}, {"1000", "-1000"});
    if (shape == 3) number("add", {"1", "-2.5", "40"}, {"1e15", "-1e15"});
    if (shape == 2 || dice_.percent(40)) number("pivot", pivots, {"1e-300", "1e15"});
    if (shape != 2 && dice_.percent(50)) number("per", pers, {"1e-300", "1e15"});
    if (shape != 3) bounds();
  }

  /// Returns whether each market has counters of its own.
  bool counter(bool is_ladder) {
    shaped("scope", {"item", "item", "family", "all"});
    if (!is_ladder && shape_.percent(30)) out_ << "per_player = true\n";
    const bool global = has_markets_ && shape_.percent(30);
    if (global) out_ << "global = true\n";
    return has_markets_ && !global;
  }

  void demand() {
    if (counter(false) && maybe(60, "spill", {"0.5", "1", "0.1"})) maybe(70, "spill_half_cost", {"1", "5"});
    factor("per_buy");
    if (dice_.percent(80)) factor("per_sell");
    period(60, "half_life");
    if (dice_.percent(25)) number("per_value", {"1000", "20000"}, {"1e-300", "1e15"});
    bounds();
  }

  void quota() {
    counter(false);
    factor("factor");
    number("quota", {"10", "2.5", "40", "0"}, {"1e15", "1e-300"});
    period(60, "period");
    maybe(80, "mode", {"'carry'", "'reset'", "'smooth'", "'smooth'"});
    maybe(25, "counts", {"'buy'", "'sell'"});
    if (maybe(50, "per_players", {"1", "3", "20"})) maybe(80, "segment", {"'active'", "'new'", "'crowd'"});
    maybe(25, "relative", {"true"});
    if (dice_.percent(20)) number("per_value", {"1000", "20000"}, {"1e-300", "1e15"});
    bounds();
  }

  void stock() {
    counter(false);
    number("target", {"20", "100", "300"}, {"1", "1000000000000000"});
    maybe(40, "initial", {"0", "50", "300"});
    maybe(70, "restock", {"1", "15", "1000"});
    if (!flavor_.extreme) maybe(40, "capacity", {"300", "400"});
    period(60, "period");
    if (dice_.percent(80)) response({"10", "150"}, {"10", "50"});
  }

  void ladder() {
    counter(true);
    key("curve", {"'linear'", "'triangular'", "'square'", "'fibonacci'"});
    maybe(30, "total", {"true"});
    period(60, "period");
    bounds();
  }

  void exponential_ladder() {
    counter(true);
    key("curve", {"'exponential'"});
    if (dice_.percent(70)) number("factor", {"1.03", "1.5", "3"}, {"1e300", "1.0000000000000002"});
    maybe(30, "total", {"true"});
    period(60, "period");
    bounds();
  }

  void mission() {
    key("mission", {"'mine'", "'raid'"});
    if (maybe(60, "measure", {"'difference'", "'ratio'", "'percent'"})) {
      maybe(50, "among", {"'active'", "'new'"});
    } else {
      period(50, "half_life");
    }
    response({"1", "3"}, {"2", "25"});
  }

  void population() {
    if (maybe(50, "measure", {"'count'", "'share'", "'ratio'"})) {
      maybe(85, "segment", {"'new'", "'rich'", "'active'", "'crowd'"});
    } else {
      key("measure", {"'sum'", "'mean'"});
      key("stat", {"'gold'", "'level'", "'hours_played'", "'missions.mine'"});
      maybe(30, "per_stat", {"'hours_played'", "'level'"});
      maybe(50, "segment", {"'new'", "'rich'", "'active'"});
    }
    maybe(40, "among", {"'active'", "'rich'"});
    if (dice_.percent(30)) key("growth", {"'6h'", "'1d'"});
    response({"0.5", "100"}, {"2", "500"});
  }

  void own_keys(const std::string& type) {
    if (type == "demand") return demand();
    if (type == "quota") return quota();
    if (type == "stock") return stock();
    if (type == "ladder") return dice_.percent(25) ? exponential_ladder() : ladder();
    if (type == "mission") return mission();
    if (type == "population") return population();
    if (type == "limit") {
      counter(false);
      key("units", {"0", "30", "200", "1000"});
      period(70, "period");
    } else if (type == "player") {
      key("stat", {"'gold'", "'level'", "'owns.{item}'", "'hours_played'", "'missions.raid'"});
      maybe(30, "per_stat", {"'hours_played'", "'level'"});
      response({"5", "100"}, {"10", "500"});
    } else if (type == "standing") {
      key("awards", {"[8, 4, 2]", "[5]", "[9, 7, 5, 3, 1]"});
      maybe(50, "order", {"'top_down'", "'bottom_up'"});
      maybe(70, "ties", {"'first_in'", "'last_in'", "'friendly'"});
      response({"1", "4"}, {"2", "10"});
    } else {
      factor("factor");
      period(type == "fixed" ? 0 : 60, "period");
      if (type == "random") maybe(50, "seed", {"1", "99"});
      if (type == "random") shaped("scope", {"item", "family", "all"});
      bounds();
    }
  }

  void rule(std::int64_t index) {
    out_ << "\n[rules.rule" << index << "]\n";
    const std::string type =
        shaped("type", {"demand", "demand", "demand", "quota", "quota", "quota", "stock", "stock", "ladder",
                        "limit", "fixed", "time", flavor_.random_rules ? "random" : "time", "mission",
                        "population", "population", "player", "standing"});
    selector(15);
    maybe(40, "side", {"'buy'", "'sell'", "'both'", "'both'"});
    maybe(12, "for_segment", {"'new'", "'rich'", "'active'"});
    if (has_markets_) maybe(25, "markets", {"['port']", "['port', 'mine']", "['keep', 'mine']"});
    const bool from = maybe(15, "from", {"2026-01-04T00:00:00Z", "2026-01-05T18:00:00Z"});
    const bool until = maybe(from ? 70 : 5, "until", {"2026-01-06T00:00:00Z", "2026-01-06T12:00:00Z"});
    if (from && until) maybe(70, "every", {"'3d'", "'1w'"});
    own_keys(type);
  }

  Dice shape_;
  Dice dice_;
  Flavor flavor_;
  bool has_markets_;
  std::ostringstream out_;
};

}  // namespace

std::string random_economy(std::uint64_t shape, std::uint64_t numbers, const Flavor& flavor) {
  return EconomyWriter(shape, numbers, flavor).write();
}

}  // namespace ducat::model::test
