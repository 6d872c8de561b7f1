"""Agents in processes of their own: starting them, talking to them and ending them."""
