"""One module for each command. Its function `command` is found by `arena.cli.main`."""
