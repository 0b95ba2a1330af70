"""Plays Crossfire with ducat in it: crossfire_test.py BUILD_FOLDER/crossfire [TEST...]"""
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import unittest
from math import ceil, floor
from pathlib import Path
from signal import SIGINT, SIGKILL
from typing import Any

from crossfire_player import PATIENCE_SECONDS, Player, sum_in
from crossfire_server import Server, wait_until

BUILT = Path(sys.argv[1]).resolve()
INTEGRATION = Path(__file__).resolve().parents[2] / "integration/crossfire"
SHOP = "/scorn/shops/generalshop"
# From the shop's door to a place beside the mat inside, and the step onto it.
WAYS = {"alice": (["north"] * 3, "east"), "bob": (["east"] * 2 + ["north"] * 3, "west")}
LET_OUT = "friendly wave"
BLADE = "long sword"  # the archetype sword, as players see it

# Crossfire's own prices. The general store charges double for what it does not specialise in, and pays half.
CHARISMA = 20
HAGGLING = 1 / (0.38 * 1.06**CHARISMA)
SWORD, DIAMOND = 4 * 45, 412


def own_price(count: int = 1, haggling: float = HAGGLING) -> int:
    return 2 * floor(SWORD * count * haggling)


def cost(count: int = 1, after: int = 0) -> int:
    """Of swords, once that many have been bought."""
    return ceil(sum(own_price(count) / count * 1.02**(after + unit) for unit in range(count)) - 1e-9)


def fetches(count: int = 1, after: int = 0) -> int:
    """Of swords, once that many have been sold."""
    return floor(sum(SWORD / 4 * 0.98**(after + unit) for unit in range(count)) + 1e-9)


