"""A tree that the user builds by hand, from the same structure and split scores as the algorithms'."""
