#include "script.hpp"

#include <atomic>
#include <csignal>
#include <map>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <ducat/ducat.hpp>

namespace ducat::test {
namespace {

/// 2026-01-05T00:00:00Z. Scripts count seconds from it.
constexpr Instant script_start{Duration(1'767'571'200'000)};

struct Call {
  explicit Call(const std::string& line) {
    std::istringstream stream(line);
    stream >> verb;
    for (std::string word; stream >> word;) {
      const std::size_t sign = word.find('=');
      if (sign == std::string::npos) {
        words.push_back(word);
      } else {
        terms[word.substr(0, sign)] = word.substr(sign + 1);
      }
    }
  }

  std::string term(const std::string& key) const { return terms.count(key) > 0 ? terms.at(key) : ""; }
  std::optional<double> number(const std::string& key) const {
    return terms.count(key) > 0 ? std::optional(std::stod(terms.at(key))) : std::nullopt;
  }
  Target target() const { return {term("item"), term("family"), term("market")}; }

  std::string verb;
  std::vector<std::string> words;
  std::map<std::string, std::string> terms;
};

template <class T>
T needed(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *result;
}

std::string refusal(Code code) { return std::string("!") + to_string(code); }
std::string answer(const Result<void>& result) { return result ? "ok" : refusal(result.code()); }
std::string answer(const Result<Quote>& quote) {
  return quote ? std::to_string(quote->total) : refusal(quote.code());
}
std::string answer(const Result<Receipt>& receipt) {
  if (!receipt) return refusal(receipt.code());
  return std::to_string(receipt->total) + " event " + std::to_string(receipt->event) +
         (receipt->duplicate ? " duplicate" : "");
}

class Host {
 public:
  Host(std::string folder, std::string database)
      : folder_(std::move(folder)), database_(std::move(database)) {}

  std::string carry_out(const Call& call) {
    if (call.verb == "at") return move_clock(call);
    if (call.verb == "open") return open(call);
    if (!economy_) throw std::runtime_error("nothing is open");
    for (const auto kind : {&Host::ask, &Host::trade, &Host::live, &Host::steer, &Host::store}) {
      if (std::string said = (this->*kind)(*economy_, call); !said.empty()) return said;
    }
    throw std::runtime_error("no such verb");
  }

 private:
  /// `at DAY HOUR SECOND`
  std::string move_clock(const Call& call) {
    const int hours = std::stoi(call.words.at(0)) * 24 + std::stoi(call.words.at(1));
    clock_ = script_start + std::chrono::hours(hours) + std::chrono::seconds(std::stoi(call.words.at(2)));
    return economy_ ? answer(economy_->tick()) : "ok";
  }

  std::string open(const Call& call) {
    Options options(call.words.empty() ? "" : folder_ + call.words[0], database_);
    options.ticking = Ticking::manual;
    options.clock = [this] { return clock_.load(); };
    options.log_level = LogLevel::error;
    options.stall_timeout = std::chrono::minutes(1);
    economy_ = needed(Economy::open(options));
    return "ok";
  }

  static Player player_of(Economy& economy, const Call& call) {
    return call.words.at(0) == "-" ? Player{} : needed(economy.player(call.words.at(0)));
  }

  static Terms terms_of(Economy& economy, const Call& call) {
    Terms terms = Terms{}.with_id(call.term("id")).with_modifier(call.number("modifier").value_or(1));
    terms.quality = call.number("quality").value_or(1);
    terms.flat = call.number("flat").has_value();
    terms.bound = call.number("bound").has_value();
    if (const auto paid = call.number("paid")) terms.paid = static_cast<Money>(*paid);
    if (!call.term("market").empty()) terms.market = needed(economy.market(call.term("market")));
    return terms;
  }

  std::string ask(Economy& economy, const Call& call) {
    if (call.verb == "receipt") return answer(economy.receipt(call.words.at(0)));
    if (call.verb == "status") {
      const Status status = needed(economy.status());
      return "event " + std::to_string(status.last_event) + ", players " + std::to_string(status.players) +
             ", online " + std::to_string(status.online);
    }
    if (call.verb != "quotes") return {};
    // `quotes PLAYER QUANTITY`: what each item that is traded there costs, and what it pays.
    std::string said;
    for (const Item item : needed(economy.items())) {
      const auto quote = [&](Side side) {
        return answer(economy.quote(side, player_of(economy, call), item, std::stoi(call.words.at(1)),
                                    terms_of(economy, call)));
      };
      const std::string both = quote(Side::buy) + '/' + quote(Side::sell);
      if (both != "!not_traded/!not_traded")
        said += (said.empty() ? "" : ", ") + needed(economy.name(item)) + ' ' + both;
    }
    return said;
  }

