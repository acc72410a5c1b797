"""Charts and tables of several models' predictions for one instance, or for new instances."""
