"""Attribute selection: evaluators of attributes and of subsets, and the searches over subsets."""
