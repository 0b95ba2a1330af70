std = "min"
max_line_length = 120
files["integration/luanti"] = {
  std = "luajit",
  globals = {"ducat_shop"},
  read_globals = {"minetest", "ItemStack", table = {fields = {"indexof"}}},
}
files["tests/hosts/luanti_helper"] = {read_globals = {"minetest", "ducat_shop"}}
