"""An ACPC player that shares no code with the project: bot.py FOLDER STYLE HOST PORT.

It keeps what it hears in FOLDER/PID.txt. Like the real ones, it stops at a state against the rules.
"""

import json
import os
import random
import re
import socket
import sys
import time
from pathlib import Path


class Rules:
    """The real dealer's, in its own terms: what each position has spent over the whole hand."""

    def __init__(self, stacks, small, big, betting=""):
        count = len(stacks)
        self.stacks, self.big = stacks, big
        self.spent = [big, small] if count == 2 else [small, big] + [0] * (count - 2)
        self.folded, self.called, self.least = set(), set(), 2 * big
        self.turn, self.text, self.street_actions = 1 if count == 2 else 2, "", 0
        for move in re.findall(r"[fc]|r\d+", betting):
            self.play(move)
        assert self.text == betting, betting

    def acting(self):
        return {p for p, stack in enumerate(self.stacks) if self.spent[p] < stack} - self.folded

    def raises(self):
        stack = self.stacks[self.turn]
        crowded = self.street_actions + len(self.stacks) > 64
        if crowded or len(self.acting()) < 2 or stack <= max(self.spent):
            return range(0)
        return range(min(self.least, stack), stack + 1)

    def owes(self):
        return self.spent[self.turn] < max(self.spent)

    def play(self, move):
        player, top = self.turn, max(self.spent)
        assert player is not None
        if move == "f":
            assert self.owes()
            self.folded.add(player)
        elif move == "c":
            self.spent[player] = min(top, self.stacks[player])
        else:
            assert int(move[1:]) in self.raises()
            self.spent[player] = int(move[1:])
            self.least, self.called = max(self.least, 2 * self.spent[player] - top), set()
        self.called.add(player)
        self.text += move
        self.street_actions += 1
        self.turn = None
        if len(self.folded) + 1 == len(self.stacks):
            return
        if self.acting() <= self.called:
            if len(self.acting()) < 2 or self.text.count("/") == 3:
                self.text += "/" * (3 - self.text.count("/"))
                return
            self.text += "/"
            self.called, self.least, self.street_actions = set(), max(self.spent) + self.big, 0
            player = -1
        self.turn = min(self.acting(), key=lambda p: (p - player - 1) % len(self.stacks))

    def any_move(self, rng):
        sizes = self.raises()
        if sizes and rng.random() < 0.3:
            return f"r{rng.choice([sizes[0], sizes[0], sizes[-1], rng.choice(sizes)])}"
        return "f" if self.owes() and rng.random() < 0.2 else "c"


def main(folder, style, host, port):
    rng = random.Random(os.environ["ARENA_SEED"])
    script = json.loads(Path(folder, "script.json").read_text()) if style == "script" else None
    with (
        Path(folder, f"{os.getpid()}.txt").open("w", buffering=1) as heard,
        socket.create_connection((host, port)) as connection,
    ):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(b"HELLO\r\n" if style == "rude" else b"VERSION:2.0.0\r\n")
        for raw in connection.makefile("rb"):
            assert raw.endswith(b"\r\n")
            line = raw.decode().strip()
            print(line, file=heard)
            _, position, hand, betting, cards = line.split(":")
            if script is not None:
                move = script.get(line)
            else:
                rules = Rules([200] * (cards.count("|") + 1), 1, 2, betting)
                if rules.turn != int(position) and style != "eager":
                    continue
                if style in ("hang", "exit") and hand == "3":
                    time.sleep(1000) if style == "hang" else sys.exit(7)
                move = {"hang": "c", "exit": "c", "eager": "c"}.get(style, style)
                move = rules.any_move(rng) if style == "random" else move
            if move:
                connection.sendall(f"# thinking\r\n{line}:{move}\r\n".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
