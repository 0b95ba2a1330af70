#include "fuzz/broken_promise.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "format/economy_file.hpp"
#include "format/event_json.hpp"
#include "model/engine/engine.hpp"

namespace ducat::test {
namespace {

bool is_readable(std::string_view message) {
  return !message.empty() && model::printable(message) == message;
}

Verdict try_event(std::string_view line) {
  const Result<model::Command> command = format::parse_operator_event(line);
  if (!command) {
    if (format::parse_event(line)) return {false, "a file may state what an operator may not"};
    const bool clear = command.code() == Code::bad_config || is_readable(command.error().message());
    return {false, clear ? "" : "the message is not fit for a terminal"};
  }
  const std::string written = format::write_event(*command);
  const Result<model::Command> again = format::parse_operator_event(written);
  return {true, again && format::write_event(*again) == written ? "" : "it does not read back: " + written};
}

const char* fault_of(const model::Config& config) {
  for (const model::ItemDef& item : config.items) {
    for (const double price :
         {item.price.value_or(0), item.sell_price.value_or(0), item.min_price, item.min_sell_price}) {
      if (!std::isfinite(price) || price < 0) return "a price is not a finite amount";
    }
    if (!(item.min_price <= item.max_price && item.min_sell_price <= item.max_sell_price))
      return "bounds cross";
    if (item.name.empty() || !model::is_text(item.name + item.family + item.id)) return "a name is not text";
  }
  for (const model::RuleDef& rule : config.rules) {
    if (!(rule.min > 0 && rule.min <= rule.max && rule.factor > 0 && rule.period.value_or(1).length > 0)) {
      return "a rule's numbers are senseless";
    }
  }
  return format::describe_differences(config, config).empty() ? "" : "it differs from itself";
}

/// The model trusts whatever the parser accepts.
std::string fault_in_use(const std::shared_ptr<const model::Config>& config) {
  model::Engine engine;
  if (const Result<void> started = engine.configure(config, 0); !started) return started.error().message();
  if (config->items.empty()) return "";
  model::Command order{.player = "ann", .lines = {{config->items.front().name, 3}}};
  for (const model::EventType type :
       {model::EventType::buy, model::EventType::sell, model::EventType::quote}) {
    order.type = type;
    order.at = std::min(engine.now() + model::second, model::limits::latest);
    const Result<Receipt> receipt = engine.run(order);
    if (receipt.code() > Code::price_changed) return receipt.error().message();
    if (receipt && (receipt->total < 0 || receipt->total > config->settings.max_total)) return "a wild total";
  }
  return "";
}

Verdict try_economy(std::string_view input) {
  constexpr std::string_view divider = "\n%%\n";
  const std::size_t split = std::min(input.find(divider), input.size());
  const std::string_view catalog = input.substr(std::min(split + divider.size(), input.size()));
  format::ParsedEconomy parsed =
      format::parse_economy({"e.toml", std::string(input.substr(0, split)), std::string(catalog)});
  const bool accepted = parsed.config != nullptr;
  if (accepted != format::list_errors(parsed.diagnostics).empty())
    return {accepted, "errors and verdict disagree"};
  if (accepted) parsed.diagnostics = format::find_hazards(*parsed.config);
  for (const format::Diagnostic& diagnostic : parsed.diagnostics) {
    if (!is_readable(to_string(diagnostic))) return {accepted, "a message is not fit for a terminal"};
  }
  return {accepted, accepted ? fault_of(*parsed.config) + fault_in_use(parsed.config) : ""};
}

}  // namespace

Verdict try_input(std::string_view input) {
  return input.starts_with('{') ? try_event(input) : try_economy(input);
}

}  // namespace ducat::test

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  const std::string broken = ducat::test::try_input({bytes, size}).broken_promise;
  if (broken.empty()) return 0;
  std::fprintf(stderr, "%s\n", broken.c_str());
  std::abort();
}
