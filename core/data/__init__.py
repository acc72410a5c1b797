"""Reading files, the dataset catalogue, and tables encoded as arrays."""
