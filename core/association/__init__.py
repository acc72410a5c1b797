"""Association rule mining: baskets → frequent itemsets (Apriori) → rules, and two rule-list classifiers."""
