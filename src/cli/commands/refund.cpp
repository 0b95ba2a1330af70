#include "cli/changes/steering.hpp"
#include "cli/output/print.hpp"
#include "cli/views/bill_view.hpp"

namespace ducat::cli {
namespace {

std::string settlement(const std::optional<store::Event>& refund, const Bill& bill) {
  if (!refund || refund->lines.empty()) return "move the money and the goods";
  const std::string money = bill_summary(bill);
  std::string goods;
  for (const store::EventLine& line : refund->lines)
    goods += model::text(goods.empty() ? "" : ", ", grouped(line.quantity), " × ", line.item);
  const bool bought = refund->lines.front().side == Side::buy;
  return model::text(refund->command.player, " gets ", bought ? money : goods, " and gives back ",
                     bought ? goods : money);
}

Exit run_refund(const Arguments& arguments) {
  const model::Command command{
      .type = model::EventType::refund, .id = arguments.text("ID"), .units = arguments.integer("--units", 1)};
  const runtime::AdminReply reply = send_change(arguments, command);
  const Receipt& receipt = reply.receipt;
  if (arguments.json()) {
    print_json(reply_json(reply)
                   .set("total", receipt.total)
                   .set("duplicate", receipt.duplicate)
                   .merge(bill_json(receipt.bill)));
  } else if (receipt.duplicate) {
    print_line("Order ", command.id, " was already refunded, so nothing changed. Its latest refund was of ",
               grouped(receipt.total), ", in event #", receipt.event, '.');
  } else {
    print_reply(reply, "Refunded " + grouped(receipt.total) + " of order " + command.id);
    print_line("Ducat keeps no wallets: in the game, ",
               settlement(stored_change(arguments, reply), receipt.bill), '.');
  }
  return Exit::fine;
}

}  // namespace

CommandSpec refund_command() {
  return {
      .summary = "Undo an order's effect on prices, and say what to pay back",
      .section = Section::steer,
      .order = 8,
      .examples = {"ducat refund order-1042 --db game.db --why 'never delivered'",
                   "ducat refund order-1042 --units 3 --db game.db"},
      .parameters = steering_parameters({positional("ID", "The id that the host gave the order").required(),
                                         option("--units", "N", "Only the order's last N units")}),
      .run = run_refund};
}

}  // namespace ducat::cli
