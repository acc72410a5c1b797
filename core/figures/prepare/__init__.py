"""Descriptions, plots and tables of what preparation steps do."""
