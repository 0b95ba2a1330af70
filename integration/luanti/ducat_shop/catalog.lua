-- The economy's items that this game has. It is read each time, since an operator can change it at any moment.
local shop = ...
local catalog = {}

--- What the game calls an item, in each client's language.
---@param item string
---@return string
function catalog.title(item)
  return ItemStack(item):get_short_description()
end

---@param item string
---@param search string
---@return boolean
local function mentions(item, search)
  local english = minetest.get_translated_string("en", catalog.title(item))
  return (item .. "\n" .. english):lower():find(search, 1, true) ~= nil
end

--- The items whose name or English title holds this text.
---@param search string
---@return string[]
function catalog.search(search)
  local found = {}
  search = search:lower()
  for _, item in ipairs(shop.economy:items() or {}) do
    if rawget(minetest.registered_items, item) and (search == "" or mentions(item, search)) then
      found[#found + 1] = item
    end
  end
  return found
end

--- By its full name, or by the part after the colon.
---@param word string
---@return string? item
---@return string? problem
function catalog.find(word)
  local matches, wanted = {}, word:lower()
  for _, item in ipairs(catalog.search("")) do
    if item:lower() == wanted then
      return item
    elseif item:lower():match(":(.*)") == wanted then
      matches[#matches + 1] = item
    end
  end
  if #matches == 1 then
    return matches[1]
  elseif #matches > 1 then
    return nil, "Which one? " .. table.concat(matches, ", ")
  end
  return nil, ('The shop has nothing called "%s". See /prices.'):format(shop.words.plain(word))
end

return catalog
