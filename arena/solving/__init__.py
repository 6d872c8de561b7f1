"""Solving a heads-up flop, turn or river between two ranges."""
