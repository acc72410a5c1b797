"""Models side by side: the conclusion, and its charts and tables."""