  /// `buy PLAYER ITEM QUANTITY [ITEM QUANTITY]...`
  std::string trade(Economy& economy, const Call& call) {
    if (call.verb == "refund") {
      const auto units = call.words.size() > 1 ? std::optional(std::stoll(call.words[1])) : std::nullopt;
      return answer(economy.refund(call.words.at(0), units));
    }
    if (call.verb != "buy" && call.verb != "sell" && call.verb != "take") return {};
    const Player player = player_of(economy, call);
    const Terms terms = terms_of(economy, call);
    std::vector<Line> cart;
    for (std::size_t word = 1; word < call.words.size(); word += 2)
      cart.push_back({needed(economy.item(call.words[word])), std::stoi(call.words.at(word + 1))});
    if (call.verb == "take")
      return answer(economy.take(needed(economy.offer(Side::buy, player, {cart.at(0).item})), cart, terms));
    return answer(call.verb == "buy" ? economy.buy(player, cart, terms) : economy.sell(player, cart, terms));
  }

  std::string live(Economy& economy, const Call& call) {
    const std::vector<std::string>& words = call.words;
    if (call.verb == "login") return answer(economy.login(player_of(economy, call)));
    if (call.verb == "logout") return answer(economy.logout(player_of(economy, call)));
    if (call.verb == "forget") return answer(economy.forget(player_of(economy, call)));
    if (call.verb == "mission")
      return answer(economy.complete(player_of(economy, call), needed(economy.mission(words.at(1)))));
    if (call.verb == "join")
      return answer(economy.join(player_of(economy, call), needed(economy.group(words.at(1)))));
    if (call.verb == "stat") {
      const Stat stat = needed(economy.stat(words.at(1)));
      return answer(economy.add_stat(player_of(economy, call), stat, std::stod(words.at(2))));
    }
    if (call.verb == "influence") {
      const Group group = needed(economy.group(words.at(0)));
      return answer(economy.add_influence(group, std::stod(words.at(1)), terms_of(economy, call).market));
    }
    if (call.verb == "population")
      return answer(economy.report_population(words.at(0), std::stoi(words.at(1))));
    if (call.verb != "import") return {};
    return answer(economy.import_players({{words.at(0), {{"level", 40}}, {{"mine", 2}}, script_start}}));
  }

  std::string steer(Economy& economy, const Call& call) {
    const Reason reason{"operator", "a test"};
    if (call.verb == "pin")
      return answer(economy.pin(call.target(), {call.number("buy"), call.number("sell")}, reason));
    if (call.verb == "unpin") return answer(economy.unpin(call.target(), reason));
    if (call.verb == "freeze") return answer(economy.freeze(call.target(), reason));
    if (call.verb == "thaw") return answer(economy.thaw(call.target(), reason));
    if (call.verb == "reset")
      return answer(economy.reset_counters(call.target(), call.term("rule"), {}, reason));
    if (call.verb == "reset_marks") return answer(economy.reset_marks(call.target(), reason));
    if (call.verb == "quota")
      return answer(economy.set_quota(call.words.at(0), std::stod(call.words.at(1)), reason));
    if (call.verb != "apply") return {};
    needed(economy.apply(folder_ + call.words.at(0), reason));
    return "ok";
  }

  std::string store(Economy& economy, const Call& call) {
    if (call.verb == "close") {
      std::string said = answer(economy.close());
      economy_.reset();
      return said;
    }
    if (call.verb != "idle" && call.verb != "kill") return {};
    std::string said = answer(economy.flush());
    if (call.verb == "kill") std::raise(SIGKILL);
    std::this_thread::sleep_for(Duration(200));  // for checkpoints and pruning
    return said;
  }

  std::string folder_;
  std::string database_;
  std::atomic<Instant> clock_{script_start};
  std::optional<Economy> economy_;
};

}  // namespace

std::vector<std::string> play_script(std::istream& script, const std::string& folder,
                                     const std::string& database) {
  Host host(folder, database);
  std::vector<std::string> answers;
  for (std::string line; std::getline(script, line);) {
    if (line.empty() || line[0] == '#') continue;
    try {
      answers.push_back(line + " => " + host.carry_out(Call(line)));
    } catch (const std::exception& error) {
      throw std::runtime_error(line + ": " + error.what());
    }
  }
  return answers;
}

}  // namespace ducat::test
