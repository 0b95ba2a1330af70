-- Three missions that suit any game. Each player can finish each once.
local shop = ...
local missions = {}

local size = tonumber(minetest.settings:get("ducat_shop.mission_size")) or 200
local reward = tonumber(minetest.settings:get("ducat_shop.mission_reward")) or 100
local built_in = {
  {name = "miner", task = "dig %d nodes", hook = minetest.register_on_dignode, player_argument = 3},
  {name = "builder", task = "place %d nodes", hook = minetest.register_on_placenode, player_argument = 3},
  {name = "crafter", task = "craft %d times", hook = minetest.register_on_craft, player_argument = 2},
}

---@param player ObjectRef
---@param mission string
function missions.complete(player, mission)
  shop.reports.check(shop.economy:complete(player:get_player_name(), mission))
end

local done = -1

---@param mission table
---@return string
local function progress_key(mission)
  return "ducat_shop:mission_" .. mission.name
end

---@param player ObjectRef
---@return string
function missions.describe(player)
  local lines = {}
  for index, mission in ipairs(built_in) do
    local progress = player:get_meta():get_int(progress_key(mission))
    local state = progress == done and "done" or ("%d so far"):format(progress)
    local task = mission.task:format(size)
    lines[index] = ("%s: %s for %s (%s)"):format(mission.name, task, shop.words.coins(reward), state)
  end
  return table.concat(lines, "\n")
end

---@param player ObjectRef
---@param mission table
local function advance(player, mission)
  local meta, key = player:get_meta(), progress_key(mission)
  local progress = meta:get_int(key)
  if progress == done then
    return
  elseif progress + 1 < size then
    meta:set_int(key, progress + 1)
    return
  end
  meta:set_int(key, done)
  missions.complete(player, mission.name)
  shop.wallet.pay(player, reward, "missions")
  minetest.chat_send_player(player:get_player_name(),
    ("You finished the %s mission and earned %s."):format(mission.name, shop.words.coins(reward)))
end

for _, mission in ipairs(built_in) do
  mission.hook(function(...)
    local player = select(mission.player_argument, ...)
    -- Machines dig and place too, as nobody or as a table that imitates a player.
    if type(player) == "userdata" and player:is_player() then
      advance(player, mission)
    end
  end)
end

return missions
