"""Points that are painted by hand, generated as a shape, or taken from two attributes of a table."""
