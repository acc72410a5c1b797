"""The sections of the Support vector machine page."""
