"""Models that wrap a base model to apply costs or to tune its parameters."""
