"""Runs an example shop twice on one database, and checks its output: check_shop.py [--ascii-paths] COMMAND..."""
import subprocess
import sys
import tempfile
from fractions import Fraction
from math import ceil, floor
from pathlib import Path

ECONOMY = """
items.health_potion.price = 100
items."wolf pelt é" = { price = 50, for_sale = false }
vendors.alchemist.listings = [{ item = "health_potion" }, { item = "wolf pelt é" }]
rules.demand = { type = "demand", per_buy = 1.01, per_sell = 0.995 }
"""
UP, DOWN = Fraction("1.01"), Fraction("0.995")


def expected_visit(price: Fraction) -> str:
    cost = ceil(sum(price * UP**unit for unit in range(5)))
    earned = floor(price / 2 * UP**5 * (1 + DOWN))
    return (f"health_potion: buy {ceil(price)}, sell {floor(price / 2)}\n"
            "wolf pelt é: buy -, sell 25\n"
            f"bought 5 for {cost}\ncannot buy 50: cannot_afford\n"
            f"sold 2 for {earned}\nwallet: {1000 - cost + earned}\n")


def main(command: list[str]) -> None:
    is_ascii = command[0] == "--ascii-paths"
    command = command[is_ascii:]
    with tempfile.TemporaryDirectory(suffix=" e" if is_ascii else " é") as folder:
        economy, database = Path(folder, "economy.toml"), Path(folder, "economy.db")
        visit = [*command, str(economy), str(database)]
        missing = subprocess.run(visit, capture_output=True, encoding="utf-8")
        assert missing.returncode == 1 and "economy.toml" in missing.stderr, missing
        economy.write_text(ECONOMY, encoding="utf-8")
        for price in (Fraction(100), 100 * UP**5 * DOWN**2):
            printed = subprocess.check_output(visit, encoding="utf-8")
            assert printed == expected_visit(price), f"\n{printed}instead of\n{expected_visit(price)}"


if __name__ == "__main__":
    main(sys.argv[1:])
