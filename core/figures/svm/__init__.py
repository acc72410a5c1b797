"""Figures and sentences for support vector machines."""
