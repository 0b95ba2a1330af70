-- The wares whose items this game has. They are read each time, since an operator can change them at any moment.
local shop = ...
local economy = shop.economy
local catalog = {}

--- What the game calls an item, in each client's language.
---@param item string
---@return string
function catalog.title(item)
  return rawget(minetest.registered_items, item) and ItemStack(item):get_short_description() or item
end

---@param ware table
---@return table
function catalog.terms(ware)
  return {vendor = ware.vendor, listing = ware.listing}
end

--- What tells a ware from the others, from one reading to the next.
---@param ware table
---@return string
function catalog.key(ware)
  return table.concat({ware.item, ware.vendor or "", ware.listing or ""}, "\n")
end

--- Items at their own prices, in the shape of wares.
---@param name string
---@param items string[]
---@param vendor string?
---@return table[]
local function plain_wares(name, items, vendor)
  local wares = {}
  for index, row in ipairs(economy:prices(name, items, {vendor = vendor}) or {}) do
    wares[index] = {item = row.item, vendor = vendor, bundle = 1, costs = {},
      buy = {price = row.buy, code = row.buy_code}, sell = {price = row.sell, code = row.sell_code}}
  end
  return wares
end

--- What a vendor lists, and then what else it buys of the items that the player holds.
---@param name string
---@param vendor string
---@param held string[]
---@return table[]
local function wares_of(name, vendor, held)
  local wares, listed = economy:wares(name, vendor) or {}, {}
  for _, ware in ipairs(wares) do
    ware.vendor, listed[ware.item] = vendor, true
  end
  for _, ware in ipairs(plain_wares(name, held, vendor)) do
    if not listed[ware.item] and ware.sell.code ~= "not_traded" then
      wares[#wares + 1] = ware
    end
  end
  return wares
end

--- Of one vendor, or of all. An economy without vendors trades all its items in its first market.
---@param player ObjectRef
---@param vendor string?
---@return table[]
local function all_wares(player, vendor)
  local name, items = player:get_player_name(), economy:items() or {}
  local vendors = vendor and {vendor} or economy:vendors() or {}
  if #vendors == 0 then
    return plain_wares(name, items)
  end
  local wares, held, counts = {}, {}, shop.bag.counts(player)
  for _, item in ipairs(items) do
    held[#held + 1] = counts[item] and item
  end
  for _, each in ipairs(vendors) do
    for _, ware in ipairs(wares_of(name, each, held)) do
      wares[#wares + 1] = ware
    end
  end
  return wares
end

---@param ware table
---@param search string
---@return boolean
local function mentions(ware, search)
  local english = minetest.get_translated_string("en", catalog.title(ware.item))
  return (catalog.key(ware) .. "\n" .. english):lower():find(search, 1, true) ~= nil
end

--- The wares whose item, English title or vendor holds this text.
---@param player ObjectRef
---@param search string
---@param vendor string?
---@return table[]
function catalog.search(player, search, vendor)
  local found = {}
  search = search:lower()
  for _, ware in ipairs(all_wares(player, vendor)) do
    if rawget(minetest.registered_items, ware.item) and (search == "" or mentions(ware, search)) then
      found[#found + 1] = ware
    end
  end
  return found
end

--- The wares of an item, by its full name or by the part after the colon.
---@param player ObjectRef
---@param word string
---@return table[]? wares
---@return string? problem
function catalog.find(player, word)
  local matches, wares, wanted = {}, {}, word:lower()
  for _, ware in ipairs(catalog.search(player, "")) do
    if not wares[ware.item] then
      wares[ware.item] = {}
      matches[#matches + 1] = ware.item:lower():match(":(.*)") == wanted and ware.item or nil
    end
    table.insert(wares[ware.item], ware)
  end
  for item, found in pairs(wares) do
    if item:lower() == wanted then
      return found
    end
  end
  if #matches == 1 then
    return wares[matches[1]]
  elseif #matches > 1 then
    return nil, "Which one? " .. table.concat(matches, ", ")
  end
  return nil, ('The shop has nothing called "%s". See /prices.'):format(shop.words.plain(word))
end

--- Lower is better. A ware that takes items comes after any that does not, even one that is sold out.
---@param ware table
---@param side string
---@return number tier
---@return number price
local function rank(ware, side)
  local offered = ware[side]
  if offered.code == "not_traded" or (offered.currency or shop.wallet.currency) ~= shop.wallet.currency then
    return 4, 0
  end
  local tier, price = offered.code and 1 or 0, offered.price or 0
  if side == "sell" then
    return tier, -price
  end
  return tier + (#ware.costs > 0 and 2 or 0), price / ware.bundle
end

--- The one that a command trades.
---@param wares table[]
---@param side string
---@return table
function catalog.best(wares, side)
  local best = wares[1]
  for _, ware in ipairs(wares) do
    local tier, price = rank(ware, side)
    local best_tier, best_price = rank(best, side)
    if tier < best_tier or (tier == best_tier and price < best_price) then
      best = ware
    end
  end
  return best
end

return catalog
