"""Just enough of a Minetest 5.6 client to chat and to use formspecs, with a server on loopback."""
import os
import re
import socket
import time
from enum import IntEnum
from struct import pack, unpack_from

PROTOCOL_ID, FIRST_SEQUENCE, PATIENCE_SECONDS = 0x4F457403, 65500, 120
CONTROL, WHOLE, SPLIT, RELIABLE = range(4)
ACK, SET_PEER, DISCONNECT = 0, 1, 3


class ToServer(IntEnum):
    CONNECT, INIT, INIT2, CHAT, FIELDS, READY, FIRST_SRP = 0x00, 0x02, 0x11, 0x32, 0x3C, 0x43, 0x50


class ToClient(IntEnum):
    HELLO, ACCEPT, DENIED, CHAT, MEDIA, PRIVILEGES, FORMSPEC = 0x02, 0x03, 0x0A, 0x2F, 0x3C, 0x41, 0x44


def counted(data: bytes, width: int = 2) -> bytes:
    return len(data).to_bytes(width, "big") + data


def plain(text: str) -> str:
    """Without translation marks."""
    return re.sub(r"\x1b(\([^)]*\)|.)", "", text)


class Link:
    """Commands, in order and whole, over the game's UDP protocol."""

    def __init__(self, port: int) -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", port))
        self.socket.settimeout(0.5)
        self.peer = 0
        self.next_out = [FIRST_SEQUENCE] * 3
        self.next_in = [FIRST_SEQUENCE] * 3
        self.early: dict[tuple[int, int], bytes] = {}
        self.pieces: dict[tuple[int, int], dict[int, bytes]] = {}
        self.commands: list[bytes] = []

    def post(self, channel: int, packet: bytes) -> None:
        self.socket.send(pack(">IHB", PROTOCOL_ID, self.peer, channel) + packet)

    def send(self, channel: int, opcode: int, body: bytes = b"") -> None:
        self.post(channel, pack(">BHBH", RELIABLE, self.next_out[channel], WHOLE, opcode) + body)
        self.next_out[channel] = (self.next_out[channel] + 1) % 65536

    def poll(self) -> None:
        try:
            datagram = self.socket.recv(65535)
        except TimeoutError:
            return
        channel, packet = datagram[6], datagram[7:]
        if packet[0] != RELIABLE:
            return self.unwrap(channel, packet)
        self.early[channel, unpack_from(">H", packet, 1)[0]] = packet[3:]
        while due := self.early.pop((channel, self.next_in[channel]), None):
            self.next_in[channel] = (self.next_in[channel] + 1) % 65536
            self.unwrap(channel, due)
        self.post(channel, bytes([CONTROL, ACK]) + packet[1:3])

    def unwrap(self, channel: int, packet: bytes) -> None:
        if packet[0] == WHOLE:
            self.commands.append(packet[1:])
        elif packet[0] == SPLIT:
            number, count, index = unpack_from(">HHH", packet, 1)
            pieces = self.pieces.setdefault((channel, number), {})
            pieces[index] = packet[7:]
            if len(pieces) == count:
                self.commands.append(b"".join(pieces[each] for each in range(count)))
        elif packet[1] == SET_PEER:
            self.peer = unpack_from(">H", packet, 2)[0]


class Player:
    """Registers a new account. It needs luanti_helper's /mark to know where an answer ends."""

    def __init__(self, port: int, name: str) -> None:
        self.link = Link(port)
        self.heard: list[str] = []
        self.form = ""
        self.link.send(0, ToServer.CONNECT)
        # The server ignores a greeting until it has set up the peer.
        self.expect(ToClient.HELLO, pack(">BHBHHH", WHOLE, ToServer.INIT, 29, 0, 37, 41) + counted(name.encode()))
        self.link.send(1, ToServer.FIRST_SRP, counted(os.urandom(16)) + counted(os.urandom(256)) + b"\0")
        self.expect(ToClient.ACCEPT)
        self.link.send(1, ToServer.INIT2, counted(b""))
        self.expect(ToClient.MEDIA)
        self.link.send(1, ToServer.READY, bytes([5, 6, 1, 0]) + counted(b"test") + pack(">H", 6))
        self.expect(ToClient.PRIVILEGES)
        self.answer()

    def expect(self, wanted: ToClient, greeting: bytes = b"") -> None:
        deadline, greet_at = time.monotonic() + PATIENCE_SECONDS, 0.0
        while time.monotonic() < deadline:
            if greeting and self.link.peer and time.monotonic() > greet_at:
                self.link.post(1, greeting)
                greet_at = time.monotonic() + 0.5
            if not self.link.commands:
                self.link.poll()
            elif self.note(self.link.commands.pop(0)) == wanted:
                return
        raise TimeoutError(f"the server sent no {wanted.name}")

    def note(self, command: bytes) -> int:
        opcode, body = int.from_bytes(command[:2], "big"), command[2:]
        assert opcode != ToClient.DENIED, body
        if opcode == ToClient.CHAT:
            text_at = 6 + 2 * unpack_from(">H", body, 2)[0]
            letters = unpack_from(">H", body, text_at - 2)[0]
            self.heard.append(body[text_at:text_at + 2 * letters].decode("utf-16-be"))
        elif opcode == ToClient.FORMSPEC:
            self.form = body[4:4 + unpack_from(">I", body)[0]].decode()
        return opcode

    def chat(self, text: str) -> None:
        letters = text.encode("utf-16-be")
        self.link.send(0, ToServer.CHAT, pack(">H", len(letters) // 2) + letters)

    def answer(self) -> str:
        """What the server has said since the last answer, without its translation marks."""
        self.chat("/mark")
        while self.heard[-1:] != ["mark"]:
            self.expect(ToClient.CHAT)
        lines, self.heard = self.heard[:-1], []
        return plain("\n".join(lines))

    def say(self, text: str) -> str:
        self.chat(text)
        return self.answer()

    def submit(self, form_name: str, **fields: str) -> str:
        """The form that the server shows next."""
        pairs = b"".join(counted(key.encode()) + counted(value.encode(), 4) for key, value in fields.items())
        self.link.send(0, ToServer.FIELDS, counted(form_name.encode()) + pack(">H", len(fields)) + pairs)
        self.answer()
        return self.form

    def leave(self) -> None:
        self.link.post(0, bytes([CONTROL, DISCONNECT]))
        self.link.socket.close()
