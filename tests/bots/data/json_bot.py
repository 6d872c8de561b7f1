"""It calls. In hand 3 it does what its first argument says. It keeps its input in PID.seen."""

import json
import os
import sys
import time

vice = sys.argv[1] if sys.argv[1:] else None
ANSWERS = {
    "illegal": '{"action": "raise_to", "amount": 1000000}',
    "fraction": '{"action": "raise_to", "amount": 7.5}',
    "garbled": "thinking...",
    "twice": '{"action": "call"}\n{"action": "raise_to", "amount": 50}',
    "flood": "x" * 1_000_000,
}

if vice == "slow-start":
    time.sleep(1.5)
print("hello", file=sys.stderr)
with open(f"{os.getpid()}.seen", "w", buffering=1) as seen:  # noqa: PTH123
    for line in sys.stdin:
        seen.write(line)
        message = json.loads(line)
        if message["type"] != "act":
            continue
        answer = '{"action": "call"}'
        if message["view"]["hand_number"] == 3:
            answer = ANSWERS.get(vice, answer)
            if vice == "exit":
                sys.exit("out of ideas")
            if vice == "late":
                time.sleep(99 if sys.argv[2:] else 1.5)
                answer = '{"action": "raise_to", "amount": 50}'
        os.write(1, f"{answer}\n".encode())
