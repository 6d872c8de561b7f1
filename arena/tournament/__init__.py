"""Tournaments: the experiment file, the schedule, playing it, and the results."""
