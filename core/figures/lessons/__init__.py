"""A lesson's text templates, and the Naive Bayes calculation with deliberate mistakes."""
