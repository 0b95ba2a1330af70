-- What the server tells ducat as it runs, and what ducat tells the server's log.
local economy = (...).economy
local reports = {}

--- Takes the results of a call whose failure should not stop the game.
---@param done any
---@param problem string?
---@param code string?
function reports.check(done, problem, code)
  if not done and code ~= "closed" then
    minetest.log("warning", "[ducat_shop] " .. problem)
  end
end

local function pass_on_log()
  for _, line in ipairs(economy:log()) do
    minetest.log(line.level == "error" and "error" or "warning", "[ducat_shop] " .. line.message)
  end
end

minetest.register_globalstep(pass_on_log)

minetest.register_on_joinplayer(function(player)
  reports.check(economy:login(player:get_player_name()))
end)

minetest.register_on_leaveplayer(function(player)
  reports.check(economy:logout(player:get_player_name()))
end)

minetest.register_on_shutdown(function()
  for _, player in ipairs(minetest.get_connected_players()) do
    reports.check(economy:logout(player:get_player_name()))
  end
  reports.check(economy:close())
  pass_on_log()
end)

return reports
