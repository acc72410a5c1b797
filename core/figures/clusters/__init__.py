"""Charts, tables and descriptions of clusterings."""