class GameTest(unittest.TestCase):
    def setUp(self) -> None:
        self.server = Server(BUILT, Path(self.enterContext(tempfile.TemporaryDirectory())))
        self.addCleanup(self.server.stop, SIGKILL)
        # So that prices do not depend on how long the test takes.
        self.edit_economy(r"half_life = .*", "")
        self.server.start()
        self.alice = self.join("alice")

    def tearDown(self) -> None:
        self.assertEqual(self.server.stop(SIGINT), 0, self.server.log.read_text())
        self.assertTrue(json.loads(self.server.ducat("verify", "--json"))["ok"])

    def edit_economy(self, old: str, new: str) -> None:
        text, count = re.subn(old, new, self.server.economy.read_text())
        self.assertGreater(count, 0)
        self.server.economy.write_text(text)

    def join(self, name: str) -> Player:
        player = Player(self.server.port, name)
        self.addCleanup(player.leave)
        for command in ("dm secret", "server_speed 5000", f"abil {name} cha {CHARISMA}", f"addexp {name} 100"):
            player.do(command)
        self.go_to_mat(player)
        return player

    def go_to_mat(self, player: Player) -> None:
        for command in (f"goto {SHOP}", *WAYS[player.name][0]):
            player.do(command)

    def take(self, player: Player, count: int = 1, archetype: str = "sword", name: str = BLADE) -> str:
        """Stocks the shop, whose own goods are random, and takes from it."""
        player.do(f"create {count} {archetype} identified 1 unpaid 1")
        player.drop(name)
        return player.take(name)

    def check_out(self, player: Player) -> str:
        player.do("nodm")
        told = player.do(WAYS[player.name][1])
        player.do("dm secret")
        self.go_to_mat(player)
        return told

    def buy(self, player: Player, count: int) -> None:
        player.do("create 100 platinacoin")
        self.take(player, count)
        self.assertIn(LET_OUT, self.check_out(player))

    def trades(self) -> list[tuple[Any, ...]]:
        """An operator's change returns once all before it is on disk."""
        self.server.ducat("reset", "other")
        return self.server.query("SELECT player, side, item, quantity, total FROM trades ORDER BY id")

    def check_purse(self, player: Player, from_outside: int = 5000) -> None:
        """The coins that the client sees are the reported wallet, and the first one with all that came and went."""
        trades = sum(total if side == "sell" else -total for name, side, _, _, total in self.trades()
                     if name == player.name)
        wallets = self.server.query(
            "SELECT value FROM population_events WHERE stat = 'purse' AND player = ? ORDER BY event", player.name)
        (flows,), = self.server.query("SELECT total(faucets - sinks) FROM player_flows WHERE player = ?", player.name)
        self.assertEqual(wallets[-1][0], player.purse())
        # A wrong charge would be booked as a flow.
        self.assertEqual(flows, from_outside)
        self.assertEqual(wallets[0][0] + flows + trades, player.purse())

    def flows(self) -> dict[str, tuple[int, int]]:
        self.trades()
        rows = self.server.query("SELECT source, sum(faucets), sum(sinks) FROM flows GROUP BY source")
        return {source: (faucets, sinks) for source, faucets, sinks in rows}

    def check_refused(self, player: Player, reason: str, unpaid: int) -> str:
        before = player.purse(), player.carries(BLADE), player.carries("diamond")
        told = self.check_out(player)
        self.assertIn(reason, told)
        self.assertNotIn(LET_OUT, told)
        self.assertEqual((player.purse(), player.carries(BLADE), player.carries("diamond")), before)
        self.assertEqual(player.carries(BLADE, unpaid=True), unpaid)
        return told

    def online(self) -> int:
        return int(json.loads(self.server.ducat("status", "--json"))["online"])

    def test_the_price_shown_is_the_price_paid(self) -> None:
        alice = self.alice
        start = alice.purse()
        alice.do("create 100 platinacoin")
        self.assertEqual(sum_in(self.take(alice, 3), "will cost you {}"), cost(3))
        self.assertEqual(sum_in(alice.examine(BLADE), "would cost you {}"), cost(3))
        self.assertEqual(sum_in(self.take(alice, 2, "gem", "diamond"), "will cost you {}"), 2 * DIAMOND)
        # These swords do not stack with the others, and cost what they do after those.
        told = self.take(alice, 1, "sword weight 1")
        self.assertEqual(sum_in(told, "will cost you {}"), cost(1, after=3))
        bill = cost(3) + cost(1, after=3) + 2 * DIAMOND
        self.assertEqual(sum_in(told, "Your bill comes to {}"), bill)

        told = self.check_out(alice)
        self.assertIn(LET_OUT, told)
        self.assertEqual(sum_in(told, "You paid {} for long swords"), cost(3))
        self.assertEqual((alice.purse(), alice.carries(BLADE), alice.carries("diamond")), (start + 5000 - bill, 4, 2))
        offer = floor(SWORD / 4 * 1.02**4)
        self.assertEqual(sum_in(alice.examine(BLADE), "You are offered {}"), offer)
        self.assertEqual(sum_in(alice.drop(BLADE), "You receive {}"), offer)
        self.assertEqual(alice.purse(), start + 5000 - bill + offer)

        self.assertEqual(self.trades(), [
            ("alice", "buy", "sword", 3, cost(3)), ("alice", "buy", "sword", 1, cost(1, after=3)),
            ("alice", "buy", "gem", 2, 2 * DIAMOND), ("alice", "sell", "sword", 1, offer)])
        rows = self.server.query("SELECT vendor, modifier, base_price FROM trades ORDER BY id")
        self.assertEqual({row[0] for row in rows}, {SHOP})
        self.assertAlmostEqual(rows[1][1], HAGGLING, 6)
        self.assertAlmostEqual(rows[1][2], own_price() / HAGGLING, 3)
        self.assertEqual([row[1:] for row in rows[2:]], [(1, DIAMOND), (1, SWORD / 4)])
        self.check_purse(alice)

    def test_charisma_and_bargaining_are_the_modifier(self) -> None:
        alice = self.alice
        self.take(alice)
        self.assertEqual(sum_in(alice.do("abil alice cha 1"), "Your bill comes to {}"), own_price(haggling=2))
        alice.do("create skill_bargaining level 23 can_use_skill 1")
        alice.do(f"abil alice cha {CHARISMA}")
        alice.do("create 100 platinacoin")
        haggling = HAGGLING * (1 - 0.5 * 23 / 115)
        self.assertEqual(sum_in(self.check_out(alice), "You paid {}"), own_price(haggling=haggling))
        self.trades()
        self.assertAlmostEqual(self.server.query("SELECT modifier FROM trades")[0][0], haggling, 6)

    def test_one_players_buying_raises_anothers_price(self) -> None:
        alice, bob = self.alice, self.join("bob")
        alice.do("create 100 platinacoin")
        self.assertEqual(sum_in(self.take(alice), "Your bill comes to {}"), cost())
        self.buy(bob, 5)
        told = self.check_refused(alice, "Step on the mat again", unpaid=1)
        self.assertEqual(sum_in(told, "Your bill now comes to {}"), cost(after=5))
        self.assertEqual(sum_in(self.check_out(alice), "You paid {}"), cost(after=5))
        self.assertEqual(self.trades(), [("bob", "buy", "sword", 5, cost(5)),
                                         ("alice", "buy", "sword", 1, cost(after=5))])
        self.check_purse(alice)
        self.check_purse(bob)

    def test_goods_come_back_when_the_offer_has_fallen(self) -> None:
        alice, bob = self.alice, self.join("bob")
        alice.do("create 2 sword identified 1")
        bob.do("create 5 sword identified 1")
        start = alice.purse()
        self.assertEqual(sum_in(alice.examine(BLADE), "You are offered {}"), fetches(2))
        self.assertEqual(sum_in(bob.drop(BLADE), "You receive {}"), fetches(5))
        self.assertEqual(sum_in(alice.drop(BLADE), "The offer has fallen to {}"), fetches(2, after=5))
        self.assertEqual((alice.carries(BLADE), alice.purse()), (2, start))
        alice.drop(BLADE)
        self.assertEqual((alice.carries(BLADE), alice.purse()), (0, start + fetches(2, after=5)))
        self.check_purse(alice, 0)

    def test_an_offer_holds_for_part_of_a_stack_and_for_a_single_coin(self) -> None:
        alice, bob = self.alice, self.join("bob")
        alice.do("create 3 sword identified 1")
        alice.do("create 1 dagger identified 1 value 1")
        self.assertEqual(sum_in(alice.examine(BLADE), "You are offered {}"), fetches(3))
        self.assertEqual(sum_in(alice.examine("dagger"), "You are offered {}"), 1)
        for goods, name in (("5 sword", BLADE), ("9 dagger value 1", "dagger")):
            bob.do(f"create {goods} identified 1")
            self.assertIn("You receive", bob.drop(name))
        self.assertEqual(sum_in(alice.drop(BLADE, 1), "The offer has fallen to {}"), fetches(after=5))
        self.assertIn("The offer has fallen", alice.drop("dagger"))
        self.assertEqual((alice.carries(BLADE), alice.carries("dagger")), (3, 1))
        self.assertEqual(sum_in(alice.drop(BLADE, 1), "You receive {}"), fetches(after=5))
        self.check_purse(alice, 0)

    def test_plain_goods_do_not_move_the_price_of_artifacts(self) -> None:
        alice = self.alice
        alice.do("create 20 sword identified 1 weight 1")
        self.assertEqual(sum_in(alice.drop(BLADE), "You receive {}"), fetches(20))
        alice.do("create 1000 platinacoin")
        told = self.take(alice, 1, "sword value 4000 name relic", "relic")
        self.assertEqual(sum_in(told, "will cost you {}"), 2 * floor(4 * 4000 * HAGGLING))
        self.assertIn(LET_OUT, self.check_out(alice))
        self.assertEqual([trade[2] for trade in self.trades()], ["sword", "sword_x100"])
        self.server.ducat("freeze", "--family", "sword")
        self.assertIn("is frozen", alice.drop("relic"))

    def test_the_shops_own_coins_pay_for_nothing(self) -> None:
        alice = self.alice
        self.take(alice, 100, "platinacoin", "platinum coin")
        self.check_refused(alice, "Put back the shop's coins", unpaid=0)
        self.take(alice, 5)
        self.check_refused(alice, "Put back the shop's coins", unpaid=5)
        self.assertEqual(self.trades(), [])

    def test_a_failed_payment_trades_nothing(self) -> None:
        alice = self.alice
        # Enough for the swords, but not with the diamonds.
        alice.do(f"create {cost(2)} silvercoin")
        self.take(alice, 2)
        self.take(alice, 20, "gem", "diamond")
        told = self.check_refused(alice, "short of your bill", unpaid=2)
        self.assertEqual(sum_in(told, "You are {} short"), cost(2) + 20 * DIAMOND - alice.purse())
        alice.do("create 200 platinacoin")
        self.server.ducat("freeze", "gem")
        self.check_refused(alice, "trading in gem is frozen", unpaid=2)
        self.server.ducat("thaw", "gem")
        self.assertEqual(self.trades(), [])

        # Without its file, ducat still quotes, and refuses only the trade itself.
        hidden = self.server.database.rename(self.server.home / "var/hidden")
        alice.do("create 1 silvercoin")
        wait_until(lambda: "trades are refused" in self.server.log.read_text())
        alice.do("create 7 goldcoin")
        self.check_refused(alice, "cannot be traded just now", unpaid=2)
        hidden.rename(self.server.database)
        wait_until(lambda: bool(json.loads(self.server.ducat("metrics", "--json"))["metrics"]["ducat_available"]))
        self.assertEqual(self.trades(), [])
        self.assertEqual(sum_in(self.check_out(alice), "You paid {} for long swords"), cost(2))
        self.check_purse(alice, cost(2) + 200 * 50 + 1 + 7 * 10)

    def test_freeze_and_apply_act_on_the_running_game(self) -> None:
        alice = self.alice
        alice.do("create 100 platinacoin")
        alice.do("create 1 sword identified 1")
        self.server.ducat("freeze", "sword")
        self.assertIn("trading in sword is frozen", alice.drop(BLADE))
        self.assertEqual(alice.carries(BLADE), 1)
        self.assertIn("trading in sword is frozen", self.take(alice))
        self.check_refused(alice, "trading in sword is frozen", unpaid=1)
        self.assertEqual(self.trades(), [])

        self.server.ducat("thaw", "sword")
        self.edit_economy(f'"{SHOP}"]', r"\g<0>\nmarkup = 3")
        self.assertTrue(json.loads(self.server.ducat("apply", str(self.server.economy), "--json"))["live"])
        self.assertEqual(sum_in(self.check_out(alice), "Your bill now comes to {}"), 3 * cost())
        self.assertEqual(sum_in(self.check_out(alice), "You paid {}"), 3 * cost())
        self.check_purse(alice)

    def test_prices_survive_a_kill(self) -> None:
        self.buy(self.alice, 6)
        self.alice.do(f"goto {SHOP}")
        # One who stands on the door blocks it, and `goto` then picks a place beside it at random.
        self.alice.do("north")
        self.assertIn("You have been saved", self.alice.do("save"))
        self.assertEqual(self.server.stop(SIGKILL), -SIGKILL)
        self.server.start()
        alice = self.join("alice")
        self.assertEqual((alice.carries(BLADE), alice.purse()), (6, self.alice.purse()))
        self.assertEqual(sum_in(self.take(alice), "will cost you {}"), cost(after=6))
        self.check_purse(alice)

    def test_logins_and_money_from_outside_shops(self) -> None:
        alice = self.alice
        start = alice.purse()
        alice.do("create 40 platinacoin")
        alice.drop("platinum coin", 30)
        alice.take("platinum coin", 10)
        self.assertEqual(self.flows(), {"first_seen": (start, 0), "other": (2000, 0), "dropped": (0, 1500),
                                        "picked_up": (500, 0)})
        self.assertEqual(self.online(), 1)
        alice.leave()
        wait_until(lambda: self.online() == 0)
        self.check_purse(alice, 1000)
        self.check_purse(self.join("alice"), 1000)
        self.assertEqual(self.online(), 1)

        # Crossfire saves neither one who has no experience nor one who is deleted.
        bob = Player(self.server.port, "bob")
        lost = bob.purse()
        bob.leave()
        carol = Player(self.server.port, "carol")
        self.addCleanup(carol.leave)
        lost += carol.purse()
        carol.send(b"ncom \0\0\0\0\0\0delete\0")
        while carol.receive()[0] != b"query":
            pass
        carol.send(b"reply y")
        wait_until(lambda: self.flows().get("forgotten") == (0, lost))
        self.assertEqual(self.online(), 1)

    def test_the_scripts_of_maps(self) -> None:
        alice = self.alice
        alice.do("create 100 platinacoin")
        start = alice.purse()
        self.take(alice)
        sword = alice.find(BLADE, alice.tag).tag
        for event in ("event_drop", "event_bought"):
            alice.do(f"create {event} title Clerk slaying none")
            alice.do(f"insert_into {sword}")
        self.server.ducat("freeze", "sword")
        self.assertIn("The clerk frowns", alice.drop(BLADE))
        self.assertEqual((alice.purse(), self.trades()), (start - 25, []))
        self.server.ducat("thaw", "sword")
        # The clerk charges once more for what was just bought, and cannot take it back.
        told = self.check_out(alice)
        self.assertIn("The clerk nods", told)
        self.assertIn(LET_OUT, told)
        self.assertEqual((alice.purse(), alice.carries(BLADE)), (start - 2 * 25 - cost() - cost(after=1), 1))
        self.assertEqual([trade[-1] for trade in self.trades()], [cost(), cost(after=1)])
        self.assertEqual(self.flows()["services"], (0, 2 * 25))
        self.check_purse(alice, 5000 - 2 * 25)

    def test_a_shop_and_goods_that_the_economy_lacks(self) -> None:
        self.edit_economy(f'"{SHOP}"]', "elsewhere]")
        self.server.ducat("apply", str(self.server.economy))
        self.alice.do("create 100 platinacoin")
        self.take(self.alice, 1, "flowers value 45 name posy", "posy")
        self.assertEqual(sum_in(self.check_out(self.alice), "You paid {}"), own_price())
        self.trades()
        self.assertEqual(self.server.query("SELECT item, vendor FROM trades"), [("other", None)])


