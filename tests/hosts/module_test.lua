-- The Lua module, under whichever Lua runs this. Five potions cost 100 * (1.01^5 - 1) / 0.01 = 510.1.
local ducat = require("ducat")
local economy_file, start = arg[1], 1767571200
local failures = 0

local function same(actual, expected)
  if actual ~= expected or tostring(actual) ~= tostring(expected) then
    error(("expected %s, got %s"):format(tostring(expected), tostring(actual)), 2)
  end
end

local function refused(expected, result, message, code)
  if result ~= nil or type(message) ~= "string" or message == "" or code ~= expected then
    error(("expected %s, got %s, %s, %s"):format(expected, tostring(result), tostring(message), tostring(code)), 2)
  end
end

local function raises(words, ...)
  local fine, message = pcall(...)
  if fine or not message:find(words, 1, true) then
    error(("expected an error with '%s', got %s"):format(words, tostring(message)), 2)
  end
end

local vendors_file = economy_file:gsub("economy%.toml$", "vendors.toml")

local function test(name, body, file)
  local shop = assert(ducat.open({economy_file = file or economy_file, now = start, collect_log = true}))
  local fine, problem = xpcall(function() body(shop) end, debug.traceback)
  shop:close()
  if not fine then
    failures = failures + 1
    print(name .. ": " .. problem)
  end
end

test("trades, retries and refunds", function(shop)
  same(shop:quote("buy", nil, "potion", 5), 511)
  refused("price_changed", shop:buy("alice", "potion", 5, {limit = 510}))
  local receipt = assert(shop:buy("alice", 7, 5, {limit = 511, id = 42}))
  same(receipt.total, 511)
  same(receipt.duplicate, false)
  same(shop:buy("alice", "potion", 5, {limit = 511, id = "42"}).duplicate, true)
  same(shop:quote("buy", "alice", "potion"), 106)
  assert(shop:refund(42, 4, {who = "gm"}))
  same(shop:quote("buy", "alice", "potion"), 101)
  local cart = {{item = "pelt", quantity = 3}, {item = "sword", quality = 0.5}}
  same(shop:quote("sell", "alice", cart), 325)
  same(shop:sell("alice", cart, {modifier = 0.8}).total, 260)
  same(shop:buy("alice", "potion", 5, {market = "port", flat = true}).total, 500)
  same(shop:buy("alice", "potion", 1, {bound = true, modifier = 0}).total, 0)
  same(shop:buy("alice", "potion", 1, {paid = 3}).total, 3)
  same(shop:buy("alice", "potion", 1, {paid = 0}).total, 0)
  refused("price_changed", shop:buy("alice", "potion", 1, {limit = 0}))
  refused("unknown_item", shop:buy("alice", "cake"))
  refused("unknown_market", shop:buy("alice", "potion", 1, {market = "moon"}))
  refused("not_traded", shop:buy("alice", "pelt"))
end)

test("flows, trades between players, signals and governors", function(shop)
  assert(shop:report_flow("quests", 70, {player = "alice", currency = "gold"}))
  for _ = 1, 2 do assert(shop:report_flow("quests", -20, {id = "fee"})) end
  refused("bad_argument", shop:report_flow("quests", 1, {currency = "shells"}))
  raises("amount must be an exact whole number", shop.report_flow, shop, "quests", 0 / 0)
  raises("playr", shop.report_flow, shop, "quests", 1, {playr = "alice"})
  assert(shop:tick(start + 3600))
  same(shop:quote("buy", nil, "ticket"), 10 + 70 - 20)

  same(shop:player_price("potion"), false)
  for pair = 1, 20 do assert(shop:report_trade("potion", 4, 302, {buyer = 2 * pair, seller = 2 * pair + 1})) end
  same(shop:status().players, 41)
  same(shop:player_price("potion"), 75.5)
  refused("unknown_item", shop:player_price("cake"))

  assert(shop:set_signal("war", 30))
  assert(shop:set_signal("war", 5, "port"))
  same(shop:quote("buy", nil, "sword"), 1030)
  same(shop:quote("buy", nil, "sword", 1, {market = "port"}), 1005)

  same(shop:governors()[1].measure, nil)
  assert(shop:set_stat("alice", "gold", 9000.5))  -- the other 40 have none, and do not count
  for _ = 1, 50 do assert(shop:buy("alice", "bread")) end
  assert(shop:tick(start + 86400))
  local governor = shop:governors()[1]
  same(governor.rule .. " " .. governor.state, "steady steering")
  same(governor.measure, 9000.5)
  same(governor.watching, false)
end, (economy_file:gsub("economy%.toml$", "money.toml")))

