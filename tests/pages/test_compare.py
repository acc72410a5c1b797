import re
from dataclasses import replace

import pytest

import core
from core.export.tables import to_csv
from core.setup import ModelSetup, StepSetup, page_settings
from core.study.error_analysis import select_row_as_instance
from core.study.session import PUBLIC_CACHE
from core.study.source import built_in_source
from core.study.study import Study
from pages.views.compare import scheduler

SECTIONS = ["scores", "significance", "charts", "threshold", "rows", "datasets", "export"]
CHARTS = ["roc", "precision_recall", "calibration", "learning", "time", "parameter"]
TWO_MODELS = tuple(ModelSetup(kind, is_compared=True) for kind in ("J48", "NaiveBayes"))


@pytest.fixture
def compare(visit):
    def open_page(dataset, section="scores", **settings):
        page = visit("home", dataset)
        page.session.setup = replace(page.setup, models=TWO_MODELS, **settings).with_setting(
            page_settings.SECTION.at("compare"), section
        )
        return page.go("compare")

    return open_page


def test_the_first_view_has_a_conclusion_and_wekas_counts(visit):
    page = visit("compare", "vote")
    assert re.match(r"J48 .* Logistic .* 0\.2 .* not significant", page.headline)
    assert "J48 419 96.3%" in page.text
    assert "ZeroR 267 61.4% 38.6% undefined" in page.text


def test_a_measure_expands_to_its_derivation(compare):
    def expand_measure(choice):
        return page.change(lambda setup: setup.with_setting(page_settings.COMPARE_CALCULATION, choice)).text

    page = compare("iris")
    assert "50 × 49 + 50 × 50 + 50 × 51 / 150² = 0.3333" in expand_measure(("J48", "kappa"))
    assert "Σ" not in expand_measure(("J48", "correlation")) + expand_measure(("Gone", "kappa"))


def test_models_are_added_from_the_menu_or_a_scheme_and_removed(compare):
    page = compare("iris").set("added kind", "OneR").set("added scheme", "weka.classifiers.trees.J48 -M 60")
    assert "OneR 138" in page.text and "J48 (min leaf 60) " in page.text
    page.app.get_by_key(page.resolve_key("remove 1")).click()
    assert "Naive Bayes" not in page.run().text


@pytest.mark.parametrize("name", ["IBk", "nearest neighbours", "ZeroR", "C4.5)", "SMO", "BayesNet"])
def test_the_model_menu_has_wekas_names_and_the_textbooks(compare, name):
    assert sum(name in label for label in compare("weather").app.selectbox("added kind").options) == 1


@pytest.mark.parametrize(("dataset", "kind"), [("weather", "ZeroR"), ("cpu", "MeanBaseline")])
def test_selecting_the_baseline_adds_no_model_and_shows_the_reason(compare, dataset, kind):
    page = compare(dataset)
    models = page.setup.models
    assert "ZeroR is the baseline" in page.set("added kind", kind).app.info[0].value
    assert page.setup.models == models


def test_what_if_shares_the_list_and_also_explains_the_baseline(compare):
    page = compare("weather").go("what-if")
    page.app.session_state["what-if models"] = True
    page.run().app.multiselect("what-if kinds").set_value(["J48", "ZeroR"])
    page.app.session_state["what-if models"] = True
    assert "ZeroR is the baseline" in page.run().app.toast[0].value
    assert [model.kind for model in page.setup.get_compared_models(False).values()] == ["J48", "NaiveBayes"]


@pytest.mark.parametrize(
    ("scheme", "message"),
    [("J48 -Z", "flag '-Z'"), ("LinearRegression", "predicts numbers"), ("ZeroR", "baseline")],
)
def test_a_scheme_that_cannot_be_used_is_rejected(compare, scheme, message):
    page = compare("iris").set("added scheme", scheme)
    assert message in page.messages
    assert page.setup.models == TWO_MODELS


def test_a_model_stays_selected_when_its_settings_change_its_label(compare):
    page = compare("iris", "rows").set("view.compare.model", "NaiveBayes")
    page.set("view.compare.rows", ("disagreement", "J48"))
    page.set("NaiveBayes1.smoothing", 2.0).set("J480.min_leaf", 20)
    assert {"Naive Bayes (smoothing 2)", "J48 (min leaf 20)"} <= set(page.app.dataframe[0].value)
    assert not page.session.rejected_settings


def test_the_validation_is_chosen_and_named(compare):
    page = compare("iris").set("validation", "split")
    assert "J48 49 96.1%" in page.text and "McNemar" in page.text
    assert "optimistic" in page.set("validation", "training").headline


def test_a_test_file_stays_private_and_never_replaces_the_training_table(compare):
    iris = core.load_dataset("iris")
    page = compare("iris").upload("iris.csv", to_csv(iris)).set("validation", "test_table")
    assert "no test file yet" in page.messages
    page.app.main.file_uploader[0].upload("iris.csv", to_csv(iris.iloc[:50, ::-1]))
    assert "J48 50 100.0%" in page.run().text
    assert [len(source.table) for source in page.session.tables.values()] == [150, 50]

    key = page.setup.test_table
    page.change(lambda setup: replace(setup, dataset="iris"))
    assert "J48 50 100.0%" in page.text
    assert page.session.tables[key].fingerprint not in repr(list(PUBLIC_CACHE._results))


