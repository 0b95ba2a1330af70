-- Numbers and players' text, ready to show.
local shop = ...
local words = {}

---@param amount number
---@return string
function words.coins(amount)
  return ("%.0f coin%s"):format(amount, amount == 1 and "" or "s")
end

--- Such as " + 3 Diamond", or nothing.
---@param costs table<string, number>
---@return string
function words.costs(costs)
  local parts = {}
  for name, amount in pairs(costs) do
    parts[#parts + 1] = (" + %.0f %s"):format(amount, shop.catalog.title(name))
  end
  table.sort(parts)
  return table.concat(parts)
end

--- Such as "12 for 4" or "300 + 3 Diamond".
---@param ware table
---@param side string
---@return string
function words.price(ware, side)
  local offered, costs = ware[side], {}
  if not offered.price then
    return "-"
  end
  local text = ("%.0f"):format(offered.price)
  if offered.currency and offered.currency ~= shop.wallet.currency then
    text = text .. " " .. offered.currency
  end
  if side == "sell" then
    return text
  end
  for _, cost in ipairs(ware.costs) do
    costs[cost.name] = cost.amount
  end
  return text .. words.costs(costs) .. (ware.bundle > 1 and (" for %d"):format(ware.bundle) or "")
end

--- Without control characters, which clients take as colours and translations.
---@param text string
---@return string
function words.plain(text)
  return (text:gsub("[%z\1-\31\127]", " "))
end

--- Digits only, since tonumber also takes "nan", "1e3" and "0x10".
---@param text string
---@return number?
function words.whole_number(text)
  return #text <= 15 and text:match("^%d+$") and tonumber(text) or nil
end

return words
