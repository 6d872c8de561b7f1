"""The hand log: one set of columns for simulated and human hands. docs/log.md describes them."""
