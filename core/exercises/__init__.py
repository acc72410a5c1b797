"""Questions to solve by hand, sampled from a study with a seed, and the grading of their answers."""
