"""Sections of the Association rules page."""
