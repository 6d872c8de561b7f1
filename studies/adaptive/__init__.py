"""The parts of the study in studies/findings.py."""
