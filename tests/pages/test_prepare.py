import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error

import core
from core.prepare.catalogue import STEPS
from core.setup import ModelSetup, Setup, StepSetup
from core.study.evaluator import cross_validate_model
from core.study.source import Source
from core.study.study import Study
from pages.views.prepare import edits


def make_setup(kind, **settings):
    return StepSetup(kind, tuple(settings.items()))


def set_steps(page, *steps):
    return page.change(lambda setup: edits.select_step(replace(setup, steps=steps), len(steps) - 1))


def click_key(page, key):
    page.app.get_by_key(page.resolve_key(key)).click()
    return page.run()


def list_step_labels(page):
    buttons = (button for button in page.app.button if re.match(r"step \d", button.key or ""))
    return [button.label.replace("\\", "") for button in buttons]


def list_step_kinds(page):
    return [step.kind for step in page.setup.steps]


def test_the_page_opens_on_a_score_and_suggests_applicable_steps(visit):
    page = visit("prepare", "titanic")
    assert "81.4%" in page.headline and "725 of 891" in page.headline
    assert "Age numeric · 20% missing" in page.text
    labels = " ".join(button.label for button in page.app.button)
    assert "Age" in labels and "177" in labels and "Pclass" in labels
    assert "duplicate" not in labels  # the equal rows are different passengers

    labels = " ".join(button.label for button in visit("prepare", "iris").app.button)
    assert "Discretise" in labels and "missing" not in labels


def test_scores_on_other_rows_are_flagged_as_not_comparable(visit):
    page = click_key(visit("prepare", "titanic"), "suggestion incomplete_rows")
    assert "177 of 891" in page.text
    assert "725 of 891" in page.text and re.search("not comparable.*instances", page.text)
    assert "other instances" in page.set("view.section.prepare", "scores").text


def test_new_names_for_classes_are_comparable_and_merged_classes_are_not(visit):
    page = visit("prepare", "iris")
    set_steps(page, make_setup("group_categories", column="class", names={"Iris-setosa": "small"}))
    assert page.text.count("144 of 150") == 2 and "not comparable" not in page.text
    set_steps(page, make_setup("group_categories", column="class", names={"Iris-setosa": "Iris-virginica"}))
    assert re.search(r"not comparable[^.]*target", page.text)


def test_a_learned_step_shows_its_formula_its_values_and_when_it_runs(visit):
    page = set_steps(visit("prepare", "titanic"), make_setup("fill_missing", columns=["Age"]))
    assert "177 values in Age" in page.text and "Age 177 29.6991" in page.text
    assert "Inside each fold" in page.text and "before the split" not in page.text
    page.set("fill_missing0.method", "median")
    assert "Age 177 28" in page.text and "median" in page.app.latex[0].value


def test_steps_are_added_moved_switched_off_and_removed(visit):
    page = set_steps(visit("prepare", "titanic"), make_setup("normalise"))
    click_key(page.open("add a step"), "add sample")
    assert list_step_kinds(page) == [
        "sample",
        "normalise",
    ]  # a step that chooses rows goes above those that learn
    assert "of 446" in page.headline

    page.set("step is on", False)
    assert "switched off" in list_step_labels(page)[0] and "of 891" in page.headline
    assert list_step_kinds(click_key(page, "step Down")) == ["normalise", "sample"]

    page.set("step is on", True)
    assert "Move it above step 1" in page.messages and "cannot run" in list_step_labels(page)[1]
    assert (
        list_step_kinds(page.click("Move it above step 1")) == ["sample", "normalise"] and not page.messages
    )
    assert list_step_kinds(click_key(page, "step Remove")) == ["normalise"]
    assert click_key(page, "step Remove").headline.startswith("With no preparation")


