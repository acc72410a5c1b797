"""Exploratory analysis: summary statistics, associations, and the attributes that separate the classes."""
