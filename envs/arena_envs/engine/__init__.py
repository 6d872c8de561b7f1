"""The one compiled set of rules, and the loop that plays by them."""
