"""A Crossfire server in a folder of its own, made from what build.sh left."""
import os
import pwd
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from typing import Any, Callable

from crossfire_player import PATIENCE_SECONDS

MAPS = ("HallOfSelection", "regions.reg", "scorn/shops/generalshop")


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


class Server:
    """Crossfire will not run as root, so root runs it as nobody, who may be unable to read the checkout."""

    def __init__(self, built: Path, home: Path) -> None:
        self.home, self.log = home, home / "server.log"
        self.economy, self.database = home / "conf/ducat/economy.toml", home / "var/economy.db"
        self.process: subprocess.Popen[bytes] | None = None
        self.port = 0
        source = built / "source"
        shutil.copytree(source / "lib", home / "data")
        shutil.copytree(source / "lib/arch", home / "data", dirs_exist_ok=True)
        shutil.copytree(source / "lib/config", home / "conf")
        shutil.copytree(built / "economy", self.economy.parent)
        for folder in ("plugins", "tmp", "var/players", "var/unique-items", "data/maps/scorn/shops"):
            (home / folder).mkdir(parents=True)
        for name in MAPS:
            shutil.copy(built / "maps" / name, home / "data/maps" / name)
        for program in (source / "server/crossfire-server", built / "ducat/bin/ducat",
                        *built.glob("ducat/**/libducat.so.*")):
            shutil.copy(program, home)
        shutil.copy(built / "clerk.so", home / "plugins")
        (home / "conf/metaserver2").write_text("metaserver2_notification off\n")
        (home / "conf/dm_file").write_text("*:secret:127.0.0.1\n")
        self.options: dict[str, Any] = {"cwd": home, "env": {"LD_LIBRARY_PATH": str(home)}}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self.options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
            for path in (home, *home.rglob("*")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)

    def launch(self) -> subprocess.Popen[bytes]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        folders = {"-conf": "conf", "-data": "data", "-local": "var", "-tmpdir": "tmp"}
        # With setpriv, it ends even if the test is killed.
        command = ["/usr/bin/setpriv", "--pdeathsig", "KILL", "./crossfire-server", "-p", str(self.port)]
        command += [word for option, folder in folders.items() for word in (option, str(self.home / folder))]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self.options)
        return self.process

    def start(self) -> None:
        process = self.launch()
        wait_until(lambda: "Waiting for connections" in self.log.read_text() or process.poll() is not None)
        assert process.poll() is None, self.log.read_text()
        assert self.addresses(process.pid) == [f"0100007F:{self.port:04X}"]

    @staticmethod
    def addresses(pid: int) -> list[str]:
        """The local address of each of its internet sockets."""
        own = {os.readlink(path) for path in Path(f"/proc/{pid}/fd").iterdir()}
        rows = [line.split() for table in Path(f"/proc/{pid}/net").glob("[tu][cd]p*")
                for line in table.read_text().splitlines()[1:]]
        return [row[1] for row in rows if f"socket:[{row[9]}]" in own]

    def stop(self, signal: int) -> int | None:
        if self.process is None:
            return None
        self.process.send_signal(signal)
        return self.process.wait(PATIENCE_SECONDS)

    def ducat(self, *arguments: str) -> str:
        command = ["./ducat", *arguments, "--db", str(self.database)]
        return str(subprocess.check_output(command, text=True, timeout=PATIENCE_SECONDS, **self.options))

    def query(self, sql: str, *values: str) -> list[tuple[Any, ...]]:
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(sql, values).fetchall()
