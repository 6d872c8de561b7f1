"""Tournaments: the schedule, playing it, and the ranking."""
