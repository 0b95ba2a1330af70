-- Trades. All that could fail is checked before ducat is asked, so an accepted order is always delivered.
local shop = ...
local economy, bag, wallet, coins = shop.economy, shop.bag, shop.wallet, shop.words.coins
local trade = {}

local refusals = {
  frozen = "Trade in that is suspended for now.",
  unavailable = "The shop is closed for a moment. Try again soon.",
}

---@param side string
---@param problem string
---@param code string
---@return string
local function in_players_words(side, problem, code)
  if code == "not_traded" then
    return side == "buy" and "The shop does not sell that." or "The shop does not buy that."
  end
  return refusals[code] or ("The shop refuses: %s."):format(problem)
end

--- The total of an order, or nil and why it cannot be had.
---@param player ObjectRef
---@param side string
---@param item string
---@param quantity number
---@return number? total
---@return string? problem
function trade.quote(player, side, item, quantity)
  local name, cart = player:get_player_name(), {{item = item, quantity = quantity}}
  if side == "sell" then
    local held = bag.counts(player)[item] or 0
    if held < quantity or held == 0 then
      return nil, held == 0 and "You have none to sell." or ("You have only %d."):format(held)
    end
    cart = bag.pick(player, item, quantity)
  end
  if quantity < 1 then
    return nil, "Trade at least one."
  end
  local total, problem, code = economy:quote(side, name, cart)
  if not total then
    return nil, in_players_words(side, problem, code)
  elseif (economy:explain(side, name, item) or {}).currency ~= wallet.currency then
    return nil, "That is not traded for coins."
  end
  return total
end

---@param player ObjectRef
---@param side string
---@param item string
---@param quantity number
---@param total number
---@return string?
local function obstacle(player, side, item, quantity, total)
  if not minetest.check_player_privs(player, "interact") then
    return "You need the interact privilege to trade."
  elseif side == "sell" and total == 0 then
    return "The shop would pay nothing for that. Try selling more at once."
  elseif side == "sell" then
    return not wallet.can_add(player, total) and "Your wallet cannot hold that much." or nil
  elseif total > wallet.coins(player) then
    return ("That costs %s, and you have %s."):format(coins(total), coins(wallet.coins(player)))
  elseif bag.room(player, item) < quantity then
    return ("You have room for only %d."):format(bag.room(player, item))
  end
end

--- Trades at `limit` or better, if one is given.
---@param player ObjectRef
---@param side string
---@param item string
---@param quantity number
---@param limit number?
---@return boolean done
---@return string message
function trade.make(player, side, item, quantity, limit)
  local name, buying = player:get_player_name(), side == "buy"
  local total, problem = trade.quote(player, side, item, quantity)
  problem = problem or obstacle(player, side, item, quantity, total)
  if problem then
    return false, problem
  end

  local receipt, code, cart, slots
  if buying then
    local most = math.min(limit or math.huge, wallet.coins(player))
    receipt, problem, code = economy:buy(name, item, quantity, {limit = most})
  else
    cart, slots = bag.pick(player, item, quantity)
    receipt, problem, code = economy:sell(name, cart, {limit = limit})
  end
  if code == "price_changed" then
    return false, ("The price is now %s, so nothing was traded."):format(coins(total))
  elseif not receipt then
    return false, in_players_words(side, problem, code)
  end

  if buying then
    bag.give(player, item, quantity)
  else
    bag.remove(player, slots)
  end
  wallet.add(player, buying and -receipt.total or receipt.total)
  return true, ("You %s %d %s for %s. You have %s."):format(buying and "bought" or "sold", quantity,
    shop.catalog.title(item), coins(receipt.total), coins(wallet.coins(player)))
end

return trade
