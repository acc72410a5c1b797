import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import core
from core.data.encoding import encode_table
from core.evaluation.splits import Validation
from core.setup import ModelSetup, Setup, StepSetup
from core.setup.page_settings import MANUAL_TREE, MAX_MANUAL_SPLITS
from core.sharing.links import read_link, write_link
from core.sharing.redaction import PrivateTexts
from core.study.evaluator import evaluate_model
from core.study.manual_tree import ManualTreeStudy
from core.study.source import built_in_source
from core.study.study import Study
from core.trees.manual.candidates import list_node_choices
from core.trees.manual.histogram import MAX_BINS, compute_histogram
from core.trees.manual.splits import (
    SplitTest,
    build_manual_tree,
    decode_splits,
    encode_splits,
    format_test,
    parse_test,
    set_split,
)
from core.trees.training_set import TrainingSet

TITANIC_SPLITS = {
    (): "Sex",
    ("male",): "Age <= 9.0",
    ("male", 0): "SibSp <= 2.0",
    ("female",): "Pclass <= 2.0",
}


def create_training_set(table):
    encoded, target = encode_table(table.iloc[:, :-1]), table.iloc[:, -1].astype("category")
    labels, classes = target.cat.codes.to_numpy(np.int32), tuple(target.cat.categories)
    return TrainingSet.from_classes(encoded, labels, len(classes), encoded.get_all_rows()), classes


def list_root_choices(table):
    training, classes = create_training_set(table)
    return training, list_node_choices(training, build_manual_tree(training, classes, {}).tree, 0)


def create_manual_study(dataset, splits, *steps):
    return ManualTreeStudy.from_study(Study(Setup(dataset, steps=steps), built_in_source(dataset)), splits)


def test_the_candidates_at_the_weather_root_have_the_textbook_gains():
    _, choices = list_root_choices(core.load_dataset("weather"))
    gains = {candidate.name: round(candidate.gain, 3) for candidate in choices.candidates}
    assert [*gains.items()] == [
        ("outlook", 0.247),
        ("humidity", 0.152),
        ("windy", 0.048),
        ("temperature", 0.029),
    ]
    assert choices.j48_test == SplitTest(0)


def test_missing_values_are_divided_as_in_j48():
    training, classes = create_training_set(core.load_dataset("titanic"))
    manual_tree = build_manual_tree(training, classes, TITANIC_SPLITS)
    leaf = manual_tree.routes.index(("male", 1))
    assert manual_tree.tree.get_weight_and_errors(leaf)[0] == pytest.approx(577 * (453 - 32) / 453)


@pytest.mark.parametrize("dataset", ["iris", "labor"])
def test_following_every_hint_gives_the_tree_that_j48_grows(dataset):
    table = core.load_dataset(dataset)
    training, classes = create_training_set(table)
    splits, node = {}, 0
    while node < len((manual_tree := build_manual_tree(training, classes, splits)).routes):
        if test := list_node_choices(training, manual_tree.tree, node).j48_test:
            splits = set_split(splits, manual_tree.routes[node], training.table.columns, test)
        else:
            assert manual_tree.tree.is_leaf(node)
        node += 1
    expected = core.J48().fit(table.iloc[:, :-1], table.iloc[:, -1]).explain().grown
    actual_counts, expected_counts = (
        sorted(tree.arrays.counts.round(6).tolist()) for tree in (manual_tree.tree, expected)
    )
    assert actual_counts == expected_counts


def test_a_split_without_gain_is_offered_and_a_constant_attribute_is_not():
    table = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "constant": 7, "xor": list("abba")})
    _, choices = list_root_choices(table)
    assert [candidate.test for candidate in choices.candidates] == [SplitTest(0, 0), SplitTest(1, 0), None]
    assert choices.j48_test is None


@pytest.mark.parametrize("seed", range(8))
def test_the_histogram_counts_every_value_and_its_gains_match_scipy(seed):
    rng = np.random.default_rng(seed)
    values = (rng.lognormal(size=200) * 10.0 ** rng.integers(-6, 9) * rng.choice([-1, 1])).astype(float)
    values[:20], labels = np.nan, rng.integers(0, 3, 200)
    training, choices = list_root_choices(pd.DataFrame({"x": values, "class": labels}))
    (candidate,) = choices.candidates
    histogram = compute_histogram(training, choices.group, 0, [candidate.test.threshold])
    assert (histogram.counts.sum(), histogram.missing_weight) == (180, 20)
    assert len(histogram.counts) == len(histogram.thresholds) - 1 <= MAX_BINS + 3
    assert histogram.gains[histogram.thresholds.index(candidate.test.threshold)] == pytest.approx(
        candidate.gain
    )
    for threshold, gain in list(zip(histogram.thresholds, histogram.gains, strict=True))[::7]:
        sides = [labels[mask] for mask in (values <= threshold, values > threshold) if mask.any()]
        after = sum(len(side) / 180 * entropy(np.bincount(side), base=2) for side in sides)
        assert gain == pytest.approx(0.9 * (entropy(np.bincount(labels[20:]), base=2) - after), abs=1e-9)


