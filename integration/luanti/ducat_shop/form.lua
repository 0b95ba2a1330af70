-- The shop window. A button trades at the total that it shows, or better, or not at all.
local shop = ...
local escape = minetest.formspec_escape
local form = {}

local form_name = "ducat_shop:shop"
local longest_search = 100
local buttons = {
  {field = "buy_one", side = "buy", bundles = 1},
  {field = "buy_ten", side = "buy", bundles = 10},
  {field = "sell_one", side = "sell", units = 1},
  {field = "sell_all", side = "sell"},
}

-- By player: the vendor, the search, the listed wares, the chosen one, and the order behind each button.
local windows = {}

---@param count number?
---@return string
local function cell(count)
  return count and ("%.0f"):format(count) or "-"
end

---@param window table
---@param held table<string, number>
---@return string
local function ware_table(window, held)
  local cells = {"Item,Vendor,Buy,Sell,Left,Yours"}
  for _, ware in ipairs(window.wares) do
    cells[#cells + 1] = table.concat({escape(shop.catalog.title(ware.item)), escape(ware.vendor or ""),
      escape(shop.words.price(ware, "buy")), escape(shop.words.price(ware, "sell")), cell(ware.buy.left),
      cell(held[ware.item])}, ",")
  end
  local chosen_row = table.indexof(window.wares, window.ware) + 1
  return "tablecolumns[text,width=10;text" .. (";text,align=right,width=2"):rep(4) .. "]"
    .. ("table[0.4,1.4;11.6,7;items;%s;%d]"):format(table.concat(cells, ","), chosen_row)
end

---@param player ObjectRef
---@param window table
---@param held table<string, number>
---@return string
local function ware_panel(player, window, held)
  local ware = window.ware
  local parts = {
    ("item_image[12.4,1.4;1,1;%s]"):format(escape(ware.item)),
    ("label[13.6,1.9;%s]"):format(escape(shop.catalog.title(ware.item))),
    ("textarea[12.4,5.6;6.2,2.8;;;%s]"):format(escape(shop.why.describe(player, {ware}))),
  }
  for index, button in ipairs(buttons) do
    local quantity = button.bundles and button.bundles * ware.bundle or button.units or held[ware.item] or 0
    local bill = shop.trade.quote(player, button.side, ware, quantity)
    if bill and (button.field ~= "sell_all" or quantity > 1) then
      -- With the total in its name, a click on a button that has since been redrawn cannot pay the new price.
      local field, costs = ("%s_%.0f"):format(button.field, bill.total), shop.words.costs(bill.costs)
      window.orders[field] =
        {side = button.side, ware = ware, quantity = quantity, limit = bill.total, shown_costs = costs}
      parts[#parts + 1] = ("button[12.4,%.1f;6.2,0.6;%s;%s %d for %.0f%s]"):format(1.9 + 0.7 * index, field,
        button.side == "buy" and "Buy" or "Sell", quantity, bill.total, escape(costs))
    end
  end
  return table.concat(parts)
end

---@param player ObjectRef
---@param window table
---@param notice string?
local function draw(player, window, notice)
  local held, chosen = shop.bag.counts(player), window.ware and shop.catalog.key(window.ware)
  window.wares, window.orders = shop.catalog.search(player, window.search, window.vendor), {}
  window.ware = window.wares[1]
  for _, ware in ipairs(window.wares) do
    if shop.catalog.key(ware) == chosen then
      window.ware = ware
    end
  end
  minetest.show_formspec(player:get_player_name(), form_name, table.concat({
    "formspec_version[4]size[19,9.4]",
    ("field[0.4,0.4;9.4,0.8;search;;%s]"):format(escape(window.search)),
    "field_close_on_enter[search;false]button[10,0.4;2,0.8;find;Search]",
    ("label[12.4,0.8;You have %s]"):format(shop.words.coins(shop.wallet.coins(player))),
    ware_table(window, held),
    window.ware and ware_panel(player, window, held) or "label[12.4,1.9;Nothing matches.]",
    ("label[0.4,8.9;%s]"):format(escape(notice or "")),
  }))
end

--- The window of one vendor, or of all. False if there is no such vendor.
---@param player ObjectRef
---@param vendor string?
---@return boolean
function form.show(player, vendor)
  if vendor and table.indexof(shop.economy:vendors() or {}, vendor) == -1 then
    return false
  end
  local window = {search = "", vendor = vendor}
  windows[player:get_player_name()] = window
  draw(player, window)
  return true
end

---@param player ObjectRef
---@param window table
---@param fields table<string, string>
---@return string? notice
local function respond(player, window, fields)
  for field, order in pairs(window.orders) do
    if fields[field] then
      return select(2, shop.trade.make(player, order))
    end
  end
  if fields.items then
    window.ware = window.wares[minetest.explode_table_event(fields.items).row - 1] or window.ware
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
