"""Training and test splits, evaluation metrics, and significance tests."""
