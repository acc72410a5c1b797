"""Tree induction: one builder, and a module for each split criterion."""
