"""Models other than trees, and the catalogue of all models."""
