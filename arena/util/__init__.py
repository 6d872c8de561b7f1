"""Reading users' files, writing JSON, CSV and curves, and showing progress."""
