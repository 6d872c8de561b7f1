"""Seating one of our agents at an ACPC dealer's table."""
