"""When solving stops. `--help` shows these, so nothing heavy is imported here."""

DEFAULT_ACCURACY = 0.1
DEFAULT_MAX_ITERATIONS = 10_000
