"""Wrappers of scikit-learn's classifiers, which are imported lazily to keep start-up fast."""
