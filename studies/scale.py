"""CPU time and peak memory on a long log: `python -m studies.scale [HANDS]`."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from arena.cli.output import warn
from studies.page import hardware, table, write_page

EXPERIMENT = (
    "agents: [aggressive, optimistic, conservative]\ntable: {seats: 6}\nmatchups: all-profiles"
)
MATCHUPS = 28
PLAYER = "--player aggressive#1"
# As the page shows each command, and the options that it leaves out.
READERS = {
    "players": "",
    "analyze": "",
    "winrate": PLAYER,
    "breakdown --by position": PLAYER,
    "hands --where three_bet --sort net_bb": PLAYER,
    "export --format csv": "--out {out}",
    "export --format decisions": "--out {out}",
}

PAGE = """\
# Time and memory on a long log

`arena run` writes a six-seat log of the mixture agents, and each other command reads it, for
one player where it needs one. Times are CPU seconds on {hardware}, and memory is the peak.

{commands}
"""


def measured(*words: object) -> str:
    command = [sys.executable, "-m", "arena", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return f"{usage.ru_utime + usage.ru_stime:,.0f} s, {usage.ru_maxrss / 1024:,.0f} MB"


def measure(hands: int) -> dict[str, str]:
    warn(f"{hands:,} hands")
    with tempfile.TemporaryDirectory() as scratch:
        file, log = Path(scratch, "scale.yaml"), Path(scratch, "log")
        out = Path(scratch, "out")
        file.write_text(EXPERIMENT)
        cells = {"run": measured("run", file, "--hands", -(-hands // MATCHUPS), "--out", log)}
        for command, more in READERS.items():
            name, *options = shlex.split(command)
            cells[command] = measured(name, log, *options, *more.format(out=out).split())
            out.unlink(missing_ok=True)
        return cells


if __name__ == "__main__":
    most = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000_000
    measure(50_000)  # fills the compile cache
    tenth, whole = measure(most // 10), measure(most)
    header = ["Command", f"{most // 10:,} hands", f"{most:,} hands"]
    commands = table(header, [[f"`{name}`", tenth[name], whole[name]] for name in whole])
    write_page(__file__, PAGE.format(hardware=hardware(), commands=commands))
