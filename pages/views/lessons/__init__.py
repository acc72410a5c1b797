"""Guided lessons: the list of them, one step, and the pages' views as a step shows them."""
