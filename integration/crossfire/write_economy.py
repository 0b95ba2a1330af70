#!/usr/bin/env python3
"""Writes an economy from Crossfire's data. Run again, it renews items.csv and adds new shops to economy.toml."""
import argparse
import csv
import json
import re
import sys
import tomllib
from pathlib import Path

# Crossfire's numbers for types of objects.
MONEY, GEM, SHOP_FLOOR = "36", "60", "68"
BULK = {"6", "13", "54", "72", "73"}  # food, arrows, drink, flesh and minerals
# Goods are an item apart where they are worth about this many plain specimens.
GRADES = {"": 1, "_x0.1": 0.1, "_x10": 10, "_x100": 100, "_x1000": 1000}

Archetypes = dict[str, dict[str, str]]


def read_archetypes(file: Path) -> Archetypes:
    archetypes: Archetypes = {}
    text = re.sub(r"(?ms)^(msg|lore|anim)$.*?^(endmsg|endlore|mina)$", "", file.read_text("latin-1"))
    for name, body in re.findall(r"(?ms)^Object (\S+) *$(.*?)^(?:end|arch .*?)$", text):
        archetypes[name] = dict(re.findall(r"(?m)^(\w+) +(.*\S)", body))
    if not archetypes:
        raise ValueError(f"{file} has no archetypes")
    return archetypes


def item_rows(archetypes: Archetypes) -> list[tuple[str, str, str, float, float]]:
    """Each line brings its own base price. These are a plain specimen's, for pins and the resale guard."""
    rows = []
    for name, keys in archetypes.items():
        value, kind = int(keys.get("value", 0)), keys.get("type")
        if value <= 0 or kind == MONEY or "1" in map(keys.get, ("no_pick", "alive", "invisible")):
            continue
        tag = "gem" if kind == GEM else "bulk" if kind in BULK else "piece"
        tags = " ".join(filter(None, (tag, keys.get("editor_folder", "").split("/")[0])))
        buy, sell = (103, 97) if kind == GEM else (400, 200)
        rows += [(name + ending, name, tags, value * buy * grade / 100, value * sell * grade / 100)
                 for ending, grade in GRADES.items()]
    return rows


def find_shops(maps: Path, archetypes: Archetypes) -> list[str]:
    floors = "|".join(re.escape(name) for name, keys in archetypes.items() if keys.get("type") == SHOP_FLOOR)
    # Apart, each starts with a literal, which is many times faster.
    marks = [re.compile(f"{line}\r?\n".encode()) for line in (f"arch (?:{floors})", f"\ntype {SHOP_FLOOR}")]

    def is_shop(contents: bytes) -> bool:
        return any(mark.search(contents) for mark in marks)

    shops = sorted(f"/{path.relative_to(maps).as_posix()}" for path in maps.rglob("*")
                   if path.is_file() and is_shop(path.read_bytes()))
    if not shops:
        raise ValueError(f"{maps} has no maps with shops")
    return shops


def write_economy(archetypes_file: Path, maps: Path, folder: Path) -> None:
    archetypes = read_archetypes(archetypes_file)
    items, shops = item_rows(archetypes), find_shops(maps, archetypes)
    economy = folder / "economy.toml"
    text = (economy if economy.exists() else Path(__file__).with_name("economy.toml")).read_text("utf-8-sig")
    try:
        known = tomllib.loads(text).get("vendors", {})
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{economy}: {error}") from error
    added = "".join(f'\n[vendors.{json.dumps(shop, ensure_ascii=False)}]\nsells = "all"\nbuys = "all"\n'
                    for shop in shops if shop not in known).encode()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "items.csv").open("w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows([("name", "family", "tags", "price", "sell_price"), *items])
    with economy.open("ab") as file:
        file.write((b"" if file.tell() else text.encode()) + added)
    print(f"{economy}: {len(items)} items and {len(shops)} shops")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archetypes", type=Path, help="Crossfire's file of that name")
    parser.add_argument("maps", type=Path, help="its folder of maps")
    parser.add_argument("folder", type=Path, help="ducat/ in its folder of configuration")
    arguments = parser.parse_args()
    try:
        write_economy(arguments.archetypes, arguments.maps, arguments.folder)
    except (OSError, ValueError) as error:
        sys.exit(f"write_economy.py: {error}")
