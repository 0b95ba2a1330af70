"""prometheus_test.py GAME DUCAT: the shipped rules and dashboard, against a real Prometheus on loopback."""
import json
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import urllib.parse
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SHIPPED = HERE.parents[1] / "integration/monitoring"
RULES = SHIPPED / "ducat.rules.yml"
GAME, DUCAT = sys.argv[1:3]
LOOPBACK = "127.0.0.1"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*words: str | Path, given: str = "") -> str:
    done = subprocess.run(words, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def exporter_of(database: Path) -> HTTPServer:
    class Page(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page = run(DUCAT, "metrics", "--db", database)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(page.encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    return HTTPServer((LOOPBACK, 0), Page)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


class Rules(unittest.TestCase):
    def test_they_are_valid(self) -> None:
        run("promtool", "check", "rules", RULES)

    def test_each_fires_only_when_it_should(self) -> None:
        run("promtool", "test", "rules", HERE / "rules_test.yml")


class Scraped(unittest.TestCase):
    database: Path
    address: str

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.database = folder / "game.db"
        game = cls.enterClassContext(subprocess.Popen([GAME, HERE / "game/economy.toml", cls.database],
                                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert game.stdout is not None and game.stdout.readline() == b"ready\n"
        exporter = cls.enterClassContext(exporter_of(cls.database))
        threading.Thread(target=exporter.serve_forever).start()
        cls.addClassCleanup(exporter.shutdown)

        config = folder / "prometheus.yml"
        config.write_text(json.dumps({
            "global": {"scrape_interval": "1s"},
            "rule_files": [str(RULES)],
            "scrape_configs": [{"job_name": "ducat",
                                "static_configs": [{"targets": [f"{LOOPBACK}:{exporter.server_port}"]}]}]}))
        cls.address = f"{LOOPBACK}:{free_port()}"
        prometheus = cls.enterClassContext(subprocess.Popen([
            "prometheus", f"--config.file={config}", f"--storage.tsdb.path={folder / 'data'}",
            f"--web.listen-address={cls.address}", "--log.level=error"]))
        cls.addClassCleanup(prometheus.terminate)
        deadline = time.monotonic() + 120
        while not cls.has_rates():
            assert prometheus.poll() is None and time.monotonic() < deadline, "Prometheus has scraped nothing"
            time.sleep(0.2)

    @classmethod
    def ask(cls, path: str, **parameters: str) -> Any:
        with DIRECT.open(f"http://{cls.address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}") as answer:
            return json.load(answer)["data"]

    @classmethod
    def has_rates(cls) -> bool:
        try:
            return bool(cls.ask("query", query="rate(ducat_up[5m])")["result"])
        except OSError:  # it is still starting
            return False

    def check_has_data(self, query: str) -> None:
        with self.subTest(query):
            samples = self.ask("query", query=query)["result"]
            self.assertTrue(samples)
            self.assertNotIn("NaN", [sample["value"][1] for sample in samples])

    def test_the_page_is_well_formed(self) -> None:
        run("promtool", "check", "metrics", given=run(DUCAT, "metrics", "--db", self.database))

    def test_a_name_stays_text(self) -> None:
        self.assertEqual(self.ask("label/rule/values"), ['steady "as" \\ she goes'])

    def test_each_rule_has_data_and_is_quiet(self) -> None:
        rules = self.ask("rules")["groups"][0]["rules"]
        self.assertEqual(len(rules), RULES.read_text().count("- alert:"))
        for rule in rules:
            self.assertEqual(self.ask("query", query=rule["query"])["result"], [], rule["name"])
            watched, thresholds = re.subn(r" (==|>) \d+$", "", rule["query"])
            self.assertEqual(thresholds, 1)
            self.check_has_data(watched)
            for name in re.findall(r"ducat_\w+", watched):
                self.check_has_data(name)

    def test_each_query_of_the_dashboard_has_data(self) -> None:
        dashboard = json.loads((SHIPPED / "ducat.dashboard.json").read_text())
        chosen: dict[str, str] = {}
        for variable in dashboard["templating"]["list"]:
            if variable["type"] == "query":
                series, label = re.findall(r"^label_values\((\w+), (\w+)\)$", variable["query"])[0]
                chosen[variable["name"]] = self.ask(f"label/{label}/values", **{"match[]": series})[0]
        queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
        self.assertTrue(queries)
        for query in queries:
            self.check_has_data(re.sub(r"\$(\w+)", lambda found: chosen[found[1]], query))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
