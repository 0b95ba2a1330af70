local folder = minetest.get_modpath(minetest.get_current_modname())

-- The insecure environment and the native module stay local: either would let another mod reach any file.
local insecure = minetest.request_insecure_environment()
if not insecure then
  error("ducat_shop loads a native module, so add it to secure.trusted_mods in minetest.conf", 0)
end
local package = insecure.package
local module_file = package.searchpath("ducat", folder .. "/?.so;" .. package.cpath)
if not module_file then
  error("ducat_shop cannot find ducat.so for LuaJIT. Install ducat, or copy that file into " .. folder, 0)
end
local ducat = assert(package.loadlib(module_file, "luaopen_ducat"))()

local data_folder = minetest.get_worldpath() .. "/ducat"
local economy_file = data_folder .. "/economy.toml"
minetest.mkdir(data_folder)
if table.indexof(minetest.get_dir_list(data_folder, false), "economy.toml") == -1 then
  local starter = assert(io.open(folder .. "/economy.toml"))
  assert(minetest.safe_file_write(economy_file, starter:read("*a")), "ducat_shop cannot write " .. economy_file)
  starter:close()
end

local economy, problem =
  ducat.open({economy_file = economy_file, database_file = data_folder .. "/economy.db", collect_log = true})
if not economy then
  error("ducat_shop: " .. problem, 0)
end

local shop = {economy = economy, economy_file = economy_file}
for part in ("words reports wallet missions bag catalog trade why form commands"):gmatch("%S+") do
  shop[part] = assert(loadfile(folder .. "/" .. part .. ".lua"))(shop)
end

-- For other mods. Each takes an online player's ObjectRef.
ducat_shop = {
  show = shop.form.show,
  coins = shop.wallet.coins,
  add_coins = shop.wallet.pay,
  complete = shop.missions.complete,
}
