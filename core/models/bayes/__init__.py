"""Classifiers that apply Bayes's rule."""
