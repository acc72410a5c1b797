"""Sections of the Trees page."""
