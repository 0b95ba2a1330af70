-- What the scripted player cannot do by itself.
local function command(name, run)
  minetest.register_chatcommand(name, {func = function(caller, text)
    return true, run(minetest.get_player_by_name(caller), text)
  end})
end

command("mark", function() return "mark" end)
command("bag", function(player)
  local stacks = {}
  for _, stack in ipairs(player:get_inventory():get_list("main")) do
    stacks[#stacks + 1] = not stack:is_empty() and stack:get_name() .. " " .. stack:get_count() or nil
  end
  return "[" .. table.concat(stacks, ", ") .. "]"
end)
command("receive", function(player, stack) player:get_inventory():add_item("main", stack) end)
command("quest", function(player, mission) ducat_shop.complete(player, mission) end)
command("earn", function(player, text)
  local amount, source = text:match("(%S+) ?(.*)")
  ducat_shop.add_coins(player, tonumber(amount), source ~= "" and source or nil)
end)
command("dig", function(player)
  local place = player:get_pos():round()
  minetest.load_area(place)
  minetest.node_dig(place, {name = "default:dirt", param1 = 0, param2 = 0}, player)
end)
