"""A simulated card room: a population of agents who come and go over weeks."""
