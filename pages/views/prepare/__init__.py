"""The sections of the Prepare page."""
