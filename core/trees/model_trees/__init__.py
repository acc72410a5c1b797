"""The parts of M5P: its preprocessing, its linear models, and their explanations."""
