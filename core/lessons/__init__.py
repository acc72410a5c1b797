"""Guided lessons: their files, the template variables in their text, and the settings that they apply."""
