"""Evolutionary analysis: label the players, tabulate their payoffs, follow the population."""
