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

--- Checks what ducat would refuse too, for plainer words.
---@param player ObjectRef
---@param side string
---@param ware table
---@param quantity number
---@return string?
local function wrong_quantity(player, side, ware, quantity)
  local held, left = side == "sell" and (bag.counts(player)[ware.item] or 0), ware[side].left
  if held and (held < quantity or held == 0) then
    return held == 0 and "You have none to sell." or ("You have only %d."):format(held)
  elseif quantity < 1 then
    return "Trade at least one."
  elseif side == "buy" and quantity % ware.bundle ~= 0 then
    return ("That is sold in bundles of %d."):format(ware.bundle)
  elseif left and quantity > left then
    return left == 0 and "You can trade no more of that for now." or ("You can trade only %d for now."):format(left)
  end
end

--- The bill of an order, or nil and why it cannot be had.
---@param player ObjectRef
---@param side string
---@param ware table
---@param quantity number
---@return table? bill
---@return string? problem
function trade.quote(player, side, ware, quantity)
  local wrong = wrong_quantity(player, side, ware, quantity)
  if wrong then
    return nil, wrong
  end
  local cart = side == "sell" and bag.pick(player, ware.item, quantity) or {{item = ware.item, quantity = quantity}}
  local bill, problem, code = economy:bill(side, player:get_player_name(), cart, shop.catalog.terms(ware))
  if not bill then
    return nil, in_players_words(side, problem, code)
  elseif not bill.totals[wallet.currency] then
    return nil, "That is not traded for coins."
  end
  return bill
end

--- A listing's `cost` may name coins too.
---@param bill table
---@return number
local function coins_due(bill)
  return bill.total + (bill.costs[wallet.currency] or 0)
end

---@param player ObjectRef
---@param side string
---@param item string
---@param quantity number
---@param bill table
---@return string?
local function obstacle(player, side, item, quantity, bill)
  if not minetest.check_player_privs(player, "interact") then
    return "You need the interact privilege to trade."
  elseif side == "sell" and bill.total == 0 then
    return "The shop would pay nothing for that. Try selling more at once."
  elseif side == "sell" then
    return not wallet.can_add(player, bill.total) and "Your wallet cannot hold that much." or nil
  elseif coins_due(bill) > wallet.coins(player) then
    return ("That costs %s, and you have %s."):format(coins(coins_due(bill)), coins(wallet.coins(player)))
  elseif bag.room(player, item) < quantity then
    return ("You have room for only %d."):format(bag.room(player, item))
  end
  local held = bag.counts(player)
  for name, amount in pairs(bill.costs) do
    if name ~= wallet.currency and (held[name] or 0) < amount then
      return ("That also takes %d %s, and you have %d."):format(amount, shop.catalog.title(name), held[name] or 0)
    end
  end
end

---@param player ObjectRef
---@param item string
---@param quantity number
---@param receipt table
local function deliver(player, item, quantity, receipt)
  for name, amount in pairs(receipt.costs) do
    bag.remove(player, select(2, bag.pick(player, name, amount)))
  end
  bag.give(player, item, quantity)
  wallet.add(player, -coins_due(receipt))
end

--- Trades at `limit` or better, and for the costs that were shown, where those are given.
---@param player ObjectRef
---@param order {side: string, ware: table, quantity: number, limit: number?, shown_costs: string?}
---@return boolean done
---@return string message
function trade.make(player, order)
  local side, item, quantity = order.side, order.ware.item, order.quantity
  local name, buying = player:get_player_name(), side == "buy"
  local bill, problem = trade.quote(player, side, order.ware, quantity)
  problem = problem or obstacle(player, side, item, quantity, bill)
  if problem then
    return false, problem
  end
  local costs = shop.words.costs(bill.costs)
  local changed = ("The price is now %s%s, so nothing was traded."):format(coins(bill.total), costs)
  if order.shown_costs and order.shown_costs ~= costs then
    return false, changed
  end

  local receipt, code, cart, slots
  local terms = shop.catalog.terms(order.ware)
  terms.limit = order.limit
  if buying then
    terms.wallet = wallet.coins(player) - (bill.costs[wallet.currency] or 0)
    receipt, problem, code = economy:buy(name, item, quantity, terms)
  else
    cart, slots = bag.pick(player, item, quantity)
    receipt, problem, code = economy:sell(name, cart, terms)
  end
  if not receipt then
    return false, code == "price_changed" and changed or in_players_words(side, problem, code)
  end

  if buying then
    deliver(player, item, quantity, receipt)
  else
    bag.remove(player, slots)
    wallet.add(player, receipt.total)
  end
  return true, ("You %s %d %s for %s%s. You have %s."):format(buying and "bought" or "sold", quantity,
    shop.catalog.title(item), coins(receipt.total), shop.words.costs(receipt.costs), coins(wallet.coins(player)))
end

return trade
