#!/usr/bin/env python3
"""Hooks ducat into the source of Crossfire 1.75.0. It may be run again, to bring in a newer ducat."""
import argparse
import re
import shutil
import sys
from pathlib import Path

# In this function of this file, calls of Crossfire's function go to ours.
CALLS = [
    ("server/c_object.c", "pick_up_object", "shop_price_buy", "buying_show"),
    ("server/c_object.c", "examine", "shop_price_buy", "buying_show"),
    ("server/shop.c", "count_unpaid", "shop_price_buy", "buying_show"),
    ("server/shop.c", "pay_for_item", "shop_price_buy", "buying_charge"),
    ("types/shop_mat/shop_mat.c", "shop_mat_type_move_on", "can_pay", "buying_check_out"),
    ("server/c_object.c", "examine", "shop_price_sell", "selling_show"),
    ("server/c_object.c", "drop_object", "sell_item", "selling_drop"),
    ("server/shop.c", "sell_item", "shop_price_sell", "selling_pay"),
]
# This function of this file starts with our line.
FIRST_LINES = [
    ("server/plugins.c", "initPlugins", "economy_open();"),
    ("server/server.c", "do_specials", "economy_tick();"),
    ("server/server.c", "cleanup", "economy_close();"),
    ("server/c_object.c", "pick_up_object", 'purses_expect(pl, "picked_up");'),
    ("server/c_object.c", "drop_object", "selling_expect(op, tmp);"),
    ("server/shop.c", "pay_for_amount", 'purses_expect(pl, "services");'),
    ("server/login.c", "save_player", "purses_save(op, flag & 1);"),
    ("server/login.c", "delete_character", "purses_forget(name);"),
]
# Included rather than listed, so that Crossfire's makefiles stay as they are.
LAST_LINES = [("include/sproto.h", '#include "ducat_shops/hooks.h"')] + [
    ("server/shop.c", f'#include "ducat_shops/{name}.c"') for name in ("economy", "purses", "buying", "selling")]


class Source:
    """Changes stay in memory until all have succeeded."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.texts = {file: (root / file).read_bytes().decode("latin-1")
                      for file, *_ in CALLS + FIRST_LINES + LAST_LINES}

    def split(self, file: str, function: str) -> tuple[str, str, str]:
        """The file before, in and after the function's body."""
        text = self.texts[file]
        found = re.search(rf"^\w[^\n(]*\b{function}\([^;{{]*{{\r?\n(.*?)^}}", text, re.MULTILINE | re.DOTALL)
        if not found:
            raise LookupError(f"{self.root / file} has no function {function}")
        return text[:found.start(1)], found[1], text[found.end(1):]

    def redirect(self, file: str, function: str, theirs: str, ours: str) -> None:
        before, body, after = self.split(file, function)
        body = re.sub(rf"\b{theirs}\(", f"{ours}(", body)
        if f"{ours}(" not in body:
            raise LookupError(f"{self.root / file}: {function} does not call {theirs}")
        self.texts[file] = before + body + after

    def start_with(self, file: str, function: str, line: str) -> None:
        before, body, after = self.split(file, function)
        if line not in body:
            self.texts[file] = f"{before}    {line}\n{body}{after}"

    def end_with(self, file: str, line: str) -> None:
        if line not in self.texts[file]:
            self.texts[file] += f"\n{line}\n"


def hook(root: Path) -> None:
    source = Source(root)
    for call in CALLS:
        source.redirect(*call)
    for first in FIRST_LINES:
        source.start_with(*first)
    for last in LAST_LINES:
        source.end_with(*last)
    ours = root / "include/ducat_shops"
    ours.mkdir(exist_ok=True)
    for path in Path(__file__).parent.glob("*.[ch]"):
        shutil.copy2(path, ours / path.name)
    for file, text in source.texts.items():
        if (root / file).read_bytes() != text.encode("latin-1"):
            (root / file).write_bytes(text.encode("latin-1"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder with Crossfire's configure script")
    try:
        hook(parser.parse_args().source)
    except (OSError, LookupError) as error:
        sys.exit(f"hook.py: {error}")
