"""Rule learners that grow one rule at a time, condition by condition: RIPPER and Prism."""
