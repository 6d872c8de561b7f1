"""The experiment file, and the agents that it names."""
