"""Heads-up betting trees, and counterfactual regret minimisation over them."""
