"""Intervals and tracker statistics, which every analysis shares."""
