"""No target, and a numeric target as classes or as a number."""

import numpy as np
import pandas as pd
import pytest

import core
from core.setup import ModelSetup, Setup, StepSetup
from core.study.association import RuleMining
from core.study.clustering import ClusterAnalysis
from core.study.evaluator import cross_validate_model, fit_model
from core.study.preconditions import RecoverableInputError
from core.study.source import SourceFile, built_in_source, read_file_source
from core.study.study import Study

MARKS = pd.DataFrame({"midterm": [n % 8 for n in range(40)], "final": [2 * (n % 8) + 3 for n in range(40)]})
CUSTOMERS = "customer,age,income,spending\n" + "".join(
    f"{n},{20 + n * 7 % 50},{n * 13 % 90},{n * 37 % 101}\n" for n in range(1, 41)
)


def open_text(text, name="t.csv", **choices):
    return Study(Setup(**choices), read_file_source(SourceFile(name, text.encode(), layout="guess")))


def get_clustered_columns(study):
    return [column.name for column in ClusterAnalysis(study).points.table.columns]


def test_the_requested_models_determine_the_target_type():
    assert len(core.compare(MARKS, [core.J48()]).study.classes) == 8
    regression = core.compare(MARKS, [core.LinearRegression()])
    assert regression.study.is_numeric and regression.entries[0].loss == pytest.approx(0, abs=1e-6)
    assert core.compare_datasets({"marks": MARKS}, [core.LinearRegression()]).failures == {}


def test_a_high_cardinality_integer_target_can_be_nominal_for_steps():
    table, steps = MARKS[:12], [("discretise", {"method": "mdl"})]
    with pytest.raises(core.InputError, match="needs a nominal class"):
        core.compare(table, [core.J48()], steps=steps, folds=2)
    comparison = core.compare(table, [core.J48()], steps=steps, folds=2, target_type="nominal")
    assert comparison.study.classes == tuple(map(str, range(3, 18, 2))) and not comparison.failures


def test_a_model_of_the_other_type_is_offered_that_type():
    study = open_text(MARKS.to_csv(index=False))
    with pytest.raises(RecoverableInputError) as caught:
        fit_model(study, ModelSetup("LinearRegression"))
    numeric = study.with_setup(caught.value.fixes["Treat final as a number"])
    np.testing.assert_allclose(
        fit_model(numeric, ModelSetup("LinearRegression")).predict(MARKS[["midterm"]]), MARKS.final
    )


def test_a_file_without_a_class_is_clustered_on_all_its_attributes():
    assert get_clustered_columns(open_text(CUSTOMERS)) == ["age", "income", "spending"]
    assert get_clustered_columns(open_text(CUSTOMERS, target_type="none")) == ["age", "income", "spending"]
    assert get_clustered_columns(open_text(CUSTOMERS, target="spending")) == ["age", "income"]
    assert get_clustered_columns(open_text(CUSTOMERS.replace("spending", "target"))) == ["age", "income"]
    assert "class" not in get_clustered_columns(Study(Setup(), built_in_source("cpu")))


def test_without_a_target_the_last_column_is_prepared_like_any_other():
    study = open_text(CUSTOMERS, target_type="none", steps=(StepSetup("normalise"),))
    assert study.table["spending"].agg(["min", "max"]).tolist() == [0, 1]
    with pytest.raises(RecoverableInputError, match="needs a target") as caught:
        cross_validate_model(study, ModelSetup("J48"))
    assert study.with_setup(caught.value.fixes["Predict spending"]).target == "spending"


def test_without_a_target_any_item_can_be_a_consequent():
    setup = Setup("iris", target_type="none").with_association(class_rules_only=True)
    assert RuleMining(Study(setup, built_in_source("iris"))).settings["class_rules_only"] is False


def test_clustering_with_the_target_belongs_to_one_dataset_and_target():
    setup = Setup("cpu").with_clustering(with_target=True)
    on_iris = setup.with_data_of(Setup("iris"))
    assert "class" not in get_clustered_columns(Study(on_iris, built_in_source("iris")))
    assert "class" in get_clustered_columns(Study(on_iris.with_data_of(setup), built_in_source("cpu")))
    assert "MMAX" not in get_clustered_columns(Study(setup.with_target("MMAX"), built_in_source("cpu")))


def test_the_roles_that_a_file_declares_come_first():
    text = "kind\tlabel\tnote\tsize\nd\td\ts\tc\nclass\t\tmeta\t\na\tx\tp\t1\nb\ty\tq\t2\na\ty\tr\t3\n"
    study = open_text(text, "t.tab")
    assert (study.target, study.columns) == ("kind", ("label", "size"))


@pytest.mark.parametrize(
    ("text", "holds_baskets"),
    [
        ("jam,tea,oats\ntea,rice,jam\noats,jam,tea\nrice,oats,tea\ntea,jam,rice\n", True),
        ("red,big,yes\nblue,small,no\nred,small,no\nblue,big,yes\nred,big,no\n", False),
        ("x,o,x\no,x,b\nb,b,x\nx,o,b\no,o,x\n", False),
        ("1,2,3\n2,3,1\n3,1,2\n1,3,2\n2,1,3\n", False),
        ("first,second\njam,tea\ntea,rice\nrice,jam\ntea,jam\njam,rice\n", False),
    ],
)
def test_lines_of_equal_length_are_baskets_only_if_any_item_can_be_anywhere(text, holds_baskets):
    assert open_text(text).source.holds_baskets == holds_baskets