def test_a_new_threshold_keeps_the_subtree_and_a_new_attribute_drops_it():
    columns = create_training_set(core.load_dataset("titanic"))[0].table.columns
    moved = set_split(TITANIC_SPLITS, ("male",), columns, parse_test(columns, "Age <= 12"))
    assert moved == TITANIC_SPLITS | {("male",): "Age <= 12.0"}
    assert ("male", 0) not in set_split(TITANIC_SPLITS, ("male",), columns, parse_test(columns, "Embarked"))


def test_a_test_is_read_back_whatever_the_attributes_name():
    columns = encode_table(pd.DataFrame({"a <= 1": ["x"], "b <= 2": [1.0]})).columns
    for test in SplitTest(0), SplitTest(1, 0.1 + 0.2):
        assert parse_test(columns, format_test(columns, test)) == test
    for text in "", "a", "a <= 1 <= 3", "b <= 2", "b <= 2 <= nan", "b <= 2 <= inf", "b <= 2 <= x":
        assert parse_test(columns, text) is None


@pytest.mark.parametrize("steps", [(), (StepSetup("discretise"),)])
def test_j48_scores_as_it_does_in_a_percentage_split(steps):
    manual_study = create_manual_study("iris", {}, *steps)
    expected = evaluate_model(manual_study.study, ModelSetup("J48"), Validation("split"))
    assert manual_study.get_reference_scores().test_accuracy == expected.accuracy
    assert steps or expected.accuracy == pytest.approx(49 / 51)  # Weka


def test_scores_are_those_of_the_held_out_rows():
    manual_study = create_manual_study("titanic", {(): "Sex"})
    holdout, table = manual_study.get_holdout(), manual_study.study.table
    is_correct = ((table["Sex"] == "female") == (table["Survived"] == "yes")).to_numpy()
    scores = manual_study.compute_scores()
    assert sorted([*holdout.training.rows, *holdout.test_rows]) == list(range(891))
    assert scores.test_accuracy == pytest.approx(is_correct[holdout.test_rows].mean())
    assert scores.training_accuracy == pytest.approx(is_correct[holdout.training.rows].mean())


def test_a_step_hides_only_the_splits_that_it_invalidates():
    manual_study = create_manual_study("titanic", TITANIC_SPLITS, StepSetup("discretise"))
    assert [*manual_study.build_tree().tests] == [0]


def test_a_tree_survives_a_link_up_to_the_limit():
    splits = {(1,) * depth: f"petal length <= {depth / 10}" for depth in range(MAX_MANUAL_SPLITS)}
    for expected in TITANIC_SPLITS, splits, {(): "1", ("2",): "true"}:
        link = write_link(Setup().with_setting(MANUAL_TREE, encode_splits(expected)))
        assert decode_splits(read_link(link).setup.get_setting(MANUAL_TREE)) == expected
    with pytest.raises(core.InputError, match="at most 60"):
        Setup().with_setting(MANUAL_TREE, encode_splits(splits | {(0,): "x"}))


def test_corrupt_records_give_a_valid_tree():
    rng, (training, classes) = random.Random(0), create_training_set(core.load_dataset("titanic"))
    branches, tests = (
        [0, 1, "male", "S", 2.5, True],
        ["Sex", "Embarked", "Age <= 9", "Age <= -1e300", "Age", "?"],
    )
    for _ in range(100):
        records = [
            (rng.choice([0, 1, 1, 2, 3, 10**9]), rng.choice(branches), rng.choice(tests)) for _ in range(9)
        ]
        splits = decode_splits(records)
        assert decode_splits(encode_splits(splits)) == splits
        nodes, counts, _ = build_manual_tree(training, classes, splits).tree.arrays
        assert counts[nodes["n_children"] == 0].sum() == pytest.approx(891)


def test_a_threshold_that_was_chosen_on_private_data_is_excluded_from_links():
    setup, private_texts = Setup().with_setting(MANUAL_TREE, encode_splits(TITANIC_SPLITS)), PrivateTexts()
    private_texts.record(replace(setup, dataset="own:passengers.csv"))
    public_setup = Setup().with_setting(MANUAL_TREE, encode_splits({(): "Sex", ("male",): "Age <= 20.0"}))
    assert not private_texts.redact(setup, built_in_source("titanic")).has_setting(MANUAL_TREE)
    assert private_texts.redact(public_setup, built_in_source("titanic")) == public_setup
