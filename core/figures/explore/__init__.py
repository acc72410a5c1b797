"""Charts, tables and sentences of the Explore page."""
