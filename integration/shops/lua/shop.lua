-- A visit to a shop. Try it twice: ducat init && lua5.4 shop.lua economy.toml economy.db
local ducat = require("ducat")

assert(#arg == 2, "usage: shop.lua ECONOMY.toml DATABASE")
local economy = assert(ducat.open(arg[1], arg[2]))
local wallet = 1000

assert(economy:login("alice"))
for _, ware in ipairs(assert(economy:wares("alice", "alchemist"))) do
  print(("%s: buy %s, sell %s"):format(ware.item, ware.buy.price or "-", ware.sell.price or "-"))
end
for _, quantity in ipairs({5, 50}) do
  local receipt, _, code = economy:buy("alice", "health_potion", quantity, {vendor = "alchemist", wallet = wallet})
  if receipt then
    wallet = wallet - receipt.total
    print(("bought %d for %d"):format(quantity, receipt.total))
  else
    print(("cannot buy %d: %s"):format(quantity, code))
  end
end
local receipt = economy:sell("alice", "health_potion", 2, {vendor = "alchemist"})
if receipt then
  wallet = wallet + receipt.total
  print(("sold 2 for %d"):format(receipt.total))
end
print(("wallet: %d"):format(wallet))
assert(economy:logout("alice"))
assert(economy:close())
