"""Baseline models that use one attribute or none."""
