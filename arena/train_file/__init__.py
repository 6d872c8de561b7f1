"""`arena.train`: a training file, its trainer, and the judging of what that learns."""
