"""A new preparation step or classifier takes its own class and one catalogue entry."""

import numpy as np

import core
from core.estimator import Classifier
from core.models.catalogue import MODELS, ModelKind
from core.parameters import Number, make_choice
from core.prepare.base import LearnedStep
from core.prepare.catalogue import NOISE, STEPS, StepKind
from core.prepare.parameters import Amount, Column


class Clip(LearnedStep):
    parameters = (
        Column(name="column", label="Attribute", help="", kind="numeric"),
        make_choice("method", "Limit", "", {"mean": "The mean", "custom": "A custom value"}),
        Amount(
            name="limit",
            label="Maximum",
            help="",
            active_when={"method": ("custom",)},
            suggest=lambda context, settings: float(context.column(settings["column"]).median()),
        ),
    )

    def _learn(self, context):
        is_mean = self.settings_.method == "mean"
        self.limit_ = context.column(self.settings_.column).mean() if is_mean else self.settings_.limit

    def apply(self, table):
        return table.assign(**{self.settings_.column: table[self.settings_.column].clip(upper=self.limit_)})


class RankedClass(Classifier):
    """Always predicts the class whose frequency has the given `rank`."""

    parameters = (Number(name="rank", label="Rank", help="", default=1, low=1, high=2, is_integer=True),)

    def __init__(self, rank=1):
        self.rank = rank

    def _learn(self, table, labels, rows):
        self.label_ = np.argsort(-self.class_weights_)[self.rank - 1]

    def proba_of_rows(self, table, rows):
        return np.eye(len(self.class_names_))[np.full(len(rows), self.label_)]

    def to_text(self):
        return str(self.class_names_[self.label_])


def test_a_new_step_has_a_menu_entry_controls_a_plot_and_a_link(visit, monkeypatch):
    monkeypatch.setitem(STEPS, "clip", StepKind("clip", NOISE, "Clip", Clip, r"x' = \min(x, c)"))
    lengths = core.load_dataset("iris")["sepallength"]
    page = visit("prepare", "iris").open("add a step").click("Clip")
    assert f"{(lengths > lengths.mean()).sum()} values in sepallength" in page.text
    assert "Before:" in page.text and "of 150" in page.headline
    assert not page.app.main.number_input

    page.set("clip0.method", "custom")
    assert page.app.get_by_key("clip0.limit").value == lengths.median()
    expected = f"{(lengths > 7).sum()} values in sepallength"
    assert expected in page.set("clip0.limit", 7.0).text
    assert expected in visit("prepare").follow_link(dict(page.app.query_params)).text


def test_a_new_classifier_is_compared_tuned_linked_and_scored_after_steps(visit, monkeypatch):
    monkeypatch.setitem(MODELS, "RankedClass", ModelKind(RankedClass, "Ranked class"))
    page = visit("compare", "weather").set("added kind", "RankedClass")
    assert "Ranked class 9 64.3%" in page.text  # 9 of the 14 instances are "yes"
    page.set(f"RankedClass{len(page.setup.models) - 1}.rank", 2)
    assert "Ranked class (rank 2) 5 35.7%" in page.text
    assert "Ranked class (rank 2) 5 35.7%" in visit("compare").follow_link(dict(page.app.query_params)).text
    assert "5 of 14" in page.go("prepare").set("view.prepare.model", "RankedClass").headline
