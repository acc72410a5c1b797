"""The sections of the Ensembles page."""
