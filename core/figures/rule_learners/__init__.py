"""Figures of the rule learners."""
