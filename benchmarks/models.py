"""Classifiers against Weka and scikit-learn: python -m benchmarks.models [WORD ...]"""

import re
import resource
import sys
from collections.abc import Iterator
from typing import Any

import pandas as pd
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import core
from benchmarks import peers
from benchmarks.tables import SHAPES, continuous, mixed
from core.data.encoding import is_numeric
from core.formatting import format_duration
from core.models.catalogue import MODELS

ALSO_IN_WEKA = (
    "lazy.IBk -K 5",
    "trees.DecisionStump",
    "trees.REPTree",
    "rules.PART",
    "rules.JRip",
    "trees.RandomForest",
    "meta.Bagging",
    "meta.AdaBoostM1",
    "meta.AdaBoostM1 -W weka.classifiers.trees.J48",
    "meta.Vote -B weka.classifiers.trees.J48 -B weka.classifiers.bayes.NaiveBayes",
    "meta.Stacking -B weka.classifiers.trees.J48 -B weka.classifiers.bayes.NaiveBayes"
    " -M weka.classifiers.functions.Logistic",
    "rules.OneR",
    "rules.ZeroR",
    "functions.Logistic",
    "bayes.NaiveBayes -K",
    "bayes.NaiveBayes -D",
    "bayes.BayesNet",
    "bayes.BayesNet -D -Q weka.classifiers.bayes.net.search.local.TAN",
    'meta.CVParameterSelection -P "C 0.1 0.5 3" -X 3 -W weka.classifiers.trees.J48',
)
TREE = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)


def generate_cases() -> Iterator[tuple[str, str, pd.DataFrame, bool, Any]]:
    """Yield a scheme, a table's name, the table, whether to time Weka, and scikit-learn's closest model."""
    flights, small, numbers = core.load_dataset("flights"), mixed(5000), continuous(5000)
    yield "trees.J48", "flights", flights, True, TREE
    yield "trees.J48", "credit-g", core.load_dataset("credit-g"), True, TREE
    yield "trees.J48", "5,000 flights", flights.head(5000), True, TREE
    yield "trees.J48", "5,000 continuous", numbers, True, TREE
    for shape in "mixed", "continuous", "50 classes", "30% missing", "5,000 categories":
        yield "trees.J48", f"20,000, {shape}", SHAPES[shape](20_000), False, TREE
    yield "trees.J48", "12,000, 1,000 columns", continuous(12_000, n_columns=1000), False, TREE
    yield "bayes.NaiveBayes", "flights", flights, True, GaussianNB()
    yield "bayes.NaiveBayes", "5,000 flights", flights.head(5000), True, GaussianNB()
    yield "bayes.NaiveBayes", "20,000 continuous", continuous(20_000), True, GaussianNB()
    yield "lazy.KStar", "5,000 flights", flights.head(5000), True, None
    yield "lazy.KStar", "1,000 continuous", continuous(1000), True, None
    yield "lazy.KStar", "flights", flights, False, None
    yield "functions.Logistic", "5,000 flights", flights.head(5000), True, None
    yield "functions.Logistic", "flights", flights, False, None
    for scheme in ALSO_IN_WEKA:
        yield scheme, "5,000 mixed", small, True, None
        yield scheme, "5,000 continuous", numbers, True, None
    for options in "-W weka.classifiers.trees.J48", "-M -W weka.classifiers.bayes.NaiveBayes":
        scheme = f'meta.CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" {options}'
        yield scheme, "5,000 flights", flights.head(5000), True, None
    yield "lazy.IBk -K 3", "5,000 mixed, numeric target", small[[*small.columns[1:], "x0"]], True, None
    for scheme in "functions.SMO", "functions.MultilayerPerceptron -N 50":
        yield scheme, "5,000 mixed", small, True, None
        yield scheme, "5,000 continuous", numbers, True, None
    for scheme in "trees.DecisionStump", "trees.REPTree", "trees.M5P":
        yield scheme, "5,000 mixed, numeric target", small[[*small.columns[1:], "x0"]], True, None
    yield "rules.Prism", "5,000 mixed", small, False, None  # Weka 3.9 has it only as a package
    yield "functions.LinearRegression", "5,000 mixed", small[[*small.columns[1:], "x0"]], True, None
    for kind in MODELS.values():
        if kind.scheme.startswith("sklearn."):
            inner = kind.estimator().fit(numbers.iloc[:, :-1], numbers.iloc[:, -1]).model_
            yield kind.scheme, "5,000 continuous", numbers, False, make_pipeline(StandardScaler(), inner)


def main() -> None:
    print("| Model | Table | GlassMine | Weka | scikit-learn | Correct, minus Weka's |\n" + "|---" * 6 + "|")
    for scheme, name, table, includes_weka, peer_model in generate_cases():
        if not all(word in f"{scheme} {name}" for word in sys.argv[1:]):
            continue
        seconds, correct_count = peers.time_glassmine(
            core.from_weka(scheme, is_numeric(table.iloc[:, -1])), table
        )
        weka = peers.time_weka(scheme, table) if includes_weka else None
        times = [weka and weka[0], None if peer_model is None else peers.time_scikit_learn(peer_model, table)]
        cells = [f"{format_duration(time)} ({time / seconds:.1f}×)" if time else "" for time in times]
        difference = f"{correct_count - weka[1]:+}" if weka else ""
        print(
            "|",
            " | ".join([re.sub(r"\S*\.", "", scheme), name, format_duration(seconds), *cells, difference]),
            "|",
            flush=True,
        )
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    main()
