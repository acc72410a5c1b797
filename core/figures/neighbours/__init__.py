"""Charts and tables of a query's nearest training instances."""