test("an event that adds happens once for each id", function(shop)
  local before = shop:status().last_event
  for _ = 1, 2 do
    assert(shop:complete("alice", "raid", "a"))
    assert(shop:add_stat("alice", "gold", 200, "b"))
    assert(shop:change_stats("alice", {add = {gold = 300}}, "c"))
    assert(shop:add_influence("guild", 5, nil, "d"))
  end
  same(shop:status().last_event, before + 4)
  same(shop:quote("buy", "alice", "sword"), 505)
end)

test("lists, changes, offers and explanations", function(shop)
  same(table.concat(shop:items(), " "), "potion pelt sword ticket")
  same(table.concat(shop:items("drinks"), " "), "potion")
  same(table.concat(shop:markets(), " "), "town port")
  local list = assert(shop:prices("alice"))
  same(list[2].item .. list[2].buy_code .. list[2].sell, "peltnot_traded25")
  local offer = assert(shop:offer("buy", "alice", {7, "pelt"}))
  same(offer.lines[1].item .. ":" .. offer.lines[1].price .. offer.lines[2].code, "7:100not_traded")
  same(#shop:changes("alice", list), 0)
  assert(shop:buy("bob", "potion", 5))
  local changed = shop:changes("alice", list)
  same(#changed, 1)
  same(changed[1], list[1])
  same(list[1].buy, 106)

  local why = assert(shop:explain("buy", "alice", "potion"))
  same(why.total .. why.rules[1].type .. tostring(why.guard), "106demandnil")
  assert(math.abs(why.rules[1].multiplier - 1.01 ^ 5) < 1e-12)
  same(shop:take(offer, "potion", 2).total, 200)
  assert(shop:tick(offer.expires + 1))
  assert(shop:now() == start + 61)
  refused("offer_expired", shop:take(offer, {{item = "potion"}}))
end)

test("what players do", function(shop)
  same(shop:login("alice"), true)
  same(shop:status().online, 1)
  assert(shop:set_stat("alice", "gold", 100) and shop:add_stat("alice", "gold", 200))
  same(shop:quote("buy", "alice", "sword"), 1003)
  assert(shop:change_stats("alice", {set = {gold = 400}, add = {gold = 100}}) and shop:complete("alice", "raid"))
  assert(shop:join("alice", "guild") and shop:add_influence("guild", 1))
  same(shop:quote("buy", "alice", "sword"), 455)
  assert(shop:join("alice", nil) and shop:logout("alice") and shop:report_population("crowd", 7))
  same(shop:quote("buy", "alice", "sword") .. " " .. shop:quote("buy", nil, "ticket"), "505 17")
  assert(shop:forget("alice"))
  same(shop:buy("alice", "sword").total, 500)
  assert(shop:import_players({{name = 12, stats = {gold = 700}, missions = {raid = 1}, last_seen = start}}))
  same(shop:quote("buy", "12", "sword"), 257)
  assert(shop:forget("12") and shop:import_players({{name = "12", stats = {gold = 900}}}))
  same(shop:quote("buy", "12", "sword"), 259)
end)

local function spelled(amounts)
  local words = {}
  for name, amount in pairs(amounts) do words[#words + 1] = name .. ":" .. amount end
  table.sort(words)
  return table.concat(words, " ")
end

test("a vendor's window, offers and explanations", function(shop)
  same(table.concat(shop:vendors(), " "), "bertha 42")
  same(#shop:wares(nil, 42), 0)
  refused("unknown_vendor", shop:wares(nil, "nobody"))
  assert(shop:buy("alice", "potion", 2, {vendor = "bertha"}))
  local wares = assert(shop:wares("alice", "bertha"))
  local potion, arrow, barter = wares[1], wares[2], wares[4]
  same(table.concat({potion.item, potion.buy.price, potion.sell.price, potion.buy.left}, " "), "potion 80 30 3")
  assert(potion.buy.more_at == start + 3600 and potion.buy.base_price == 80 and potion.buy.change == 0)
  same(arrow.bundle .. arrow.sell.code .. tostring(arrow.sell.price or arrow.buy.left), "200not_tradednil")
  same(barter.listing .. barter.costs[2].name .. barter.costs[2].amount .. wares[5].buy.currency, "barteriron2honor")
  assert(barter.costs[2].is_item and not barter.costs[1].is_item)
  assert(shop:set_stock("bertha", "potion", 0))
  local sold_out = shop:wares(nil, "bertha")[1].buy
  same(sold_out.code .. sold_out.price, "limit_reached80")

  local offer = assert(shop:offer_wares("buy", "alice", "bertha"))
  same(offer.lines[2].item .. offer.lines[2].bundle .. offer.lines[4].listing, "arrow200barter")
  same(shop:take(offer, "helm", 1, {listing = "barter"}).total, 500)
  local why = assert(shop:explain("buy", nil, "helm", {vendor = "bertha", listing = "barter"}))
  same(why.vendor .. why.bundle .. spelled(why.costs), "bertha1badge:3 iron:2")
end, vendors_file)

test("a bill is the same in a quote, a receipt and an outcome", function(shop)
  local cart = {{item = "helm", quantity = 2, listing = "barter"}, {item = "cape", quantity = 3, limit = 3 * 6 - 1},
    {item = "potion", base_price = 250}}
  local terms = {vendor = "bertha"}
  refused("price_changed", shop:buy("alice", cart, terms))
  cart[2].limit = 3 * 6
  local bills = {assert(shop:bill("buy", "alice", cart, terms)), (assert(shop:buy("alice", cart, terms)))}
  assert(shop:buy_async("alice", cart, terms) and shop:close())
  bills[3] = assert(shop:next_outcome().receipt)
  for _, bill in ipairs(bills) do
    same(bill.total, 2 * 500 + 250)
    same(table.concat(bill.lines, " "), "1000 18 250")
    same(spelled(bill.totals) .. " + " .. spelled(bill.costs), "gold:1250 honor:18 + badge:6 iron:4")
  end
end, vendors_file)

test("wallets, buy-backs and purchases", function(shop)
  refused("cannot_afford", shop:buy("alice", "potion", 1, {wallet = 0}))
  same(shop:quote("buy", nil, "potion", 2, {base_price = 250}), 500)
  assert(shop:sell("alice", "potion", 3, {vendor = "bertha", id = "sale"}))
  refused("cannot_afford", shop:buy_back("sale", nil, 3 * 30 - 1))
  same(shop:buy_back("sale", 2).total, 2 * 30)

  local terms, purse = {vendor = "bertha", listing = "barter"}, {wallet = 1499}
  local purchase = {id = "p", item = "helm", quantity = 3, shown_total = 1500, terms = terms}
  refused("cannot_afford", shop:purchase("alice", purchase, purse, 2))
  purse.wallet = 2000
  local delivery = assert(shop:purchase("alice", purchase, purse, 2))
  same(delivery.units .. spelled(delivery.costs) .. purchase.stage, "2badge:6 iron:4delivered")
  same(purchase.is_open, false)
  same(shop:purchase("alice", purchase, purse, 2).units, 0)
  same(purse.wallet, 2000 - 2 * 500)
  raises("the purchase has no shown_total", shop.purchase, shop, "alice", {id = "q", item = "helm"}, purse, 1)
  raises("the purse must be a table", shop.purchase, shop, "alice", purchase, 2000, 1)
end, vendors_file)

test("an account shares a limit, and a rename frees the old name", function(shop)
  assert(shop:buy("alice", "ticket", 2) and shop:set_account("alice", 9) and shop:set_account("bob", "9"))
  refused("limit_reached", shop:buy("bob", "ticket"))
  assert(shop:rename("alice", "alicia"))
  refused("limit_reached", shop:buy("alicia", "ticket"))
  same(shop:buy("alice", "ticket").total, 10)
end, vendors_file)

test("text and rows", function()
  local source = {
    economy_text = "vendors.gorn.buys = ['raw']",
    items = {{name = "default:iron", id = 501, price = 1.125, tags = {"raw", "metal"}}, {name = 'a, "b"', price = 40}},
    listings = {{vendor = "gorn", item = 'a, "b"', price = 30, sell_price = false, cost = {[501] = 2, badge = 3}}},
  }
  for number = 1, 100 do source.listings[number + 1] = {vendor = 7, item = 501, listing = number, price = number} end
  local shop = assert(ducat.open(source))
  same(shop:quote("buy", nil, 501, 8), 9)
  same(shop:quote("sell", nil, 501, 16, {vendor = "gorn"}), 9)
  same(shop:wares(nil, 7)[100].buy.price, 100)
  same(spelled(shop:bill("buy", nil, 'a, "b"', 1, {vendor = "gorn"}).costs), "badge:3 default:iron:2")
  refused("not_traded", shop:quote("sell", nil, 'a, "b"', 1, {vendor = "gorn"}))

  source.listings[101].price = 99
  local moved = assert(shop:preview(source)).prices[1]
  same(table.concat({moved.vendor, moved.listing, moved.before, moved.after}, " "), "7 100 100 99")
  assert(shop:apply(source))
  source.listings[3].item = "cake"
  local result, message, code = shop:apply(source)
  refused("bad_config", result, message, code)
  assert(message:find(":4") and message:find("cake"), message)
  refused("bad_config", shop:apply({}))
  same(shop:wares(nil, 7)[100].buy.price, 99)
  raises("price in row 1 of items must be a finite", shop.apply, shop, {items = {{name = "a", price = 0 / 0}}})
  raises("cost in row 1 of listings must be a number", shop.apply, shop, {listings = {{cost = {"badge"}}}})
  raises("row 2 of items must be a table", shop.apply, shop, {items = {{name = "a"}, "b"}})
  refused("bad_config", shop:apply({listings = {}}))
  assert(shop:apply({economy_text = "# no vendors", items = "name,price\npotion,5\n"}))
  same(shop:quote("buy", nil, "potion") .. #shop:vendors(), "50")
  assert(shop:close())
end)

test("64-bit ids", function(shop)
  assert(shop:set_stat("18446744073709551615", "gold", 100))
  same(shop:quote("buy", "18446744073709551615", "sword"), 1001)
  same(shop:quote("buy", "18446744073709551614", "sword"), 1000)
  raises("as strings", shop.login, shop, 2 ^ 53)
end)

test("operators", function(shop)
  assert(shop:pin("potion", {buy = 42}, {who = "gm", why = "testing"}))
  same(shop:explain("buy", nil, "potion").guard .. shop:quote("buy", nil, "potion"), "pin42")
  assert(shop:unpin("potion") and shop:freeze({family = "drinks"}))
  refused("frozen", shop:buy("alice", "potion"))
  assert(shop:thaw({family = "drinks"}) and shop:buy("alice", "potion", 5))
  assert(shop:reset_counters({}, "demand") and shop:reset_marks({}) and shop:set_quota("tickets", 1))
  same(shop:quote("buy", nil, "potion") .. " " .. shop:quote("buy", nil, "ticket"), "100 5")
  assert(shop:metrics():find("# TYPE ducat_"))

  assert(shop:tick(start + 365 * 86400))
  local alerts = shop:alerts()
  same(#alerts .. alerts[1].kind .. shop:log()[1].level .. #shop:alerts(), "1clock_leapwarning0")
  assert(shop:confirm_leap() and shop:tick() and shop:now() == start + 365 * 86400)

  local changed = os.tmpname()
  local file = assert(io.open(changed, "w"))
  file:write("[markets.town]\n[items.potion]\nprice = 300\n[items.sword]\nid = 7\nprice = 9\n")
  file:close()
  same(shop:quote("buy", nil, 7), 100)
  same(shop:preview(changed).prices[1].after, 300)
  assert(#shop:apply(changed).differences > 0)
  os.remove(changed)
  same(shop:quote("buy", nil, 7), 9)
  assert(not shop:apply(changed))
end)

test("a name means its new holder, and one that is given up still means what it did", function(shop)
  local function apply(text)
    local changed = os.tmpname()
    local file = assert(io.open(changed, "w"))
    file:write(text)
    file:close()
    assert(shop:apply(changed))
    os.remove(changed)
  end
  local function price(item, market) return shop:quote("buy", nil, item, 1, {market = market}) end
  apply("[markets.town]\n[items]\na = {id = 1, price = 10}\nb = {id = 2, price = 20}\n")
  same(price("a", "town") .. " " .. price("b"), "10 20")
  apply("[markets.town]\n[items]\nb = {id = 1, price = 10}\na = {id = 2, price = 20}\n")
  same(price("a") .. " " .. price("b"), "20 10")
  apply("[markets.city]\nrenamed_from = 'town'\n[items]\nc = {id = 1, price = 11}\n")
  same(price("b", "town"), 11)
  refused("unknown_item", price("a"))
end)

test("the collector closes an economy, and its prices are kept", function()
  local database = os.tmpname()
  local function open() return ducat.open({economy_file = economy_file, database_file = database, now = start}) end
  local function visit()
    local shop = assert(open())
    local event = shop:buy("alice", "potion", 5).event
    assert(shop:wait_durable(event, 60) and shop:flush() and shop:durable_event() == event)
    refused("database_in_use", open())
  end
  coroutine.wrap(visit)()
  collectgarbage()
  collectgarbage()
  local shop = assert(open())
  same(shop:quote("buy", nil, "potion"), 106)
  assert(shop:close())
  for _, suffix in ipairs({"", "-wal", "-shm", "-lock"}) do os.remove(database .. suffix) end
end)

-- Only LuaJIT can fork without another module.
local has_ffi, ffi = pcall(require, "ffi")
if has_ffi then
  ffi.cdef("int fork(void); int waitpid(int, int*, int); void _exit(int); unsigned alarm(unsigned);")
  test("a forked child is refused with the cause, and leaves its parent's outcomes alone", function(shop)
    local ticket = assert(shop:buy_async("alice", "potion", 5))
    local child = ffi.C.fork()
    if child == 0 then
      ffi.C.alarm(60)
      ffi.C._exit(pcall(function()
        for _, call in ipairs({{"quote", "buy", "alice", "potion"}, {"buy", "alice", "potion"}, {"now"}, {"flush"},
                               {"alerts"}, {"log"}, {"next_outcome"}, {"close"}}) do
          local result, message, code = shop[call[1]](shop, call[2], call[3], call[4])
          refused("closed", result, message, code)
          assert(message:find("forked"))
        end
        debug.getmetatable(shop).__gc(shop)
      end) and 0 or 1)
    end
    local status = ffi.new("int[1]")
    same(ffi.C.waitpid(child, status, 0), child)
    same(status[0], 0)
    assert(shop:close())
    same(shop:next_outcome().ticket, ticket)
  end)
end

test("orders sent without waiting are all answered, in order, by close at the latest", function(shop)
  assert(shop:login("alice"))
  local offer = assert(shop:offer("buy", "bob", {"potion"}))
  local tickets = {
    assert(shop:buy_async("alice", "potion", 5, {id = "first"})),
    assert(shop:buy_async("alice", "potion", 1, {limit = 1})),
    assert(shop:take_async(offer, "potion", 2)),
  }
  same(shop:receipt("first").total, 511)
  refused("unknown_order", shop:receipt("second"))
  refused("unknown_item", shop:buy_async("alice", "unicorn"))
  assert(shop:forget("alice"))
  for _ = 1, 200 do tickets[#tickets + 1] = assert(shop:sell_async("alice", {{item = "pelt"}})) end
  assert(shop:close())
  local totals = {511, false, 200}
  for index, ticket in ipairs(tickets) do
    local outcome = shop:next_outcome()
    same(outcome.ticket, ticket)
    if index == 2 then
      refused("price_changed", outcome.receipt, outcome.message, outcome.code)
    else
      same(outcome.receipt.total, totals[index] or 25)
    end
  end
  same(shop:next_outcome(), nil)
  refused("closed", shop:buy_async("alice", "potion"))
end)

test("wrong use", function(shop)
  raises("ducat.economy expected", shop.buy, "alice", "potion")
  raises("ducat.economy expected", shop.close, io.stdout)
  raises("player must be a string, not nil", shop.buy, shop, nil, "potion")
  raises("unknown key limt", shop.buy, shop, "alice", "potion", 1, {limt = 5})
  raises("quantity must be a number", shop.buy, shop, "alice", "potion", {limit = 5})
  raises("a cart must be a list", shop.buy, shop, "alice", {item = "potion"})
  raises("a cart takes no quantity", shop.buy, shop, "alice", {{item = "potion"}}, nil, {limit = 5})
  raises("the target must be", shop.freeze, shop, nil)
  raises("unknown key databse", ducat.open, {economy_file = economy_file, databse = "x"})
  raises("too many arguments", ducat.open, {economy_file = economy_file}, "economy.db")
  raises("too many arguments", ducat.open, economy_file, nil, {manual_ticks = true})
  raises("poll next_outcome", shop.buy_async, shop, "alice", "potion", 1, {}, print)
  raises("poll next_outcome", shop.sell_async, shop, "alice", {{item = "pelt"}}, nil, print)
  refused("bad_argument", ducat.open({economy_file = economy_file, cluster = {}}))
  refused("bad_argument", shop:freeze(""))
  refused("bad_argument", shop:freeze({family = ""}))
  refused("bad_argument", shop:items(""))
  refused("bad_argument", shop:buy("alice", "potion", 1, {id = ""}))
  refused("bad_argument", shop:login("ali\0ce"))
  for _, quantity in ipairs({0, -1, 1.5, 0 / 0, math.huge, 1e300}) do
    refused("bad_quantity", shop:buy("alice", "potion", quantity))
  end
  same(shop:status().players, 0)
  assert(not ducat.open(economy_file .. ".missing"))
  assert(shop:close())
  refused("closed", shop:close())
  refused("closed", shop:quote("buy", nil, "potion"))
  refused("closed", shop:now())
end)

test("any arguments give a result, a refusal or an error, open or closed", function(shop)
  local values = {"buy", "alice", "potion", "", "\255", 7, -1, 0.5, 0 / 0, math.huge, 2 ^ 62, true, print, io.stdout,
    shop, {}, {"potion"}, {{}}, {{item = "potion"}}, {{item = {}}}, {number = "1"}, {market = "port", id = 1},
    {set = {[true] = 1}}, {{name = "x", stats = {gold = "much"}}}, {item = "potion"}, {buy = -1}}
  local function any() return values[math.random(#values + 8)] end
  local methods = {}
  for name in pairs(debug.getmetatable(shop).__index) do
    methods[#methods + 1] = name ~= "close" and name or nil
  end
  table.sort(methods)
  math.randomseed(1)
  for round = 1, 40000 do
    local name = methods[round % #methods + 1]
    local fine, result, message, code = pcall(shop[name], shop, any(), any(), any(), any(), any())
    assert(not fine or result ~= nil or name == "next_outcome" or (message and code ~= "internal"), name)
    if round == 30000 then assert(shop:close()) end
  end
end)

test("replies are collected, and survive finalizers that ask for others", function(shop)
  local newproxy, busy = rawget(_G, "newproxy"), true
  local function finalizer() return busy and shop:explain("buy", nil, "sword") end
  for _ = 1, 3000 do
    if newproxy then getmetatable(newproxy(true)).__gc = finalizer else setmetatable({}, {__gc = finalizer}) end
    same(shop:explain("buy", nil, "potion").rules[1].rule, "demand")
  end
  busy = false
  collectgarbage()
  local before = collectgarbage("count")
  for _ = 1, 20000 do shop:explain("buy", nil, "potion") end
  assert(collectgarbage("count") < before + 4000, "20,000 explanations take over 10 MB unless collected")
end)

-- One stays open, with its threads running, for the interpreter's own shutdown to close.
package.loaded.left_open = assert(ducat.open(economy_file))
os.exit(failures == 0 and 0 or 1, true)
