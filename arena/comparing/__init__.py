"""`arena compare`: two versions of an agent, on the same cards against the same opponents."""
