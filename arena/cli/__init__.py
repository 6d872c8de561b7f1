"""The `arena` command: parse arguments, call one function, print."""
