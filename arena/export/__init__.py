"""Writing a log as files that other tools read."""
