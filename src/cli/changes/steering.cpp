#include "cli/changes/steering.hpp"

#include "cli/inputs/unknown_names.hpp"
#include "cli/output/print.hpp"
#include "cli/views/event_view.hpp"

namespace ducat::cli {

std::vector<Parameter> steering_parameters(std::vector<Parameter> own) {
  own.insert(own.end(),
             {database_option(), option("--why", "TEXT", "The reason, for the journal"),
              option("--who", "NAME", "Who asked for it; the journal always has your account too")});
  return own;
}

std::vector<Parameter> targeted_parameters(const std::vector<Parameter>& own) {
  std::vector<Parameter> all{
      positional("ITEM", "One item, by name or id"), option("--family", "NAME", "Every item of a family"),
      flag("--all", "Every item"), option("--market", "NAME", "Only in this market (default: in all)")};
  all.insert(all.end(), own.begin(), own.end());
  return steering_parameters(std::move(all));
}

Reason reason_asked(const Arguments& arguments) { return {arguments.text("--who"), arguments.text("--why")}; }

model::Command targeted_command(model::EventType type, const Arguments& arguments, bool narrowed) {
  int targets = 0;
  for (const char* name : {"ITEM", "--family", "--all"}) targets += arguments.has(name) ? 1 : 0;
  if (targets > 1) fail_usage("give only one of an item, --family and --all");
  if (targets == 0 && !narrowed) fail_usage("name an item or a --family, or say --all for every item");
  model::Command command;
  command.type = type;
  command.item = arguments.text("ITEM");
  command.family = arguments.text("--family");
  command.market = arguments.text("--market");
  return command;
}

std::string target_text(const model::Command& command) {
  return target_text(Target{command.item, command.family, command.market});
}

runtime::AdminReply send_change(const Arguments& arguments, model::Command command, bool dry_run) {
  command.reason = reason_asked(arguments);
  Result<runtime::AdminReply> reply = runtime::administer(arguments.text("--db"), command, dry_run);
  if (reply.code() == Code::unknown_item || reply.code() == Code::unknown_market) {
    const auto config = must(open_database(arguments).config());
    if (reply.code() == Code::unknown_market) fail_unknown_market(*config, command.market);
    command.item.empty() ? fail_unknown_family(*config, command.family)
                         : fail_unknown_item(*config, command.item);
  }
  return must(std::move(reply));
}

std::optional<store::Event> stored_change(const Arguments& arguments, const runtime::AdminReply& reply) {
  Result<store::Reader> reader = store::Reader::open(arguments.text("--db"));
  if (!reader) return std::nullopt;
  Result<std::optional<store::Event>> event = reader->event(reply.receipt.event);
  return event ? std::move(*event) : std::nullopt;
}

Json reply_json(const runtime::AdminReply& reply) {
  const EventNumber event = reply.receipt.event;
  return Json::object()
      .set("ok", true)
      .set("event", event == 0 ? Json() : Json(event))
      .set("live", reply.live);
}

void print_reply(const runtime::AdminReply& reply, const std::string& done) {
  if (reply.receipt.event == 0) return print_line(done, '.');
  print_line(done, " (event ", reply.receipt.event,
             reply.live ? ", on the running server)." : ", no server is running).");
}

Exit steer(const Arguments& arguments, model::Command command, const std::string& done,
           const std::string& unchanged) {
  const runtime::AdminReply reply = send_change(arguments, std::move(command));
  if (arguments.json()) {
    print_json(reply_json(reply));
  } else {
    print_reply(reply, reply.receipt.event == 0 ? unchanged : done);
  }
  return Exit::fine;
}

}  // namespace ducat::cli
