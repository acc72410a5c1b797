"""Charts, graphs and tables of itemsets, rules and decision lists."""
