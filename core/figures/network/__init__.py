"""Figures and sentences for neural networks."""
