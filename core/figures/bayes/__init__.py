"""Tables, charts and descriptions for Naive Bayes and the Bayesian network."""
