// Turns the command line into one command's Arguments, and its Failure into a message and an exit code.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "cli/base/built_in.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/diagnostics.hpp"
#include "system/console.hpp"

namespace ducat::cli {
namespace {

using Words = std::vector<std::string>;

bool is_positional(const Parameter& parameter) { return !parameter.name.starts_with('-'); }

void print_overview(std::vector<NamedCommand> commands) {
  static constexpr std::array headings{"Write and try an economy", "Look at one",
                                       "Steer one, running or stopped", "Look after its database",
                                       "Design tools"};
  std::stable_sort(commands.begin(), commands.end(), [](const NamedCommand& a, const NamedCommand& b) {
    return std::pair(a.spec.section, a.spec.order) < std::pair(b.spec.section, b.spec.order);
  });
  print_line("ducat: live NPC shop prices for game servers");
  write_out("\nUsage: ducat COMMAND [ARGUMENTS] [--json]\n");
  std::optional<Section> section;
  for (const NamedCommand& command : commands) {
    if (command.spec.section != section) {
      section = command.spec.section;
      write_out(model::text('\n', headings.at(static_cast<std::size_t>(*section)), ":\n"));
    }
    std::string name = command.name;
    name.resize(std::max<std::size_t>(name.size(), 12), ' ');
    print_line("  ", name, "  ", command.spec.summary);
  }
  write_out("\nStart with `ducat init`. `ducat COMMAND --help` has options and examples.\n");
}

void print_help(const NamedCommand& command) {
  std::string usage = "Usage: ducat " + command.name;
  Table parameters({"", ""});
  for (const Parameter& each : command.spec.parameters) {
    const std::string form = model::text(each.name, each.value.empty() ? "" : " ", each.value,
                                         each.is_repeated && is_positional(each) ? "..." : "");
    if (each.is_required || is_positional(each)) usage += each.is_required ? " " + form : " [" + form + "]";
    parameters.add({form, each.help});
  }
  write_out(model::text(command.spec.summary, ".\n\n", usage, " [OPTIONS]\n\n"));
  if (!command.spec.details.empty()) write_out(command.spec.details + "\n\n");
  parameters.print("  ");
  write_out("\nExamples:\n");
  for (const std::string& example : command.spec.examples) print_line("  ", example);
}

/// Every value is taken as text: CLI11 reads 010 as 8 and wraps -1.
void declare(CLI::App& app, const Parameter& parameter) {
  if (!is_positional(parameter) && parameter.value.empty()) {
    app.add_flag(parameter.name)->disable_flag_override();
    return;
  }
  CLI::Option* const added = app.add_option(parameter.name)->required(parameter.is_required);
  if (!parameter.is_repeated) return;
  added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (is_positional(parameter)) added->expected(1, -1)->allow_extra_args();
}

/// None if the user asked for help.
std::optional<Arguments> parse(const CommandSpec& spec, const Words& words) {
  CLI::App app;
  app.allow_windows_style_options(false);  // a path may start with a slash
  for (const Parameter& parameter : spec.parameters) declare(app, parameter);
  try {
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    fail_usage(error.what());
  }
  Arguments::Values values;
  for (const Parameter& parameter : spec.parameters) {
    const Words& given = app.get_option(parameter.name)->results();
    // An unset shell variable must not widen a command to every item, market or player.
    if (std::find(given.begin(), given.end(), "") != given.end()) fail_usage(parameter.name, " is empty");
    if (!given.empty()) values[parameter.name] = given;
  }
  return Arguments(std::move(values));
}

[[noreturn]] void fail_unknown_command(const std::vector<NamedCommand>& commands, const std::string& word) {
  if (word.starts_with('-')) fail_usage("the command comes first, and ", word, " after it");
  std::vector<std::string_view> names;
  names.reserve(commands.size());
  for (const NamedCommand& command : commands) names.emplace_back(command.name);
  fail_usage("there is no command '", word, "'", format::suggest(word, names));
}

Exit dispatch(Words words, std::string& help_command) {
  std::vector<NamedCommand> commands = all_commands();
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  if (words.empty() || words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_overview(std::move(commands));
    return words.empty() ? Exit::usage : Exit::fine;
  }
  if (words[0] == "--version") {
    print_line("ducat ", DUCAT_RELEASE);
    return Exit::fine;
  }
  const auto command = std::find_if(commands.begin(), commands.end(),
                                    [&](const NamedCommand& each) { return each.name == words[0]; });
  if (command == commands.end()) fail_unknown_command(commands, words[0]);
  help_command = "ducat " + command->name;
  command->spec.parameters.push_back(flag("--json", "Print JSON, for scripts"));
  const auto arguments = parse(command->spec, Words(words.begin() + 1, words.end()));
  if (arguments) return command->spec.run(*arguments);
  print_help(*command);
  return Exit::fine;
}

Exit report(const Failure& failure, const Words& words, const std::string& help_command) {
  // Only the list of a file's errors has lines of its own, and each names its file.
  const std::string_view error = failure.error();
  if (error == to_string(Code::bad_config) || error == to_string(Code::malformed)) {
    std::istringstream lines(failure.what());
    for (std::string line; std::getline(lines, line);) print_note(line);
  } else {
    print_note("ducat: ", failure.what());
  }
  if (failure.exit() == Exit::usage) print_note("See `", help_command, " --help`.");
  if (std::find(words.begin(), words.end(), "--json") != words.end()) {
    const Json json =
        Json::object().set("ok", false).set("error", failure.error()).set("message", failure.what());
    std::puts(json.text().c_str());  // unchecked, since the failure may be the output's own
  }
  return failure.exit();
}

Exit run_words(const Words& words) {
  std::string help_command = "ducat";
  try {
    const Exit exit = dispatch(words, help_command);
    flush_out();
    return exit;
  } catch (const Failure& failure) {
    return report(failure, words, help_command);
  } catch (const std::exception& error) {
    return report(Failure(Exit::failed, to_string(Code::internal), error.what()), words, help_command);
  }
}

}  // namespace
}  // namespace ducat::cli

int main(int count, char** words) {
  return static_cast<int>(ducat::cli::run_words(ducat::system::start_command(count, words)));
}
