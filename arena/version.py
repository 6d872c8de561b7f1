"""The release. It is here, and not in `__init__`, so that any layer can import it."""

VERSION = "0.1.0"
