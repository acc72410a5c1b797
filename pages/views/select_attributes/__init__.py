"""The sections of the Select attributes page."""
