"""Conversion of a tree to a simplified rule list (Quinlan 1993, chapter 5)."""
