"""Serialisation of a Setup: as a link, or as a setup file that also holds tables."""
