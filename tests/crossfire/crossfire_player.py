"""A scripted Crossfire client. It knows its belongings only by what the server sends any client."""
import re
import socket
import struct
from dataclasses import dataclass

PATIENCE_SECONDS = 60
COINS = {"platinum": 50, "gold": 10, "silver": 1}
SUM = r"((?:\d+ \w+ coins?(?:, | and )?)+)"
UNPAID = 0x200
# The fields of `upditem`, by their bits. A name says its own length.
UPDATES = {1: ("holder", 4), 2: ("flags", 4), 4: ("", 4), 8: ("", 4), 16: ("", 0), 32: ("", 2), 64: ("", 1),
           128: ("count", 4)}


def sum_in(text: str, pattern: str) -> int:
    """The first sum of money that stands for the {} of the pattern, in silver."""
    found = re.search(pattern.format(SUM), text)
    assert found, f"no {pattern!r} in {text!r}"
    return sum(int(count) * COINS[metal] for count, metal in re.findall(r"(\d+) (\w+)", found[1]))


@dataclass
class Thing:
    tag: int
    holder: int  # 0 is the floor
    flags: int
    name: str
    count: int


class Player:
    def __init__(self, port: int, name: str) -> None:
        self.name, self.tag, self.commands = name, 0, 0
        self.things: dict[int, Thing] = {}
        self.heard = ""
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.send(b"version 1023 1029 test")
        self.send(b"setup tick 1")
        self.send(b"addme")
        answers = {b"your name": name, b"password": "secret", b"Roll again": "n", b"`d'": "d"}
        while "Welcome Back" not in self.heard and "Welcome to Crossfire!\n Press" not in self.heard:
            kind, body = self.receive()
            if kind == b"query":
                self.send(b"reply " + next(answers[words] for words in answers if words in body).encode())
        self.do("pickup 0")

    def leave(self) -> None:
        self.stream.close()
        self.socket.close()

    def send(self, packet: bytes) -> None:
        self.socket.sendall(struct.pack(">H", len(packet)) + packet)

    def receive(self) -> tuple[bytes, bytes]:
        header = self.stream.read(2)
        assert len(header) == 2, f"the server hung up on {self.name}, after {self.heard!r}"
        kind, _, body = self.stream.read(int.from_bytes(header)).partition(b" ")
        if kind == b"drawextinfo":
            self.heard += body.split(b" ", 3)[3].decode("latin-1") + "\n"
        elif kind == b"player":
            self.tag = int.from_bytes(body[:4])
        elif kind == b"item2":
            self.add_things(body)
        elif kind == b"upditem":
            self.update_thing(body)
        elif kind == b"delitem":
            for tag, in struct.iter_unpack(">I", body):
                self.things.pop(tag, None)
        elif kind == b"delinv":
            self.things = {tag: thing for tag, thing in self.things.items() if thing.holder != int(body)}
        return kind, body

    def add_things(self, body: bytes) -> None:
        at = 4
        while at < len(body):
            tag, flags, length = struct.unpack_from(">II8xB", body, at)
            name, count = struct.unpack_from(f">{length}s3xI", body, at + 17)
            self.things[tag] = Thing(tag, int.from_bytes(body[:4]), flags, name.split(b"\0")[0].decode(), count)
            at += 26 + length

    def update_thing(self, body: bytes) -> None:
        thing, at = self.things.get(int.from_bytes(body[1:5])), 5
        for bit, (field, size) in UPDATES.items():
            if body[0] & bit:
                if thing and field:
                    setattr(thing, field, int.from_bytes(body[at:at + size]))
                at += size or 1 + body[at]

    def act(self, packet: bytes) -> str:
        """Returns what the player is told, up to the end of the tick in which the server handles the packet."""
        self.heard = ""
        self.send(packet)
        self.commands += 1
        self.send(b"ncom " + struct.pack(">HI", self.commands, 0) + b"listen\0")
        while (answer := self.receive())[0] != b"comc" or int.from_bytes(answer[1][:2]) != self.commands:
            pass
        # The floor is sent before the tick's packet, and the bill after it.
        for _ in range(2):
            while self.receive()[0] != b"tick":
                pass
        return self.heard

    def do(self, command: str) -> str:
        return self.act(b"ncom " + struct.pack(">HI", 0, 0) + command.encode() + b"\0")

    def find(self, name: str, holder: int) -> Thing:
        """The newest."""
        return max((thing for thing in self.things.values() if thing.holder == holder and thing.name == name),
                   key=lambda thing: thing.tag)

    def examine(self, name: str) -> str:
        return self.act(f"examine {self.find(name, self.tag).tag}".encode())

    def drop(self, name: str, count: int = 0) -> str:
        return self.act(f"move 0 {self.find(name, self.tag).tag} {count}".encode())

    def take(self, name: str, count: int = 0) -> str:
        return self.act(f"move {self.tag} {self.find(name, 0).tag} {count}".encode())

    def carries(self, name: str, unpaid: bool = False) -> int:
        return sum(max(thing.count, 1) for thing in self.things.values()
                   if (thing.holder, thing.name, bool(thing.flags & UNPAID)) == (self.tag, name, unpaid))

    def purse(self) -> int:
        return sum(worth * self.carries(f"{metal} coin") for metal, worth in COINS.items())
