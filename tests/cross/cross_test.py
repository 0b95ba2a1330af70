"""Runs what `./dev cross-test` has built: cross_test.py NATIVE_BUILD CROSS_BUILDS TARGET... [-k PATTERN]"""
import argparse
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parents[2]
WORKED_CASES = Path(os.environ.get("DUCAT_WORKED_CASES", SOURCE.parent / "shared/run-cases"))
PATIENCE_S = 3600


class System(NamedTuple):
    name: str
    build: Path
    emulator: list[str] = []
    suffix: str = ""

    def command(self, program: str) -> list[str]:
        return [*self.emulator, str(self.build / (program + self.suffix))]

    def run(self, program: str, *arguments: str | Path) -> str:
        return run(*self.command(program), *arguments)

    def lua(self) -> list[str]:
        module = self.build / "lua/5.4" / ("?.dll" if self.suffix else "?.so")
        return [*self.command("../lua/lua"), "-e", f"package.cpath = [[{module}]]"]


TARGETS: list[System] = []
SYSTEMS: list[System] = []


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=PATIENCE_S)
    assert done.returncode == 0, f"{command} ended with {done.returncode}\n{done.stdout[-8000:]}{done.stderr[-8000:]}"
    return done.stdout


@contextmanager
def wine(prefix: Path) -> Iterator[None]:
    """Keeps Wine's services up, which would otherwise start with each program and hold its output open."""
    prefix.mkdir(exist_ok=True)
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=", DISPLAY="")
    subprocess.run(["wineserver", "--persistent"], check=True)
    try:
        subprocess.run(["wine", "wineboot"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], check=True)
        subprocess.run(["wineserver", "--wait"], check=True)


