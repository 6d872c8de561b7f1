"""The parts of docs/findings.md. studies/findings.py puts them together."""
