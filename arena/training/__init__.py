"""Training agents: one module for each `train.type`, and the plumbing that they share."""
