"""Replaying the decision at which an agent stopped a run."""
