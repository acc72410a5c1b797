import re
from concurrent.futures import CancelledError

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import core
from core.backpropagation.online import train_on_rows
from core.models.network.parameters import HIDDEN
from core.progress import progress_callback

WEATHER = pd.DataFrame(
    {
        "outlook": pd.Categorical.from_codes(
            [0, 0, 1, 2, 2, 2, 1, 0, 0, 2, 0, 1, 1, 2], ["sunny", "overcast", "rainy"]
        ),
        "temperature": [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71],
        "humidity": [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91],
        "windy": pd.Categorical.from_codes([1, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0], ["TRUE", "FALSE"]),
    }
)
PLAY = pd.Categorical.from_codes([1, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1], ["yes", "no"])


def parse_thresholds(model):
    return [float(number) for number in re.findall(r"Threshold +(\S+)", model.to_text())]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", [-3.24883544, 3.24794005, -1.42981105, -0.77406723, -0.78125237, -0.75741027]),
        ("-L 0.3 -M 0.2 -N 1 -V 0 -S 0 -E 20 -H 2", [0.13976964, -0.09494445, -0.0478433, -0.03511391]),
        ("-H 0", [0.64967056, -0.67012072]),
    ],
)
def test_the_weights_are_wekas(flags, expected):
    model = core.from_weka(f"weka.classifiers.functions.MultilayerPerceptron {flags}").fit(WEATHER, PLAY)
    assert parse_thresholds(model) == pytest.approx(expected, abs=1e-7)


def test_a_numeric_target_gives_wekas_weights(dataset):
    model = core.from_weka("MultilayerPerceptron", is_numeric=True).fit(*dataset("cpu"))
    assert parse_thresholds(model) == pytest.approx([1.24530607, -1.19156037, -2.60078137, 0.94419373])
    assert model.to_text().startswith("Linear Node 0\n    Inputs    Weights\n    Threshold    1.2453")


@pytest.mark.parametrize(("dataset_id", "correct_count"), [("iris", 144), ("glass", 132), ("vote", 411)])
def test_cross_validation_gives_wekas_count(dataset, dataset_id, correct_count):
    model = core.from_weka("MultilayerPerceptron -H 5 -N 200")
    assert core.cross_validate(model, *dataset(dataset_id)).n_correct == correct_count


def test_missing_values_give_wekas_weights(dataset):
    model = core.from_weka("MultilayerPerceptron -H 1").fit(*dataset("labor"))
    assert parse_thresholds(model) == pytest.approx([3.98799513, -3.9882844, 3.24711181])


@pytest.mark.parametrize("has_linear_output", [False, True])
def test_an_update_is_the_negative_gradient_plus_momentum(has_linear_output):
    rng, sizes = np.random.default_rng(0), np.array([3, 4, 2, 2], np.int32)
    inputs, targets, (weights, changes) = rng.random((1, 3)), rng.random((1, 2)), rng.normal(size=(2, 32))

    def compute_loss(flat_weights):
        outputs = inputs[0]
        for index, block in enumerate(np.split(flat_weights, [16, 26])):
            net_inputs = block.reshape(-1, len(outputs) + 1) @ [1, *outputs]
            outputs = net_inputs if has_linear_output and index == 2 else expit(net_inputs)
        return np.square(targets[0] - outputs).sum() / 2

    steps = 1e-6 * np.eye(32)
    gradient = (
        np.array([compute_loss(weights + step) - compute_loss(weights - step) for step in steps]) / 2e-6
    )
    expected, expected_loss = weights - 0.3 * gradient + 0.2 * changes, compute_loss(weights)
    loss = train_on_rows(inputs, targets, np.ones(1), sizes, weights, changes, 0.3, 0.2, has_linear_output)
    assert loss == pytest.approx(expected_loss)
    assert weights == pytest.approx(expected)


@pytest.mark.parametrize("solver", ["adam", "backpropagation"])
@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_wildcards_count_the_inputs_and_outputs(solver):
    model = core.NeuralNetwork("a, i,o,t,3", epochs=1, solver=solver).fit(WEATHER, PLAY)
    assert model.network_.sizes[:-1] == (6, 4, 6, 2, 8, 3)


@pytest.mark.parametrize(("text", "expected"), [("5", 5), (" 5, 03 ", "5,3"), ((5, "a"), "5,a"), ("0", 0)])
def test_equal_layers_have_one_value(text, expected):
    assert HIDDEN.validate(text) == expected


def test_any_text_is_valid_layers_or_an_input_error():
    rng, accepted_count = np.random.default_rng(0), 0
    for _ in range(500):
        text = "".join(rng.choice(list("0159,,aiotx-. ²"), rng.integers(6)))
        try:
            value = HIDDEN.validate(text)
        except core.InputError as error:
            assert "comma-separated layer sizes" in str(error)
        else:
            accepted_count += 1
            assert re.fullmatch(r"0|([aiot]|[1-9]\d*)(,([aiot]|[1-9]\d*))*", str(value))
    assert 20 < accepted_count < 400


def test_a_diverging_regression_restarts_at_a_lower_rate(dataset):
    X, y = dataset("cpu")
    model = core.from_weka("MultilayerPerceptron -H 0 -L 1 -N 50", is_numeric=True).fit(X, y)
    assert model.network_.learning_rate < 1
    assert np.isfinite(model.predict(X)).all()


def test_training_reports_progress_and_can_be_cancelled():
    fractions = []

    def cancel_halfway(fraction):
        fractions.append(fraction)
        if fraction >= 0.5:
            raise CancelledError

    with progress_callback(cancel_halfway), pytest.raises(CancelledError):
        core.from_weka("MultilayerPerceptron -N 4").fit(WEATHER, PLAY)
    assert sorted(set(fractions)) == [0, 0.25, 0.5]


def test_a_validation_set_is_rejected_by_name():
    with pytest.raises(core.InputError, match=r"'-V 20'\. Use -V 0"):
        core.from_weka("MultilayerPerceptron -V 20")
