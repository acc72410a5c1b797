"""The text and tables of an exercise: its question, its grade and its solution."""
