"""Cleaning, integrating, transforming and reducing a table, as scikit-learn transformers."""
