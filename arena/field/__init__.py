"""The kinds of player in a log, and how soon one can be read."""
