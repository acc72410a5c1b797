"""Queries to any fitted scikit-learn-style model about hypothetical or new instances.

A `case` is an instance, as a DataFrame of one row. A `reference` is the table of attributes that the model
was fitted on, without the target; it supplies their types, categories and ranges.
"""