def test_the_threshold_and_the_costs_move_the_counts(compare):
    page = compare("titanic-study", "threshold")
    assert "Precision TP / TP + FP 157 / 157 + 23 0.872" in page.text
    assert "Recall TP / TP + FN 290 / 290 + 0 1.000" in page.set("view.compare.threshold", 0.0).text
    page.set("view.compare.decision", "costs").set("view.compare.false_negative_cost", 4.0)
    assert "Threshold 1 / (1 + 4) = 0.2." in page.text
    assert "against 555 at 0.5" in page.text  # 133 × 4 + 23
    page.app.number_input("view.compare.false_negative_cost").set_value(1234.56)
    assert "Threshold 1 / (1 + 1,234.56)" in page.run().text


def test_a_cell_and_a_disagreement_list_their_instances(compare):
    page = compare("titanic-study", "rows").set("view.compare.rows", ("cell", "no", "yes"))
    rows = page.app.dataframe[0].value
    assert (len(rows), set(rows["Actual"]), set(rows["J48"])) == (23, {"no"}, {"yes"})
    assert rows["sex"].tolist() == core.load_dataset("titanic-study").sex[rows["Row"] - 1].tolist()
    rows = page.set("view.compare.rows", ("disagreement", "NaiveBayes")).app.dataframe[0].value
    assert len(rows) and (rows["J48"] != rows["Naive Bayes"]).all()


def test_a_row_becomes_the_instance_also_when_steps_drop_rows(compare):
    page = compare("diabetes", steps=(StepSetup("outliers"),), folds=2)
    study = Study(page.setup, built_in_source("diabetes"))
    dropped = study.source.table.index.difference(study.table.index)[0]
    assert select_row_as_instance(study, 767).case_row == len(study.table)
    assert (
        dict(select_row_as_instance(study, dropped).case) == study.source.table.iloc[dropped, :-1].to_dict()
    )


def test_a_numeric_target_compares_errors(compare):
    page = compare("cpu")
    assert "Linear regression 41.09 69.56 42.7% 43.2% 0.901" in page.text
    for section in set(SECTIONS) - {"threshold"}:
        assert page.set("view.section.compare", section).headline and not page.messages


def test_several_datasets(compare):
    page = compare("iris", "datasets").set("compare.datasets", ["iris", "vote", "cpu"])
    assert page.headline.startswith("J48 ranks best over 2 datasets, but")
    assert "96.3% 90.1%" in page.text and "1–1–0" in page.text
    assert "Computer performance is not ranked" in page.messages


def test_a_lecturers_baskets_are_not_offered_for_ranking(compare, monkeypatch, tmp_path):
    (tmp_path / "shop.basket").write_text("milk,bread\nmilk\ntea,milk,jam\n")
    (tmp_path / "flowers.csv").write_bytes(to_csv(core.load_dataset("iris")))
    monkeypatch.setenv("GLASSMINE_DATASETS", str(tmp_path))
    page = compare("iris").change(
        lambda setup: setup.with_setting(page_settings.COMPARE_DATASETS, ("iris", "shop.basket"))
    )
    menu = page.set("view.section.compare", "datasets").app.multiselect("compare.datasets")
    assert menu.value == ["iris"]
    assert "flowers.csv" in menu.options and "shop.basket" not in menu.options


def test_an_inactive_option_has_a_note(compare):
    page = compare("iris")
    assert not re.search("Confidence[^.]* no effect", page.text)
    assert re.search("Confidence[^.]* no effect", page.set("J480.pruned", False).text)


def test_a_long_run_waits_for_a_click(compare, monkeypatch):
    monkeypatch.setattr(
        scheduler, "estimate_evaluation_seconds", lambda _, model: 600 if model.kind == "J48" else 1
    )
    page = compare("vote")
    assert page.headline.startswith("So far, Naive Bayes leads")
    assert "roughly 10 min" in page.text
    assert page.click("Run J48").headline.startswith("J48 leads Naive Bayes by 6.2 points")


def test_a_failing_model_does_not_affect_the_others(compare, monkeypatch):
    monkeypatch.setattr(core.J48, "_learn", lambda *_: 1 / 0)
    page = compare("vote", seed=77)
    assert "J48 could not run" in page.messages
    assert page.headline.startswith("Naive Bayes leads the baseline")


@pytest.mark.parametrize("invalid_value", [None, -7, "<b>", [["x"]]])
def test_invalid_view_settings_fall_back(compare, invalid_value):
    names = [
        "model",
        "positive_class",
        "rows",
        "outcome",
        "threshold",
        "decision",
        "measure",
        "chart",
        "export",
    ]
    page = compare("weather")
    page.session.setup = replace(page.setup, view=tuple((f"compare.{name}", invalid_value) for name in names))
    for section in set(SECTIONS) - {"datasets"}:
        page.change(
            lambda setup, section=section: setup.with_setting(page_settings.SECTION.at("compare"), section)
        )
        assert page.headline.startswith("No model beats the baseline") and not page.messages


def test_every_chart_is_drawn_with_steps_on(compare):
    page = compare("labor", "charts", steps=(StepSetup("fill_missing"),), folds=2)
    for chart in CHARTS:
        page.set("view.compare.chart", chart)
        assert len(page.charts) == 1 and not page.messages
