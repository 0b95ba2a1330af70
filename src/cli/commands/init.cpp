#include <algorithm>
#include <filesystem>
#include <span>

#include "cli/base/built_in.hpp"
#include "cli/output/files.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/economy_file.hpp"
#include "lab/import/shops.hpp"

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

importing::Shops read_game_shops(const Arguments& arguments) {
  for (const char* const other : {"--template", "--list", "--force"}) {
    if (arguments.has(other)) fail_usage(other, " does not go with --from");
  }
  const std::vector<std::string> sources = arguments.texts("--from");
  const bool renewal = !arguments.has("--pre-renewal");
  std::error_code missing;
  const bool is_rathena =
      sources.size() == 1 && (!renewal || std::filesystem::is_directory(sources.front(), missing));
  if (!is_rathena && !renewal) fail_usage("--pre-renewal needs --from with rAthena's folder");
  importing::Shops shops = must(is_rathena ? importing::read_rathena(sources.front(), renewal)
                                           : importing::read_world_tables(sources));
  importing::finish_notes(shops);
  return shops;
}

/// All of them or none, and never in place of anything.
void write_new_files(const std::vector<std::pair<std::string, std::string_view>>& files) {
  std::error_code ignored;
  for (const auto& [path, contents] : files) {
    refuse_to_overwrite_database(path);
    if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
      fail(Code::io_error, path, " already exists; choose another name or folder");
  }
  try {
    for (const auto& [path, contents] : files) write_file(path, contents);
  } catch (const Failure&) {
    for (const auto& [path, contents] : files) std::filesystem::remove(path, ignored);
    throw;
  }
}

void print_import(const importing::Shops& shops, const std::string& path, const std::string& notes_path,
                  bool as_json) {
  std::int64_t listings = 0;
  for (const importing::Vendor& vendor : shops.vendors) listings += std::ssize(vendor.listings);
  if (as_json) {
    Json left_out = Json::array();
    Json differences = Json::array();
    for (const importing::Note& note : shops.notes) {
      const Json line = note.place.line == 0 ? Json() : Json(note.place.line);
      (note.is_left_out ? left_out : differences)
          .push(Json::object().set("file", note.place.file).set("line", line).set("message", note.cause));
    }
    Json json = Json::object().set("ok", true).set("file", path).set("game", shops.game);
    json.set("items", shops.items.size()).set("vendors", shops.vendors.size()).set("listings", listings);
    return print_json(json.set("left_out", left_out).set("differences", differences));
  }
  constexpr std::size_t most_shown = 10;
  for (const importing::Note& note : std::span(shops.notes).first(std::min(most_shown, shops.notes.size())))
    print_line(importing::to_string(note));
  print_line("Wrote ", path, " from ", shops.game, ": ", counted(std::ssize(shops.items), "item"), ", and ",
             counted(std::ssize(shops.vendors), "vendor"), " with ", counted(listings, "listing"), '.');
  const std::int64_t left_out = std::ranges::count_if(shops.notes, &importing::Note::is_left_out);
  print_line(grouped(left_out), " left out, ", grouped(std::ssize(shops.notes) - left_out),
             " with a difference", shops.notes.empty() ? "" : ": " + notes_path + " lists them all", '.');
}

Exit import_shops(const Arguments& arguments) {
  const importing::Shops shops = read_game_shops(arguments);
  const std::string path = arguments.text("FILE", "economy.toml");
  const std::string stem = std::filesystem::path(path).replace_extension().string();
  const std::string name = std::filesystem::path(stem).filename().string();
  const importing::EconomyFiles files =
      importing::write_economy(shops, name + "-items.csv", name + "-listings.csv");
  must(format::parse_economy(
           {.file_name = path, .toml = files.toml, .catalog = files.catalog, .listings = files.listings})
           .result());
  std::string notes;
  for (const importing::Note& note : shops.notes) notes += importing::to_string(note) + '\n';
  write_new_files({{path, files.toml},
                   {stem + "-items.csv", files.catalog},
                   {stem + "-listings.csv", files.listings},
                   {stem + "-notes.txt", notes}});
  print_import(shops, path, stem + "-notes.txt", arguments.json());
  return Exit::fine;
}

Exit run_init(const Arguments& arguments) {
  if (arguments.has("--from") || arguments.has("--pre-renewal")) return import_shops(arguments);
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
      .summary = "Write a starter economy, or one from a server's shop data",
      .section = Section::start,
      .order = 1,
      .examples = {"ducat init", "ducat init --list", "ducat init world.toml --template towns",
                   "ducat init --from rathena --pre-renewal",
                   "ducat init --from item_template.csv --from npc_vendor.csv"},
      .parameters = {positional("FILE", "Where to write it (default: economy.toml)"),
                     option("--template", "NAME", "Which one (default: starter)"),
                     flag("--list", "List the templates"), flag("--force", "Replace the file if it exists"),
                     option("--from", "PATH",
                            "rAthena's folder, or each CSV export of AzerothCore or TrinityCore")
                         .repeated(),
                     flag("--pre-renewal", "Read rAthena's pre-renewal data")},
      .run = run_init};
}

}  // namespace ducat::cli
