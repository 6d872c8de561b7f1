"""CPU time and peak memory on a long log: `python -m studies.scale [HANDS]`."""

import os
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

PAGE = """\
# Time and memory on a long log

`arena run` writes a six-seat log of the mixture agents, and each other command reads it. Times are
CPU seconds on {hardware}, and memory is the peak.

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
        csv = Path(scratch, "out.csv")
        file.write_text(EXPERIMENT)
        return {
            "run": measured("run", file, "--hands", -(-hands // MATCHUPS), "--out", log),
            "players": measured("players", log),
            "analyze": measured("analyze", log),
            "winrate": measured("winrate", log, "--player", "aggressive#1"),
            "export --format csv": measured("export", log, "--format", "csv", "--out", csv),
        }


if __name__ == "__main__":
    most = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000_000
    measure(50_000)  # fills the compile cache
    tenth, whole = measure(most // 10), measure(most)
    header = ["Command", f"{most // 10:,} hands", f"{most:,} hands"]
    commands = table(header, [[f"`{name}`", tenth[name], whole[name]] for name in whole])
    write_page(__file__, PAGE.format(hardware=hardware(), commands=commands))
