"""Equations, calculations and fit charts for logistic and linear regression."""
