"""The protocol of the Annual Computer Poker Competition, for its dealers and its players."""
