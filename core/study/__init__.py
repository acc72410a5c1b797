"""A Setup applied to its table: the prepared data, the fitted models and their cached results."""
