-- A second node, which has no economy file. Arguments: the module, the servers, a database.
package.cpath = arg[1]
local economy = assert(require("ducat").open({
  database_file = arg[3],
  cluster = {servers = arg[2], realm = "main", node = "west", timeout = 60, join_timeout = 90},
}))
local ticket = assert(economy:buy_async("bob", "potion", 1, {id = "lua"}))
assert(economy:receipt("lua").total == 101)
local cluster = economy:status().cluster
assert(cluster.node == "west" and #cluster.nodes == 2 and cluster.nodes[1].name == "east")
assert(economy:close())
local outcome = economy:next_outcome()
assert(outcome.ticket == ticket and outcome.receipt.total == 101)
