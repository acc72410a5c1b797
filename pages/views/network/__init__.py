"""The sections of the Neural network page."""
