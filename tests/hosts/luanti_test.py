"""The mod as installed, in Minetest Game on a real server: luanti_test.py BUILD_FOLDER SERVER"""
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from math import ceil, floor
from pathlib import Path
from typing import Any, Callable

from luanti_player import PATIENCE_SECONDS, Player, plain

BUILD, SERVER = Path(sys.argv[1]), sys.argv[2]
FORM = "ducat_shop:shop"
SETTINGS = """
bind_address = 127.0.0.1
ipv6_server = false
server_announce = false
serverlist_url =
mg_name = singlenode
name = owner
dedicated_server_step = 0.01
chat_message_limit_per_10sec = 0
chatcommand_msg_time_threshold = 1000
ducat_shop.starting_coins = 1000
ducat_shop.mission_size = 2
"""


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def walk(first: float, step: float, units: int) -> float:
    return sum(first * step**unit for unit in range(units))


class ShopTest(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.world, self.log = self.home / "world", self.home / "server.log"
        install = ["cmake", "--install", str(BUILD), "--component", "luanti", "--prefix", str(self.home / "prefix")]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        shutil.copytree(next(self.home.glob("prefix/**/ducat_shop")), self.world / "worldmods/ducat_shop")
        shutil.copytree(Path(__file__).with_name("luanti_helper"), self.world / "worldmods/luanti_helper")
        (self.world / "world.mt").write_text("gameid = minetest\n" + "".join(
            f"{store}backend = sqlite3\n" for store in ("", "auth_", "player_", "mod_storage_")))

    def launch(self, settings: str) -> None:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        config = self.home / "minetest.conf"
        config.write_text(f"{SETTINGS}port = {self.port}\n{settings}\n")
        # The scripted player can register but not log in. Wallets and inventories are in another file.
        (self.world / "auth.sqlite").unlink(missing_ok=True)
        with self.log.open("w") as log:
            self.server = subprocess.Popen(
                [SERVER, "--config", str(config), "--world", str(self.world), "--logfile", ""],
                env={"HOME": str(self.home), "LUA_CPATH": f"{self.home}/?.so"}, stdout=log, stderr=log)
        self.addCleanup(self.end_after_failure, self.server)

    def end_after_failure(self, server: subprocess.Popen[bytes]) -> None:
        if server.returncode is None:
            server.kill()
            server.wait()
            print(self.log.read_text(), file=sys.stderr)

    def start(self) -> None:
        self.launch("secure.trusted_mods = ducat_shop")
        wait_until(lambda: "listening on" in self.log.read_text() or self.server.poll() is not None)
        self.assertIn("listening on 127.0.0.1", self.log.read_text())

    def stop(self) -> None:
        self.server.terminate()
        self.assertEqual(self.server.wait(PATIENCE_SECONDS), 0, self.log.read_text())
        self.assertNotRegex(self.log.read_text(), "ERROR|WARNING.*ducat")

    def join(self, name: str) -> Player:
        player = Player(self.port, name)
        self.addCleanup(player.link.socket.close)
        return player

    def ducat(self, *arguments: str) -> Any:
        database = str(self.world / "ducat/economy.db")
        return json.loads(subprocess.check_output([str(BUILD / "ducat"), *arguments, "--db", database, "--json"]))

    def test_trade_restart_and_steer(self) -> None:
        self.start()
        alice = self.join("alice")
        cost, earned = ceil(walk(10, 1.01, 20)), floor(walk(4 * 1.01**20, 0.99, 3))
        wallet = f"You have {1000 - cost + earned} coins."
        self.assertIn(f"You bought 20 Apple for {cost} coins.", alice.say("/buy apple 20"))
        self.assertEqual(alice.say("/sell default:apple 3"), f"You sold 3 Apple for {earned} coins. {wallet}")
        demand = 1.01**20 * 0.99**3
        listed = f"default:apple: buy {ceil(10 * demand)}, sell {floor(4 * demand)} (grocer)"
        self.assertEqual(alice.say("/prices default:apple"), listed)
        self.assertIn(f"{100 * demand - 100:.1f}% more because players have been buying", alice.say("/why apple"))
        self.stop()

        self.start()
        alice = self.join("alice")
        self.assertEqual(alice.say("/prices default:apple"), listed)
        self.assertEqual(alice.say("/wallet"), wallet)
        self.assertEqual(alice.say("/bag"), "[default:apple 17]")
        self.ducat("pin", "default:apple", "--buy", "77")
        self.assertIn("An admin has fixed this price", alice.say("/why apple"))
        self.assertIn("for 77 coins", alice.say("/buy apple"))
        self.ducat("freeze", "default:apple")
        self.assertIn("suspended", alice.say("/buy apple"))

        owner, economy = self.join("owner"), self.world / "ducat/economy.toml"
        economy.write_text(economy.read_text().replace("price = 500", "price = 650"))
        self.assertIn("privilege", alice.say("/shop_reload"))
        self.assertIn("Applied", owner.say("/shop_reload"))
        self.assertIn("default:diamond: buy 650", alice.say("/prices diamond"))
        economy.write_text("[items.apple]\nprise = 1\n")
        self.assertIn("economy.toml:2", owner.say("/shop_reload"))
        owner.say("/revoke alice interact")
        self.assertIn("interact privilege", alice.say("/buy bread"))
        wait_until(lambda: int(self.ducat("status")["online"]) == 2)
        alice.leave()
        wait_until(lambda: int(self.ducat("status")["online"]) == 1)
        self.stop()

    def test_form_with_the_module_on_luas_path(self) -> None:
        (self.world / "worldmods/ducat_shop/ducat.so").rename(self.home / "ducat.so")
        self.start()
        alice, bob = self.join("alice"), self.join("bob")

        def click(button: str) -> str:
            return alice.submit(FORM, **{button: ""})

        click("buy_one_10")
        alice.say("/shop")
        shown = ceil(walk(24, 1.01, 10))
        self.assertIn(f"buy_ten_{shown};Buy 10 for {shown}]", alice.submit(FORM, items="CHG:4:1"))
        bob.say("/buy bread 5")
        raised = ceil(walk(24 * 1.01**5, 1.01, 10))
        self.assertIn(rf"The price is now {raised} coins\, so nothing was traded", click(f"buy_ten_{shown}"))
        self.assertIn(f"You have {1000 - raised} coins", click(f"buy_ten_{raised}"))
        click(f"buy_ten_{raised}")
        self.assertEqual(alice.say("/bag"), "[farming:bread 10]")
        earned = floor(walk(9.6 * 1.01**15, 0.99, 10))
        self.assertIn(f"Sell 10 for {earned}]", alice.form)
        self.assertIn(f"You have {1000 - raised + earned} coins", click(f"sell_all_{earned}"))
        self.assertEqual(alice.say("/bag"), "[]")

        self.assertIn("item_image[12.4,1.4;1,1;default:pick_steel]", alice.submit(FORM, search="Steel Pickaxe"))
        form = alice.submit(FORM, search="\\]button[0,0;1,1;a;\x1b(c@red)é%")
        self.assertIn(r"search;;\\\]button\[0\,0\;1\,1\;a\; (c@red)é%]", form)
        self.assertEqual(re.findall(r"(\w+)\[", re.sub(r"\\.", "", form)).count("button"), 1)
        for event in ("", "CHG:99:1", "CHG:x:y", "CHG:nan:1"):
            self.assertIn("Nothing matches", alice.submit(FORM, items=event))
        self.stop()

    def test_refusals_wear_and_missions(self) -> None:
        self.start()
        owner = self.join("owner")
        for command, answer in [
                ("/buy", "usage"), ("/buy cake", 'nothing called "cake"'), ("/buy apple -1", "whole numbers"),
                ("/buy apple nan", "whole numbers"), ("/buy apple 0", "at least one"), ("/sell apple", "none to sell"),
                ("/buy apple 99999999999", "refuses"), ("/buy apple 1 9", "price is now 10 coins"),
                ("/buy diamond 2", "costs 1005 coins, and you have 1000"), ("/shop_pay owner -1001", "still has"),
                ("/shop_pay owner 5000000000", "now has 5000001000"), ("/buy apple 3169", "room for only 3168")]:
            self.assertIn(answer, owner.say(command), command)
        self.assertEqual(owner.say("/bag"), "[]")
        owner.say("/buy cobble 100")
        self.assertEqual(owner.say("/bag"), "[default:cobble 99, default:cobble 1]")
        self.assertIn("would pay nothing", owner.say("/sell cobble"))
        self.assertIn("only 100", owner.say("/sell cobble 101"))
        owner.say("/receive default:pick_steel 1 16384")
        owner.say('/receive default:pick_steel 1 0 "\\u0001description\\u0002Mine\\u0003"')
        self.assertIn(f"sold 1 Steel Pickaxe for {160 * 0.4 * 0.75:.0f} coins", owner.say("/sell pick_steel all"))
        self.assertIn("20% less because of a reduction (newcomer discount)", owner.say("/why axe_steel"))

        self.assertEqual([owner.say("/dig") for _ in range(4)],
                         ["", "You finished the miner mission and earned 100 coins.", "", ""])
        self.assertIn("miner: dig 2 nodes for 100 coins (done)", owner.say("/missions"))
        owner.say("/quest miner")
        self.assertIn(f"default:diamond: buy {ceil(500 * 0.98**2)},", owner.say("/prices diamond"))
        self.stop()

    def test_money_outside_the_shop_is_reported(self) -> None:
        self.start()
        owner = self.join("owner")
        for command in ("/shop_pay owner 50", "/shop_pay owner -20", "/shop_pay owner -5000", "/dig", "/dig",
                        "/earn 7", "/earn -3 ferry", "/buy apple"):
            owner.say(command)
        self.stop()
        flow = self.ducat("flow")
        self.assertEqual({row["source"]: (row["faucets"], row["sinks"]) for row in flow["sources"]},
                         {"first_seen": (1000, 0), "admins": (50, 20), "missions": (100, 0), "mods": (7, 0),
                          "ferry": (0, 3), "shops": (0, 10)})
        self.assertEqual(flow["balance_totals"][0]["supply"], 1000 + 30 + 100 + 7 - 3 - 10)

    def test_bundles_stock_and_costs(self) -> None:
        self.start()
        owner = self.join("owner")
        owner.say("/shop_pay owner 9000")
        self.assertIn("bundles of 4", owner.say("/buy torch 3"))
        torches = ceil(walk(3, 1.01, 4))
        self.assertIn(f"buy {torches} for 4,", owner.say("/prices torch"))
        self.assertIn(f"costs {torches} coins for 4. The usual price is {3 * 4}.", owner.say("/why torch"))
        self.assertIn(f"You bought 4 Torch for {torches} coins", owner.say("/buy torch"))
        self.assertIn("only 5", owner.say("/buy diamond 6"))
        self.assertIn('no vendor called "baker"', owner.say("/shop baker"))

        owner.say("/shop smith")
        self.assertNotIn("grocer", owner.form)
        forged = 300 * 4 // 5  # for a newcomer
        self.assertIn(f"Buy 1 for {forged} + 3 Diamond]", plain(owner.submit(FORM, items="CHG:6:1")))
        click = {f"buy_one_{forged}": ""}
        self.assertIn("also takes 3 Diamond", plain(owner.submit(FORM, **click)))
        owner.say("/buy diamond 4")
        self.assertIn(", 1 left (miner)", owner.say("/prices default:diamond"))

        economy = self.world / "ducat/economy.toml"
        economy.write_text(economy.read_text().replace('"default:diamond" = 3 }', '"default:diamond" = 2, gold = 7 }'))
        self.assertIn("Applied", owner.say("/shop_reload"))
        self.assertIn("so nothing was traded", owner.submit(FORM, **click))
        wallet = 10000 - torches - ceil(walk(500, 1.01, 4)) - forged - 7
        self.assertIn(f"You have {wallet} coins", owner.submit(FORM, **click))
        self.assertEqual(owner.say("/bag"), "[default:torch 4, default:diamond 2, default:pick_diamond 1]")
        self.stop()

    def test_an_economy_without_vendors_gains_some(self) -> None:
        economy = self.world / "ducat/economy.toml"
        economy.parent.mkdir()
        economy.write_text('[items]\n"default:apple" = { price = 10 }\n"default:sand" = { price = 4 }\n')
        self.start()
        owner = self.join("owner")
        self.assertEqual(owner.say("/prices"), "default:apple: buy 10, sell 5\ndefault:sand: buy 4, sell 2")
        self.assertIn("bought 3 Sand for 12 coins", owner.say("/buy sand 3"))
        owner.say("/shop")
        self.assertIn(f"You have {1000 - 12 - 10} coins", owner.submit(FORM, buy_one_10=""))

        economy.write_text(economy.read_text() + """
            [vendors]
            "a];b" = { buys = "all", listings = [{ item = "default:apple", price = 12 }] }
            cheap = { listings = [{ item = "default:apple", price = 9 }] }
            """)
        self.assertIn("Applied", owner.say("/shop_reload"))
        self.assertIn("for 9 coins", owner.say("/buy apple"))
        self.assertIn("does not sell", owner.say("/buy sand"))
        self.assertIn(r"Sand,a\]\;b,-,2,-,3", plain(owner.submit(FORM, search="")))
        self.assertIn("sold 3 Sand for 6 coins", owner.say("/sell sand all"))
        self.stop()

    def test_untrusted_mod_says_what_to_do(self) -> None:
        self.launch("")
        self.assertNotEqual(self.server.wait(PATIENCE_SECONDS), 0)
        self.assertIn("add it to secure.trusted_mods", self.log.read_text())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
