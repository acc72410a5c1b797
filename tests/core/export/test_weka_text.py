import pytest

import core
from core.export.weka_text import format_scheme, format_weka_output
from core.setup import ModelSetup
from core.study.api import compare

# As Weka 3.9.7 prints them.
IRIS_SPLIT = """\
=== Error on test split ===

Correctly Classified Instances          49               96.0784 %
Incorrectly Classified Instances         2                3.9216 %
Kappa statistic                          0.9408
Mean absolute error                      0.0396
Root mean squared error                  0.1579
Relative absolute error                  8.8979 %
Root relative squared error             33.4091 %
Total Number of Instances               51


=== Detailed Accuracy By Class ===

                 TP Rate  FP Rate  Precision  Recall   F-Measure  MCC      ROC Area  PRC Area  Class
                 1.000    0.000    1.000      1.000    1.000      1.000    1.000     1.000     Iris-setosa
                 1.000    0.063    0.905      1.000    0.950      0.921    0.969     0.905     Iris-versicolor
                 0.882    0.000    1.000      0.882    0.938      0.913    0.967     0.938     Iris-virginica
Weighted Avg.    0.961    0.023    0.965      0.961    0.961      0.942    0.977     0.944


=== Confusion Matrix ===

  a  b  c   <-- classified as
 15  0  0 |  a = Iris-setosa
  0 19  0 |  b = Iris-versicolor
  0  2 15 |  c = Iris-virginica
"""
CPU_FOLDS = """\
=== Cross-validation ===

Correlation coefficient                  0.9012
Mean absolute error                     41.0886
Root mean squared error                 69.556
Relative absolute error                 42.6943 %
Root relative squared error             43.2421 %
Total Number of Instances              209
"""


def test_a_split_is_printed_as_weka_prints_it():
    assert IRIS_SPLIT in format_weka_output(
        compare(core.load_dataset("iris"), [core.J48()], validation="split")
    )


def test_a_numeric_target_is_printed_as_weka_prints_it():
    assert CPU_FOLDS in format_weka_output(compare(core.load_dataset("cpu"), [core.LinearRegression()]))


@pytest.mark.parametrize(
    ("model", "scheme"),
    [
        (core.J48(min_leaf=5, pruned=False), "trees.J48 -M 5 -U"),
        (core.NaiveBayes(numeric="kernel"), "bayes.NaiveBayes -K"),
        (core.NaiveBayes(smoothing=0), None),
    ],
)
def test_a_scheme_line_is_printed_only_if_it_encodes_every_setting(model, scheme):
    assert format_scheme(ModelSetup.from_estimator(model)) == scheme
