import json

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import core
from core.export.json_output import export_comparison_json, export_ranking_json
from core.export.report import render_report
from core.export.results import summarise_ranking, summary
from core.export.weka_text import format_weka_output
from core.setup import Setup
from core.study.source import built_in_source
from core.study.study import Study
from tests.sweeps import TABLES_WITHOUT_COPIES

pytestmark = pytest.mark.filterwarnings("ignore::core.DataWarning")

RNG = np.random.default_rng(0)
ORIGINAL = pd.DataFrame(RNG.normal(size=(100, 4)), columns=list("abcd")).assign(
    y=pd.Categorical(RNG.choice(["p", "q"], 100))
)
COPIED = pd.concat([ORIGINAL] * 3, ignore_index=True)


def cross_validate(model, table):
    return core.cross_validate(model, table.drop(columns="y"), table.y)


def test_the_primary_score_keeps_duplicates_in_one_fold():
    result = core.compare(COPIED, [core.KNN(k=1, scaled=False)]).entries[0].result
    folds = np.tile(cross_validate(core.ZeroR(), ORIGINAL).fold_of_row, 3)
    X, y = COPIED.drop(columns="y"), COPIED.y.astype(str)
    predicted = cross_val_predict(KNeighborsClassifier(1), X, y, cv=PredefinedSplit(folds))
    assert result.fold_of_row.tolist() == folds.tolist()
    assert result.n_correct == (predicted == y).sum() < 190
    assert result.weka_result.accuracy == cross_validate(core.KNN(k=1, scaled=False), COPIED).accuracy > 0.95


def test_cross_validate_keeps_wekas_folds_and_warns():
    with pytest.warns(core.DataWarning, match="200 of 300 instances are copies") as caught:
        result = cross_validate(core.KStar(), COPIED)
    assert result.accuracy > 0.95 and caught[0].filename == __file__
    assert [diagnostic.kind for diagnostic in result.diagnostics] == ["duplicates"]


@pytest.mark.parametrize("validation", ["folds", "repeated", "leave_one_out", "split"])
def test_no_split_separates_copies(validation):
    table = COPIED.assign(y=COPIED.y.mask(COPIED.index % 100 < 7))
    comparison = core.compare(table, [core.KNN(k=1)], validation=validation, repeats=2)
    splits = comparison.entries[0].result.splits
    assert comparison.is_grouped and comparison.baseline.result.splits.is_grouped
    for split in range(splits.n_splits):
        training, test = splits.training_rows(split), splits.rows[splits.get_test_indices(split)]
        assert set(training % 100).isdisjoint(test % 100)
        assert sorted([*training, *test]) == np.flatnonzero(table.y.notna()).tolist()


def test_one_inflated_model_moves_all_to_the_same_folds():
    alone = core.compare(COPIED, [core.ZeroR()])
    both = core.compare(COPIED, [core.ZeroR(), core.KStar()])
    assert not alone.is_grouped and alone.entries[0].result.weka_result is None
    assert {tuple(entry.result.fold_of_row) for entry in both.all_entries} == {
        tuple(both.entries[1].result.fold_of_row)
    }
    assert both.entries[0].result.weka_result.accuracy == alone.entries[0].result.accuracy


def test_duplicates_without_inflation_keep_wekas_score():
    table = pd.concat([core.load_dataset("iris").rename(columns={"class": "y"})] * 2)
    comparison = core.compare(table, [core.NaiveBayes()])
    assert comparison.entries[0].result.accuracy == cross_validate(core.NaiveBayes(), table).accuracy
    assert not comparison.is_grouped and comparison.diagnostics[0].kind == "duplicates"


@pytest.mark.parametrize("left_out", [[], ["id"]])
def test_an_identifier_does_not_hide_copies(left_out):
    table = COPIED.assign(id=RNG.permutation(300) + 1000)
    assert core.compare(table, [core.KStar()], "y", left_out=left_out).entries[0].result.accuracy < 0.65


def test_a_numeric_target():
    table = COPIED.assign(y=np.tile(np.random.default_rng(1).normal(size=100), 3))
    result = core.compare(table, [core.CARTRegressor()]).entries[0].result
    assert result.mean_absolute_error > 1.5 * result.weka_result.mean_absolute_error


def test_steps_can_remove_copies_and_add_them_but_binning_makes_none():
    def has_copies(table, *steps, **options):
        return core.compare(table, [core.KStar()], steps=steps, **options).is_grouped

    assert not has_copies(COPIED, ("duplicates", {}))
    assert has_copies(
        COPIED.set_axis([7] * 300), ("filter", {"column": "a", "number": -1}), ("discretise", {})
    )
    assert has_copies(ORIGINAL, ("append", {"repeats": "add"}), others={"again": ORIGINAL})
    assert not has_copies(ORIGINAL, ("discretise", {}))


@pytest.mark.parametrize("name", TABLES_WITHOUT_COPIES)
def test_a_built_in_dataset_is_evaluated_once_on_wekas_folds(name):
    assert Study(Setup(name), built_in_source(name)).copies is None


def test_every_format_includes_both_scores():
    comparison = core.compare(COPIED, [core.KStar()])
    result = comparison.entries[0].result
    leading, weka = f"{result.accuracy:.1%}", f"{result.weka_result.accuracy:.1%}"
    for text in summary(comparison), render_report(comparison).split("<h1")[-1]:
        assert text.index(leading) < text.index(weka)
    record = json.loads(export_comparison_json(comparison))
    model = record["models"][0]
    assert record["copies_kept_together"] and model["accuracy"] < 0.65 < 0.95 < model["weka"]["accuracy"]
    assert [item["kind"] for item in record["diagnostics"]] == ["inflated_score", "duplicates"]
    counts = [
        line.split()[3]
        for line in format_weka_output(comparison).splitlines()
        if line.startswith("Correctly")
    ]
    assert counts[:2] == [str(model["correct"]), str(model["weka"]["correct"])]


def test_several_datasets_are_ranked_by_the_primary_scores():
    tournament = core.compare_datasets({"copied": COPIED, "original": ORIGINAL}, [core.KStar(), core.ZeroR()])
    assert tournament.losses.loc["copied", "KStar"] > 0.35
    assert summarise_ranking(tournament).count("(Weka:") == 2
    record = json.loads(export_ranking_json(tournament, Setup()))
    assert list(record["weka_scores"]) == ["copied"] and record["weka_scores"]["copied"][0] > 0.95
    assert {item["table"] for item in record["diagnostics"]} == {"copied"}
