"""Taking the luck out of results without bias, by control variates.

The method is that of Burch, Schmid, Moravčík, Morrill and Bowling, "AIVAT: A New Variance
Reduction Technique for Agent Evaluation in Imperfect Information Games" (2018), without its
imaginary observations. Start at correction.py.
"""
