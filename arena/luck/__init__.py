"""Taking the luck out of results without bias."""
