"""Importing hand histories."""
