"""The example on the Home page."""
