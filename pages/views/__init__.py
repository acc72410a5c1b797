"""Sections of pages. Each takes a study and draws one thing."""