class Cross(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é世界🪙")))

    def test_suites(self) -> None:
        def run_suite(target: System, suite: str) -> str:
            printed = target.run(f"tests/{suite}/{suite}_tests")
            self.assertRegex(printed, r"test cases: +[1-9]")
            return f"{target.name} {suite}: {printed.splitlines()[-3]}"

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            suites = itertools.product(("model", "runtime", "store"), TARGETS)
            for result in [pool.submit(run_suite, target, suite) for suite, target in suites]:
                with self.subTest():
                    print(result.result())

    @unittest.skipUnless(WORKED_CASES.exists(), "there are no worked cases beside this checkout")
    def test_worked_cases(self) -> None:
        def run_cases(target: System) -> str:
            script = self.folder / target.name
            script.write_text(f'#!/bin/sh\nexec {shlex.join(target.command("ducat"))} "$@"\n', encoding="utf-8")
            script.chmod(0o700)
            return f"{target.name}: {run(WORKED_CASES, script, 'core', 'live', 'world', 'guard', 'shop').strip()}"

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            print(*pool.map(run_cases, TARGETS), sep="\n")

    def test_one_history_everywhere(self) -> None:
        design = shutil.copytree(SOURCE / "integration/design", self.folder / "design")
        economy, events = design / "economy.toml", self.folder / "история.jsonl"
        economy.write_text(economy.read_text().replace("[economy]\n", '[economy]\ntimezone = "Europe/Berlin"\n'))
        self.assertIn("Berlin", economy.read_text())
        SYSTEMS[0].run("ducat", "simulate", economy, design / "scenario.toml", "--seeds", "1", "--events", events)
        lines = events.read_bytes().splitlines(keepends=True)[:6000]
        self.assertEqual(len(lines), 6000)
        halves = [self.folder / "first.jsonl", self.folder / "second.jsonl"]
        halves[0].write_bytes(b"".join(lines[:3000]))
        halves[1].write_bytes(b"".join(lines[3000:]))

        # Each database is begun on one system, continued on the next, and read on all.
        results, digests = set(), set()
        for writers in [(SYSTEMS[0], SYSTEMS[0]), *zip(SYSTEMS, SYSTEMS[1:] + SYSTEMS[:1])]:
            database = self.folder / f"{writers[0].name}→{writers[1].name}.db"
            results.add("".join(writer.run("ducat", "replay", economy, half, "--db", database, "--json")
                                for writer, half in zip(writers, halves)))
            for reader in SYSTEMS:
                verdict = json.loads(reader.run("ducat", "verify", "--db", database, "--json"))
                self.assertEqual((verdict["ok"], verdict["repriced"]), (True, []))
                digests.add(int(reader.run("tests/cross/state_digest", database)))
        self.assertEqual((len(results), len(digests)), (1, 1))
        totals = {json.loads(line).get("total") for line in results.pop().splitlines()}
        self.assertGreater(len(totals), 50)

    def test_example_shops(self) -> None:
        for target in TARGETS:
            for shop in (target.command("src/c_shop"), target.command("../cpp_shop"),
                         [*target.lua(), str(SOURCE / "integration/shops/lua/shop.lua")]):
                with self.subTest(shop=shop):
                    # The shops take their arguments from a plain `main`, which on Windows are not UTF-8.
                    run(sys.executable, SOURCE / "tests/hosts/check_shop.py", "--ascii-paths", *shop)

    def test_lua_module(self) -> None:
        # On Windows, Lua's own temporary files go in the drive's root.
        folder = self.enterContext(tempfile.TemporaryDirectory())
        names = f"local count = 0; function os.tmpname() count = count + 1; return [[{folder}/]] .. count end"
        hosts = SOURCE / "tests/hosts"
        for target in TARGETS:
            with self.subTest(target.name):
                run(*target.lua(), "-e", names, hosts / "module_test.lua", hosts / "economy.toml")

    def test_a_server_is_steered_and_killed(self) -> None:
        economy = self.folder / "economy.toml"
        economy.write_text("items.potion.price = 100\n")
        for target in TARGETS:
            database = self.folder / f"{target.name}.db"
            command = [*target.lua(), str(Path(__file__).with_name("server.lua"))]
            with self.subTest(target.name), subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                                             encoding="utf-8") as server:
                def ask(line: str) -> str:
                    assert server.stdin and server.stdout
                    print(line, file=server.stdin, flush=True)
                    return str(server.stdout.readline().strip())

                paths = f"{economy}\n{database}"
                self.assertEqual(ask(paths), "100")
                second = subprocess.run(command, input=paths, capture_output=True, encoding="utf-8", timeout=PATIENCE_S)
                self.assertEqual(second.stdout.strip(), "database_in_use")
                pinned = json.loads(target.run("ducat", "pin", "potion", "--buy", "77", "--db", database, "--json"))
                self.assertTrue(pinned["live"])
                self.assertEqual(ask("again"), "77")
                server.kill()
                server.wait()
                self.assertFalse(json.loads(target.run("ducat", "unpin", "potion", "--db", database, "--json"))["live"])
                stored = SYSTEMS[0].run("ducat", "events", "--db", database, "--type", "buy", "--json")
                self.assertEqual(sorted(json.loads(line)["total"] for line in stored.splitlines()), [77, 100])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("native", type=Path)
    parser.add_argument("builds", type=Path)
    parser.add_argument("targets", nargs="+", choices=("windows", "arm64"))
    asked, for_unittest = parser.parse_known_args()
    builds = asked.builds.resolve()
    known = [System("windows", builds / "windows/ducat", ["wine"], ".exe"),
             System("arm64", builds / "arm64/ducat", ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"])]
    TARGETS.extend(system for system in known if system.name in asked.targets)
    SYSTEMS.extend([System("native", asked.native.resolve()), *TARGETS])
    os.environ.update(LC_ALL="C.UTF-8", TZDIR="/usr/share/zoneinfo")
    with wine(builds / "wine") if "windows" in asked.targets else nullcontext():
        unittest.main(argv=[sys.argv[0], "-v", *for_unittest])


if __name__ == "__main__":
    main()
