"""Cards, the evaluator, hand strength and equity."""
