-- A price in a player's words.
local shop = ...
local why = {}

-- For each type of rule: why it raises a price and, if that differs, why it lowers one.
local causes = {
  demand = {"players have been buying these", "players have been selling these"},
  quota = {"of how many have been traded lately"},
  stock = {"the shop is short of these", "the shop has plenty"},
  ladder = {"you have traded these before"},
  mission = {"of the missions that players have finished"},
  population = {"of how the server's players are doing"},
  player = {"of your own progress"},
  standing = {"of your group's standing here"},
  time = {"prices rise as time passes", "prices fall as time passes"},
  random = {"the market is up", "the market is down"},
  fixed = {"of a surcharge", "of a reduction"},
}

local holds = {
  min_price = "It is as low as the shop lets it go.",
  max_price = "It is as high as the shop lets it go.",
  resale_window = "It is held there by an earlier trade, so that nobody profits by trading it back.",
  par = "It is held there so that nobody profits by buying and selling it back.",
  pin = "An admin has fixed this price for now.",
}

---@param effect table
---@return string?
local function describe_rule(effect)
  local percent = (effect.multiplier - 1) * 100
  local change = effect.addition ~= 0 and effect.addition or percent
  if not effect.acts or math.abs(change) < 0.05 then
    return nil
  end
  local cause = causes[effect.type] or {"of a shop rule"}
  local amount = ("%.1f"):format(math.abs(change)):gsub("%.0$", "")
  return ("%s%s %s because %s (%s)."):format(amount, effect.addition ~= 0 and " coins" or "%",
    change > 0 and "more" or "less", change < 0 and cause[2] or cause[1], (effect.rule:gsub("_", " ")))
end

---@param lines string[]
---@param opening string
---@param explanation table?
local function describe_side(lines, opening, explanation)
  if not explanation or explanation.refusal == "not_traded" then
    return
  end
  lines[#lines + 1] = ("%s %s%s%s. The usual price is %.10g."):format(opening, shop.words.coins(explanation.total),
    shop.words.costs(explanation.costs), explanation.bundle > 1 and (" for %d"):format(explanation.bundle) or "",
    explanation.base * explanation.bundle)
  local function add(sentence)
    lines[#lines + 1] = sentence and "  " .. sentence
  end
  if explanation.guard ~= "pin" then
    for _, effect in ipairs(explanation.rules) do
      add(describe_rule(effect))
    end
  end
  add(holds[explanation.guard or explanation.bound])
  add(explanation.refusal and "It cannot be traded right now.")
end

---@param player ObjectRef
---@param wares table[] of one item
---@return string
function why.describe(player, wares)
  local function explain(side)
    local ware = shop.catalog.best(wares, side)
    return shop.economy:explain(side, player:get_player_name(), ware.item, shop.catalog.terms(ware))
  end
  local lines = {}
  describe_side(lines, shop.catalog.title(wares[1].item) .. " costs", explain("buy"))
  describe_side(lines, "The shop pays", explain("sell"))
  return #lines > 0 and table.concat(lines, "\n") or "The shop does not trade that."
end

return why