def test_a_failing_step_keeps_its_controls(visit):
    page = set_steps(
        visit("prepare", "titanic"), make_setup("own_cuts", column="Age"), make_setup("normalise")
    )
    click_key(page, "step 0").set("own_cuts0.labels", "a, b, c")
    assert re.search("2 bins.* 3", page.messages)
    assert "waits for the step above" in list_step_labels(page)[1]
    page.set("own_cuts0.cuts", "18, 60")
    assert not page.messages and "over 18, up to 60 b" in page.text

    page.set("own_cuts0.cuts", "18, sixty")
    assert "not a list of numbers" in page.app.toast[0].value and "over 18, up to 60 b" in page.text
    page.set("own_cuts0.column", "Fare")
    assert page.setup.steps[0] == make_setup("own_cuts", column="Fare")


def test_a_second_file_is_joined_by_a_key_that_was_not_in_use(visit):
    page = set_steps(visit("prepare", "titanic"), make_setup("join"))
    assert "There is no second table yet" in page.messages
    page.app.main.file_uploader[0].upload("broken.csv", b"a,b\n1,2\n3,4\n5,6,7\n")
    assert "broken.csv was not opened. Line 4" in page.run().messages

    decks = "passengerid,deck\n" + "".join(f"{number},{'ABC'[number % 3]}\n" for number in range(1, 801))
    page.app.main.file_uploader[0].set_value(("decks.csv", decks.encode(), "text/csv"))
    page.run()
    assert "matched 800 not matched 91" in page.text and page.setup.dataset == "titanic"
    table = page.set("view.section.prepare", "rows").app.dataframe[0].value
    assert list(table["deck"][:3]) == ["B", "C", "A"] and "PassengerId" not in table


def test_a_second_file_with_the_first_ones_name_does_not_replace_it(visit):
    page = visit("prepare").upload("t.csv", "x,y\n1,a\n2,b\n3,a\n")
    set_steps(page, make_setup("append")).app.main.file_uploader[0].upload("t.csv", b"X,y\n8,a\n9,b\n")
    assert "2 instances to 3" in page.run().text


def test_a_numeric_target_is_scored_by_its_error(visit):
    page = set_steps(visit("prepare", "cpu"), make_setup("normalise"))
    cpu = core.load_dataset("cpu")
    result = core.cross_validate(ModelSetup("LinearRegression").build(), cpu.iloc[:, :-1], cpu["class"])
    error = f"{mean_absolute_error(cpu['class'], result.predicted):.4g}"
    assert f"error of {error} " in page.headline  # a line fits equally well on any scale
    assert "MAE RMSE" in page.set("view.section.prepare", "scores").text

    set_steps(page, make_setup("own_cuts", column="class"))
    assert "J48" in page.headline and "no score to compare with" in page.text


@pytest.mark.parametrize("invalid_value", [7, -1, "x", None, True, [0]])
def test_invalid_page_settings_fall_back(visit, invalid_value):
    page = set_steps(visit("prepare", "iris"), make_setup("normalise"))
    names = "section.prepare", "prepare.step", "prepare.model", "prepare.column.normalise"
    page.change(lambda setup: replace(setup, view=tuple((name, invalid_value) for name in names)))
    assert "600 values" in page.text and "J48" in page.headline


DEGENERATE_FILES = {
    "one row": "a,b,c,y\n1,2,x,p\n",
    "markup and missing": "<b>a</b>,*b*,empty,same,:red[c],y\n"
    + "".join(f"{n},{n * n % 7 or ''},,1,<i>{n % 15}</i>,c{n % 20}\n" for n in range(40)),
}
ROW_COUNTS = {"labor": 57, "weather": 14, "one row": 1, "markup and missing": 40}
NEED_SECOND_TABLE = {"append", "join"}
FAILING_STEPS = {
    "labor": NEED_SECOND_TABLE,
    "weather": NEED_SECOND_TABLE
    | {"smooth_regression", "convert_units", "own_cuts", "new_column", "formula", "pca"},
    "one row": NEED_SECOND_TABLE | {"smooth_regression", "choose_columns", "pca"},
    "markup and missing": NEED_SECOND_TABLE | {"drop_missing"},
}


