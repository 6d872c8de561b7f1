"""Holding imported hands to the engine's rules."""
