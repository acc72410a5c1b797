"""Time attribute selection against Weka's at 5,000 rows. Run: python -m benchmarks.selection [SECONDS]"""

import sys

from benchmarks.commands import compare_commands
from benchmarks.peers import BUDGET_SECONDS
from benchmarks.tables import mixed

PACKAGE = "weka.attributeSelection."
WRAPPED_MODEL = "weka.classifiers.bayes.NaiveBayes"
RANKERS = ("InfoGain", "GainRatio", "SymmetricalUncert", "Correlation", "OneR", "ReliefF")

if __name__ == "__main__":  # chi-square is not in Weka's own jar
    commands = [
        *(f"{PACKAGE}{name}AttributeEval -i {{file}}" for name in RANKERS),
        f"{PACKAGE}CfsSubsetEval -i {{file}} -s {PACKAGE}BestFirst",
        f"{PACKAGE}WrapperSubsetEval -i {{file}} -s {PACKAGE}GreedyStepwise -B {WRAPPED_MODEL}",
    ]
    compare_commands(commands, mixed(5_000), float(sys.argv[1]) if sys.argv[1:] else BUDGET_SECONDS)