class SetUpTest(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_script(self, name: str, *arguments: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([INTEGRATION / name, *arguments], capture_output=True, text=True)

    def test_the_economy_is_sound(self) -> None:
        for command in (["check", "--strict"], ["audit"]):
            subprocess.run([BUILT / "ducat/bin/ducat", *command, BUILT / "economy/economy.toml"], check=True,
                           stdout=subprocess.DEVNULL)

    def test_a_faulty_economy_stops_the_server(self) -> None:
        server = Server(BUILT, self.home)
        self.addCleanup(server.stop, SIGKILL)
        server.economy.write_text("[items.other]\nprise = 1\n")
        self.assertEqual(server.launch().wait(PATIENCE_SECONDS), 1)
        self.assertIn("economy.toml:2", server.log.read_text())

    def test_writing_the_economy_again_keeps_its_edits(self) -> None:
        maps, economy = self.home / "maps", self.home / "economy.toml"
        arguments = BUILT / "source/lib/archetypes", maps, self.home
        self.assertIn("has no maps with shops", self.run_script("write_economy.py", *arguments).stderr)
        maps.mkdir()
        (maps / "old").write_text("arch map\nend\narch shop_empty\nend\n")
        (maps / "street").write_text("arch map\nend\narch cobblestones\nend\n")
        self.run_script("write_economy.py", *arguments).check_returncode()
        economy.write_text(economy.read_text() + "markup = 2")
        (maps / 'the "new"').write_bytes(b"arch map\r\nend\r\narch marble\r\ntype 68\r\nend\r\n")
        self.run_script("write_economy.py", *arguments).check_returncode()
        self.assertEqual(tomllib.loads(economy.read_text())["vendors"], {
            "/old": {"sells": "all", "buys": "all", "markup": 2}, '/the "new"': {"sells": "all", "buys": "all"}})

    def test_hooks_go_in_once_or_not_at_all(self) -> None:
        for folder in ("include", "server", "types/shop_mat"):
            shutil.copytree(BUILT / "source" / folder, self.home / folder, ignore=shutil.ignore_patterns("*.[oa]"))
        shop, login = self.home / "server/shop.c", self.home / "server/login.c"
        hooked = shop.read_bytes()
        plain = hooked.replace(b"selling_pay(", b"shop_price_sell(")
        shop.write_bytes(plain)
        self.run_script("hook.py", self.home).check_returncode()
        self.assertEqual(shop.read_bytes(), hooked)
        shop.write_bytes(plain)
        login.write_bytes(login.read_bytes().replace(b"delete_character", b"renamed"))
        self.assertIn("login.c has no function delete_character", self.run_script("hook.py", self.home).stderr)
        self.assertEqual(shop.read_bytes(), plain)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
