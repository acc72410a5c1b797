"""Instance-based classifiers."""
