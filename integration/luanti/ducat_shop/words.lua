-- Numbers and players' text, ready to show.
local words = {}

---@param amount number
---@return string
function words.coins(amount)
  return ("%.0f coin%s"):format(amount, amount == 1 and "" or "s")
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
