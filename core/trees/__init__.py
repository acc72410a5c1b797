"""Decision trees: one data structure, and a module for each algorithm."""
