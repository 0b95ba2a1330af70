-- The shop window. A button trades at the total that it shows, or better, or not at all.
local shop = ...
local escape = minetest.formspec_escape
local form = {}

local form_name = "ducat_shop:shop"
local longest_search = 100
local buttons = {
  {field = "buy_one", side = "buy", quantity = 1},
  {field = "buy_ten", side = "buy", quantity = 10},
  {field = "sell_one", side = "sell", quantity = 1},
  {field = "sell_all", side = "sell"},
}

-- By player: the search, the listed items, the chosen one, and the order behind each button.
local windows = {}

---@param total number?
---@return string
local function cell(total)
  return total and ("%.0f"):format(total) or "-"
end

---@param player ObjectRef
---@param window table
---@param held table<string, number>
---@return string
local function item_table(player, window, held)
  local cells = {"Item,Buy,Sell,Yours"}
  for _, row in ipairs(shop.economy:prices(player:get_player_name(), window.items) or {}) do
    cells[#cells + 1] =
      table.concat({escape(shop.catalog.title(row.item)), cell(row.buy), cell(row.sell), cell(held[row.item])}, ",")
  end
  local chosen_row = table.indexof(window.items, window.item) + 1
  return "tablecolumns[text,width=13;text,align=right,width=3;text,align=right,width=3;text,align=right,width=3]"
    .. ("table[0.4,1.4;7.6,7;items;%s;%d]"):format(table.concat(cells, ","), chosen_row)
end

---@param player ObjectRef
---@param window table
---@param held table<string, number>
---@return string
local function item_panel(player, window, held)
  local parts = {
    ("item_image[8.4,1.4;1,1;%s]"):format(escape(window.item)),
    ("label[9.6,1.9;%s]"):format(escape(shop.catalog.title(window.item))),
    ("textarea[8.4,4.6;6.2,3.8;;;%s]"):format(escape(shop.why.describe(player, window.item))),
  }
  for index, button in ipairs(buttons) do
    local quantity = button.quantity or held[window.item] or 0
    local total = shop.trade.quote(player, button.side, window.item, quantity)
    if total and (button.quantity or quantity > 1) then
      -- With the total in its name, a click on a button that has since been redrawn cannot pay the new price.
      local field = ("%s_%.0f"):format(button.field, total)
      window.orders[field] = {side = button.side, item = window.item, quantity = quantity, total = total}
      parts[#parts + 1] = ("button[%s,%s;3,0.8;%s;%s %d for %.0f]"):format(index % 2 == 1 and "8.4" or "11.6",
        index <= 2 and "2.6" or "3.6", field, button.side == "buy" and "Buy" or "Sell", quantity, total)
    end
  end
  return table.concat(parts)
end

---@param player ObjectRef
---@param window table
---@param notice string?
local function draw(player, window, notice)
  local held = shop.bag.counts(player)
  window.items, window.orders = shop.catalog.search(window.search), {}
  if table.indexof(window.items, window.item) == -1 then
    window.item = window.items[1]
  end
  minetest.show_formspec(player:get_player_name(), form_name, table.concat({
    "formspec_version[4]size[15,9.4]",
    ("field[0.4,0.4;5.4,0.8;search;;%s]"):format(escape(window.search)),
    "field_close_on_enter[search;false]button[6,0.4;2,0.8;find;Search]",
    ("label[8.4,0.8;You have %s]"):format(shop.words.coins(shop.wallet.coins(player))),
    item_table(player, window, held),
    window.item and item_panel(player, window, held) or "label[8.4,1.9;Nothing matches.]",
    ("label[0.4,8.9;%s]"):format(escape(notice or "")),
  }))
end

---@param player ObjectRef
function form.show(player)
  local window = {search = ""}
  windows[player:get_player_name()] = window
  draw(player, window)
end

---@param player ObjectRef
---@param window table
---@param fields table<string, string>
---@return string? notice
local function respond(player, window, fields)
  for field, order in pairs(window.orders) do
    if fields[field] then
      return select(2, shop.trade.make(player, order.side, order.item, order.quantity, order.total))
    end
  end
  if fields.items then
    window.item = window.items[minetest.explode_table_event(fields.items).row - 1] or window.item
  elseif fields.search and #fields.search > longest_search then
    return "That search is too long."
  elseif fields.search then
    window.search = shop.words.plain(fields.search):trim()
  end
end

minetest.register_on_player_receive_fields(function(player, name, fields)
  local window = windows[player:get_player_name()]
  if name ~= form_name or not window then
    return false
  end
  if fields.quit then
    windows[player:get_player_name()] = nil
  else
    draw(player, window, respond(player, window, fields))
  end
  return true
end)

minetest.register_on_leaveplayer(function(player)
  windows[player:get_player_name()] = nil
end)

return form
