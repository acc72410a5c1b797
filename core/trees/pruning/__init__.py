"""Post-pruning: a module for each method."""
