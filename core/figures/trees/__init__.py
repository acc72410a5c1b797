"""Drawings of decision trees, and explanations of their calculations."""
