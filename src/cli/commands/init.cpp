#include <algorithm>

#include "cli/base/built_in.hpp"
#include "cli/output/files.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"

namespace ducat::cli {
namespace {

/// A starter's first line is a comment that says what it is.
std::string starter_summary(const Starter& starter) {
  return std::string(starter.toml.substr(2, starter.toml.find('\n') - 2));
}

Exit list_starters(const Arguments& arguments) {
  Table table({"template", "what it is"});
  Json list = Json::array();
  for (const Starter& starter : all_starters()) {
    table.add({std::string(starter.name), starter_summary(starter)});
    list.push(Json::object().set("name", starter.name).set("summary", starter_summary(starter)));
  }
  arguments.json() ? print_json(Json::object().set("templates", list)) : table.print();
  return Exit::fine;
}

Starter chosen_starter(const Arguments& arguments) {
  const std::vector<Starter> starters = all_starters();
  std::vector<std::string_view> names{"starter"};
  for (const Starter& starter : starters) {
    if (starter.name != names.front()) names.push_back(starter.name);
  }
  const std::string name = arguments.choice("--template", names);
  return *std::find_if(starters.begin(), starters.end(),
                       [&](const Starter& each) { return each.name == name; });
}

Exit run_init(const Arguments& arguments) {
  if (arguments.has("--list")) return list_starters(arguments);
  const Starter starter = chosen_starter(arguments);
  const std::string path = arguments.text("FILE", "economy.toml");
  refuse_to_overwrite_database(path);
  if (!arguments.has("--force")) refuse_to_overwrite(path);
  write_file(path, starter.toml);
  if (arguments.json()) {
    print_json(Json::object().set("ok", true).set("file", path).set("template", starter.name));
  } else {
    print_line("Wrote ", path, ". Edit it, then try `ducat check ", path, "` and `ducat prices ", path, "`.");
  }
  return Exit::fine;
}

}  // namespace

CommandSpec init_command() {
  return {
      .summary = "Write a commented starter economy",
      .section = Section::start,
      .order = 1,
      .examples = {"ducat init", "ducat init --list", "ducat init world.toml --template towns"},
      .parameters = {positional("FILE", "Where to write it (default: economy.toml)"),
                     option("--template", "NAME", "Which one (default: starter)"),
                     flag("--list", "List the templates"), flag("--force", "Replace the file if it exists")},
      .run = run_init};
}

}  // namespace ducat::cli
