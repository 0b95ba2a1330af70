-- Chat commands. Returning false alone makes the server show the command's usage.
local shop = ...
local words = shop.words

local longest_list = 40

--- Registers a command that needs its caller to be in the game.
---@param command string
---@param params string
---@param description string
---@param run fun(player: ObjectRef, text: string): boolean, string?
local function register(command, params, description, run)
  minetest.register_chatcommand(command, {
    params = params,
    description = description,
    func = function(name, text)
      local player = minetest.get_player_by_name(name)
      if not player then
        return false, "You must be in the game for that."
      end
      return run(player, text:trim())
    end,
  })
end

---@param side string
---@return function
local function trade_command(side)
  return function(player, text)
    local word, quantity_text, limit_text = text:match("^(%S+)%s*(%S*)%s*(%S*)$")
    if not word then
      return false
    end
    local wares, problem = shop.catalog.find(player, word)
    if not wares then
      return false, problem
    end
    local ware, item = shop.catalog.best(wares, side), wares[1].item
    local quantity = quantity_text == "" and (side == "buy" and ware.bundle or 1) or words.whole_number(quantity_text)
    if side == "sell" and quantity_text == "all" then
      quantity = shop.bag.counts(player)[item] or 0
    end
    local limit = words.whole_number(limit_text)
    if not quantity or (limit_text ~= "" and not limit) then
      return false, "Give the quantity and the coins as whole numbers, such as /" .. side .. " " .. item .. " 5."
    end
    return shop.trade.make(player, {side = side, ware = ware, quantity = quantity, limit = limit})
  end
end

register("buy", "<item> [<quantity> [<most to pay>]]", "Buy from the shop", trade_command("buy"))
register("sell", "<item> [<quantity> | all [<least to get>]]", "Sell to the shop", trade_command("sell"))

register("shop", "[<vendor>]", "Open the shop, or one vendor's", function(player, text)
  if shop.form.show(player, text ~= "" and text or nil) then
    return true
  end
  return false, ('There is no vendor called "%s". See /shop.'):format(words.plain(text))
end)

register("wallet", "", "Count your coins", function(player)
  return true, ("You have %s."):format(words.coins(shop.wallet.coins(player)))
end)

register("missions", "", "See how to earn coins", function(player)
  return true, shop.missions.describe(player)
end)

register("prices", "[<search>]", "List the shop's prices", function(player, text)
  local lines = {}
  for index, ware in ipairs(shop.catalog.search(player, text)) do
    if index > longest_list then
      lines[index] = "There is more: search, or open /shop."
      break
    end
    lines[index] = ("%s: buy %s, sell %s%s%s"):format(ware.item, words.price(ware, "buy"), words.price(ware, "sell"),
      ware.buy.left and (", %d left"):format(ware.buy.left) or "", ware.vendor and (" (%s)"):format(ware.vendor) or "")
  end
  return true, #lines > 0 and table.concat(lines, "\n") or "Nothing matches."
end)

register("why", "[<item>]", "Explain the price of an item, or of the one in your hand", function(player, text)
  local word = text ~= "" and text or player:get_wielded_item():get_name()
  if word == "" then
    return false
  end
  local wares, problem = shop.catalog.find(player, word)
  return wares ~= nil, problem or shop.why.describe(player, wares)
end)

minetest.register_chatcommand("shop_pay", {
  params = "<player> <coins>",
  description = "Give coins to a player, or take them with a minus sign",
  privs = {server = true},
  func = function(admin, text)
    local name, sign, digits = text:match("^%s*(%S+)%s+(%-?)(%d+)%s*$")
    local amount = name and words.whole_number(digits)
    if not amount then
      return false
    end
    local player = minetest.get_player_by_name(name)
    if not player then
      return false, words.plain(name) .. " is not online."
    end
    local done = shop.wallet.pay(player, sign == "-" and -amount or amount, "admins")
    if done then
      minetest.log("action", ("[ducat_shop] %s pays %s %s%s"):format(admin, name, sign, digits))
    end
    return done, ("%s %s %s."):format(name, done and "now has" or "still has", words.coins(shop.wallet.coins(player)))
  end,
})

minetest.register_chatcommand("shop_reload", {
  description = "Apply the changes to the world's ducat/economy.toml",
  privs = {server = true},
  func = function(admin)
    local change, problem = shop.economy:apply(shop.economy_file, {who = admin, why = "/shop_reload"})
    if not change then
      return false, "Nothing changed: " .. problem
    end
    return true, "Applied.\n" .. table.concat(change.differences, "\n", 1, math.min(#change.differences, longest_list))
  end,
})
