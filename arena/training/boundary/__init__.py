"""Finding the boundary of use of each basic strategy: the steps that train bou."""
