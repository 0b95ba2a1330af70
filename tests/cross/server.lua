-- Reads an economy's and a database's paths. Then it buys a potion, once and again for each line, and prints the total
-- when that is on disk.
local economy, _, code = require("ducat").open(io.read(), io.read())
if not economy then return print(code) end
repeat
  local receipt = assert(economy:buy("ann", "potion", 1))
  assert(economy:flush())
  print(receipt.total)
  io.stdout:flush()
until not io.read()
