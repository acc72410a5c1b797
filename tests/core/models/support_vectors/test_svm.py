import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

import core
from core.models.support_vectors import svm

KERNELS = "weka.classifiers.functions.supportVector."
DEFAULT_LINE = (
    "weka.classifiers.functions.SMO -C 1.0 -L 0.001 -P 1.0E-12 -N 0 -V -1 -W 1 "
    f'-K "{KERNELS}PolyKernel -E 1.0 -C 250007" '
    '-calibrator "weka.classifiers.functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"'
)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (DEFAULT_LINE, {}),
        (
            f'SMO -C 5 -L 0.01 -K "{KERNELS}PolyKernel -C 250007 -E 2.0 -L"',
            {"cost": 5, "tolerance": 0.01, "degree": 2, "lower_order": True},
        ),
        (f"SMO -N 1 -K {KERNELS}RBFKernel", {"scaling": "standard", "kernel": "rbf"}),
        (
            f'SMO -N 2 -M -K "{KERNELS}RBFKernel -G 0.5"',
            {"scaling": "none", "probabilities": "logistic", "kernel": "rbf", "gamma": 0.5},
        ),
        (
            f"sklearn.SVM -K {KERNELS}RBFKernel -G 2",
            {"kernel": "rbf", "gamma": 2, "probabilities": "softmax"},
        ),
    ],
)
def test_wekas_lines_are_parsed(line, expected):
    defaults = core.SVM(gamma=0.01, probabilities="votes").get_params()
    assert core.from_weka(line).get_params() == defaults | expected


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (f"-K {KERNELS}Puk", "no kernel named 'Puk'"),
        ("-K", "use PolyKernel or RBFKernel"),
        ('-K "RBFKernel -E 2"', "RBFKernel does not know the flag '-E'"),
        ("-N 3", "Use -N 0 or -N 1 or -N 2"),
        ("-calibrator trees.J48", "no calibrator named"),
    ],
)
def test_an_unsupported_flag_is_named(flags, message):
    with pytest.raises(core.InputError, match=message):
        core.from_weka(f"SMO {flags}")


def test_the_linear_machine_is_wekas(dataset):
    model = core.from_weka("SMO").fit(*dataset("iris"))
    weights = [*model.machines_.weights[:, 0], model.machines_.intercepts[0]]
    assert weights == pytest.approx([0.6829, -1.523, 2.2034, 1.9272, -0.7091], abs=0.005)
    assert "Classifier for classes: Iris-setosa, Iris-versicolor\n\nBinarySMO\n" in model.to_text()


def test_the_text_has_wekas_layout():
    X, y = pd.DataFrame({"x": [0.0, 4.0]}), ["a", "b"]  # with C = 10, w = 2 and b = −1 on the scaled x
    assert (
        core.SVM(cost=10)
        .fit(X, y)
        .to_text()
        .endswith("\n         2      * (normalized) x\n -       1     \n")
    )
    assert (
        core.SVM(cost=10, degree=2)
        .fit(X, y)
        .to_text()
        .endswith(
            " -       2      * <0 > * X]\n +       2      * <1 > * X]\n -       1     \n\n"
            "Number of support vectors: 2\n"
        )
    )


@pytest.mark.parametrize(
    ("settings", "reference"),
    [
        ({}, SVC(kernel="linear")),
        ({"kernel": "rbf", "gamma": 3}, SVC(gamma=3)),
        ({"degree": 3, "lower_order": True}, SVC(kernel="poly", gamma=1, coef0=1)),
    ],
)
@pytest.mark.parametrize("class_count", [2, 5])
def test_the_probabilities_are_a_softmax_of_scikit_learns_scores(settings, reference, class_count):
    X, y = minmax_scale(np.random.default_rng(0).random((60, 3))), np.arange(60) % class_count
    scores = reference.fit(X, y).decision_function(X)
    expected = softmax(np.column_stack([-scores, scores]) if class_count == 2 else scores, axis=1)
    assert core.SVM(**settings).fit(X, y).predict_proba(X) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("flags", "expected", "tolerance"),
    [
        ("", [0.286, 0.238, 0.19, 0, 0.095, 0.143, 0.048], 0.001),
        ("-M", [0.616, 0.279, 0.099, 0, 0, 0.006, 0], 0.015),
    ],
)
def test_the_probabilities_are_wekas(dataset, flags, expected, tolerance):
    X, y = dataset("glass")
    proba = core.from_weka(f"SMO {flags}").fit(X, y).declared_proba(X[:1])
    assert proba[0] == pytest.approx(expected, abs=tolerance)


def test_standardising_includes_indicators():
    X = pd.DataFrame({"colour": list("rrgb"), "x": [1, 2, np.nan, 6]})
    model = core.SVM(scaling="standard").fit(X, list("aabb"))
    inputs = model.inputs_.full_matrix(model.encode(X), np.arange(4))
    assert inputs.mean(axis=0) == pytest.approx([0] * 4)
    assert inputs.std(axis=0, ddof=1) == pytest.approx([1] * 4)


def test_too_many_rows_are_rejected_with_the_reason(dataset, monkeypatch):
    monkeypatch.setattr(svm, "MAX_TRAINING_ROWS", 149)
    with pytest.raises(core.InputError, match=r"at most 149 training instances, not 150.*Take a sample"):
        core.SVM().fit(*dataset("iris"))