@pytest.mark.parametrize("table", FAILING_STEPS)
@pytest.mark.slow
def test_every_step_gives_a_plot_unless_it_is_expected_to_fail(visit, table):
    page = (
        visit("prepare").upload("t.csv", DEGENERATE_FILES[table])
        if table in DEGENERATE_FILES
        else visit("prepare", table)
    )
    failing = set()
    for key, kind in STEPS.items():
        set_steps(page, make_setup(key))
        assert f"1. {kind.title}" in page.text
        if "cannot run" in list_step_labels(page)[0]:
            failing.add(key)
            assert f"Step 1 ({kind.title}): " in page.messages
        else:
            assert page.charts or "Before:" in page.text, key
            assert page.app.latex, key
        assert not any("<b>a" in html.value or "<i>1" in html.value for html in page.app.html)
    assert failing == FAILING_STEPS[table]

    set_steps(page, make_setup("normalise"))
    assert "1. Normalise" in page.set("view.section.prepare", "scores").text
    assert any("gm-cards" in html.value for html in page.set("view.section.prepare", "columns").app.html)
    assert len(page.set("view.section.prepare", "rows").app.dataframe[0].value) == ROW_COUNTS[table]
    assert bool(page.headline) == (table != "one row")  # one row cannot be cross-validated


def test_a_step_is_shown_with_the_weka_filter_for_its_method(visit):
    page = set_steps(visit("prepare", "iris"), make_setup("normalise"))
    assert "Normalize" in page.text
    assert "Standardize" in page.set("normalise0.method", "z_score").text
    assert "Weka:" not in page.set("normalise0.method", "decimal").text


@pytest.mark.parametrize(
    ("steps", "model", "shape"),
    [
        (
            (make_setup("fill_missing", method="class_mean"), make_setup("discretise", method="mdl")),
            "J48",
            (150, 2),
        ),
        ((make_setup("discretise", bins=2), make_setup("select_columns", count=10)), "NaiveBayes", (60, 80)),
    ],
)
def test_on_random_labels_the_displayed_score_is_chance(steps, model, shape):
    """One table's score strays far from a half by luck, so several are averaged."""
    in_fold, leaked = [], []
    for rng in map(np.random.default_rng, range(8)):
        table = pd.DataFrame(rng.normal(size=shape)).add_prefix("x")
        table["x0"] = table["x0"].mask(rng.random(len(table)) < 0.7)
        table["y"] = pd.Categorical(rng.permutation(["p", "q"] * (len(table) // 2)))
        study = Study(Setup(steps=steps, folds=3), Source("noise", table, "y", {}))
        prepared_first = Study(Setup(folds=3), Source("prepared noise", study.table, "y", {}))
        in_fold.append(cross_validate_model(study, ModelSetup(model)).accuracy)
        leaked.append(cross_validate_model(prepared_first, ModelSetup(model)).accuracy)
    assert np.mean(in_fold) < 0.6 < np.mean(leaked)


def test_the_plot_of_a_step_counts_rows_before_and_after(visit):
    page = set_steps(visit("prepare", "titanic"), make_setup("own_cuts", column="Age", cuts=(20,)))
    plot = next(
        html.value for html in page.app.html if "gm-sides" in html.value and "gm-spread" in html.value
    )
    assert "0 to 5: 40 instances (13 no and 27 yes)" in plot
    assert "up to 20: 179 instances (97 no and 82 yes)" in plot
    assert plot.count("missing: 177 instances (125 no and 52 yes)") == 4  # each side's label and tooltip
    assert '<u style="left:20.0%">' in plot  # after 4 of 17 bars, 2 spaces and the missing


def test_the_leakage_demonstration_is_marked_and_leaves_the_headline_honest(visit):
    page = set_steps(visit("prepare", "iris"), make_setup("resample", percent=300))
    headline = page.headline
    page.set("view.section.prepare", "leakage")
    assert "Demonstration of a mistake" in page.messages
    assert "look better by" in page.text
    assert page.headline == headline
    assert "of 150" in headline
