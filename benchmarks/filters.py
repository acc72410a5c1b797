"""Time each filter against Weka's at 5,000 rows. Run: python -m benchmarks.filters [SECONDS]"""

import sys

from benchmarks.commands import compare_commands
from benchmarks.peers import BUDGET_SECONDS
from benchmarks.tables import mixed

FILTERS = {  # by package; SMOTE is not in Weka's own jar
    "unsupervised.attribute": (
        "Remove -R 1,3",
        "Discretize",
        "Discretize -F",
        "Normalize",
        "Standardize",
        "ReplaceMissingValues",
        "NominalToBinary",
        "NumericToNominal",
        "AddExpression -E a1*a2+a3^2",
        "MathExpression",
        "PrincipalComponents",
        "AddNoise",
        "AddCluster",
    ),
    "unsupervised.instance": (
        "RemovePercentage -P 30",
        "RemoveWithValues -C 1 -S 0",
        "RemoveDuplicates",
        "Randomize",
        "Resample",
    ),
    "supervised.attribute": ("Discretize", "AddClassification -classification -W weka.classifiers.trees.J48"),
    "supervised.instance": ("Resample -B 1", "SpreadSubsample -M 1", "ClassBalancer"),
}

if __name__ == "__main__":
    commands = [
        f"weka.filters.{package}.{line} -i {{file}} -c last"
        for package, lines in FILTERS.items()
        for line in lines
    ]
    commands.append("weka.classifiers.meta.FilteredClassifier -t {file}")
    compare_commands(commands, mixed(5_000), float(sys.argv[1]) if sys.argv[1:] else BUDGET_SECONDS)
