"""A player's winrate, its error, and their leaks."""
