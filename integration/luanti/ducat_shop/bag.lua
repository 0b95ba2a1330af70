-- A player's main inventory. Stacks with metadata, such as written books, are never sold or added to.
local bag = {}

---@param player ObjectRef
---@return ItemStack[]
local function stacks_of(player)
  return player:get_inventory():get_list("main") or {}
end

---@param stack ItemStack
---@return boolean
local function is_plain(stack)
  return next(stack:get_meta():to_table().fields) == nil
end

--- How many of each item the player could sell.
---@param player ObjectRef
---@return table<string, number>
function bag.counts(player)
  local counts = {}
  for _, stack in ipairs(stacks_of(player)) do
    if is_plain(stack) then
      counts[stack:get_name()] = (counts[stack:get_name()] or 0) + stack:get_count()
    end
  end
  return counts
end

---@param player ObjectRef
---@param item string
---@return number
function bag.room(player, item)
  local room = 0
  for _, stack in ipairs(stacks_of(player)) do
    if stack:is_empty() then
      room = room + ItemStack(item):get_stack_max()
    elseif stack:get_name() == item and stack:get_wear() == 0 and is_plain(stack) then
      room = room + stack:get_free_space()
    end
  end
  return room
end

---@param player ObjectRef
---@param item string
---@param quantity number
function bag.give(player, item, quantity)
  local stack_max = ItemStack(item):get_stack_max()
  for left = quantity, 1, -stack_max do
    player:get_inventory():add_item("main", ItemStack({name = item, count = math.min(left, stack_max)}))
  end
end

--- The cart that sells this many, with a line for each degree of wear, and how many come from each slot.
---@param player ObjectRef
---@param item string
---@param quantity number
---@return table[] cart
---@return table<number, number> slots
function bag.pick(player, item, quantity)
  local cart, slots, line_by_wear = {}, {}, {}
  for slot, stack in ipairs(stacks_of(player)) do
    if quantity > 0 and stack:get_name() == item and is_plain(stack) then
      local wear = stack:get_wear()
      if not line_by_wear[wear] then
        line_by_wear[wear] = {item = item, quantity = 0, quality = 1 - wear / 65536}
        cart[#cart + 1] = line_by_wear[wear]
      end
      slots[slot] = math.min(quantity, stack:get_count())
      line_by_wear[wear].quantity = line_by_wear[wear].quantity + slots[slot]
      quantity = quantity - slots[slot]
    end
  end
  return cart, slots
end

---@param player ObjectRef
---@param slots table<number, number>
function bag.remove(player, slots)
  local inventory = player:get_inventory()
  for slot, quantity in pairs(slots) do
    local stack = inventory:get_stack("main", slot)
    stack:take_item(quantity)
    inventory:set_stack("main", slot, stack)
  end
end

return bag
