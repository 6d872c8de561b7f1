"""Outside formats: hand histories in, and logs out."""
