"""Leaks by experiment: what an agent would gain by another action on the same deal."""
