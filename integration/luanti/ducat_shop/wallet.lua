-- Coins are kept in the player's metadata, which the server saves together with the inventory.
local shop = ...
local wallet = {currency = "gold"}

local key = "ducat_shop:coins"
local starting_coins = tonumber(minetest.settings:get("ducat_shop.starting_coins")) or 200

---@param player ObjectRef
---@return number
function wallet.coins(player)
  return tonumber(player:get_meta():get_string(key)) or starting_coins
end

--- Whether the wallet would still hold an exact whole number from 0 up.
---@param player ObjectRef
---@param amount number
---@return boolean
function wallet.can_add(player, amount)
  local coins = wallet.coins(player) + amount
  return coins >= 0 and coins < 2 ^ 53 and coins % 1 == 0
end

---@param player ObjectRef
---@param amount number
---@return boolean
function wallet.add(player, amount)
  if not wallet.can_add(player, amount) then
    return false
  end
  local coins = wallet.coins(player) + amount
  -- set_int holds only 32 bits.
  player:get_meta():set_string(key, ("%.0f"):format(coins))
  shop.reports.check(shop.economy:set_stat(player:get_player_name(), wallet.currency, coins))
  return true
end

--- For money that no trade with the shop moves.
---@param player ObjectRef
---@param amount number
---@param source string?
---@return boolean
function wallet.pay(player, amount, source)
  if not wallet.add(player, amount) then
    return false
  end
  shop.reports.check(shop.economy:report_flow(source or "mods", amount,
    {player = player:get_player_name(), currency = wallet.currency}))
  return true
end

minetest.register_on_joinplayer(function(player)
  wallet.add(player, 0)
end)

return wallet
