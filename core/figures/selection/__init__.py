"""The tables, charts and sentences of attribute selection."""
