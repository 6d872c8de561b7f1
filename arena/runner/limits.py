"""The limits of a run. `--help` shows them, so nothing heavy is imported here."""

MAX_WORKERS = 1024
DEFAULT_MAX_HANDS = 50_000_000
DEFAULT_COMPARED_HANDS = 30_000
