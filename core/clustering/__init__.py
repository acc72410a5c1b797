"""Clusterers, distance measures and cluster evaluation."""
