import socket
import sys
import tarfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

HEADS_UP = """\
# The usual one
GAMEDEF
nolimit
numPlayers = 2
numRounds = 4
stack = 20000 20000
blind = 100 50
firstPlayer = 2 1 1 1
numSuits = 4
numRanks = 13
numHoleCards = 2
numBoardCards = 0 3 1 1
END GAMEDEF
"""


def game_file(folder, stacks, small=50, big=100):
    text = HEADS_UP.replace("20000 20000", " ".join(map(str, stacks)))
    text = text.replace("100 50", f"{big} {small}")
    if len(stacks) > 2:
        text = text.replace(f"= {big} {small}\n", f"= {small} {big}{' 0' * (len(stacks) - 2)}\n")
        text = text.replace("numPlayers = 2", f"numPlayers = {len(stacks)}")
        text = text.replace("2 1 1 1", "3 1 1 1")
    (folder / "test.game").write_text(text)
    return folder / "test.game"


def bot(folder, style):
    script = Path(__file__).with_name("bot.py")
    return {"type": "acpc", "run": [sys.executable, "-S", str(script), str(folder), style]}


def heard(folder):
    """The lines that each bot's process got, by its id."""
    return {file.stem: file.read_text().splitlines() for file in folder.glob("[0-9]*.txt")}


class Transcript:
    """A real dealer's finished hands: its log, and what went to and came from each player."""

    def __init__(self, shared, players):
        with tarfile.open(shared / "data" / "acpc.tar.xz") as packed:
            texts = {
                Path(member.name).name: packed.extractfile(member).read().decode()
                for member in packed
                if member.isfile()
            }
        stem = f"{players}p.nolimit.h1000.r0"
        log = texts[f"{stem}.log"].splitlines()
        self.hands = [line.split(":")[1:] for line in log if line.startswith("STATE:")]
        self.sent, self.answers = [[] for _ in range(players)], {}
        for line in texts[f"{stem}.actions.log"].splitlines():
            if line.startswith(("TO ", "FROM ")):
                way, player, _, _, message = line.split()
                if way == "FROM":
                    state, _, move = message.rpartition(":")
                    self.answers[state] = move
                elif int(message.split(":")[2]) < len(self.hands):
                    self.sent[int(player) - 1].append(message)


@contextmanager
def mock_dealer(lines):
    """Sends its lines on loopback, whatever the answers. Yields its port and what it got."""
    got = []

    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            reader = connection.makefile("rb")
            got.append(reader.readline().decode())
            connection.sendall("".join(f"{line}\r\n" for line in lines).encode())
            connection.shutdown(socket.SHUT_WR)
            got.extend(line.decode() for line in reader)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(120)
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield listener.getsockname()[1], got
        thread.join()
