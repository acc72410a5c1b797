"""Explanations of a fitted tree, as data, in one form for every algorithm."""
