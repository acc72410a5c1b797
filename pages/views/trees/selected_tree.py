"""The selected tree model, and the controls and captions that the sections of the Trees page share."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import streamlit as st

from core.evaluation.results import Evaluation
from core.figures.markup import build_class_legend
from core.formatting import format_count, format_number, format_percent, format_quantity, truncate
from core.setup import ModelSetup, page_settings
from core.setup.registry import PageSetting
from core.study.cache import cached
from core.study.evaluator import fit_model, score_training_set
from core.study.result_cache import ResultCache
from core.study.study import Study
from core.study.tree_analysis import TreeBasedModel, get_tree_metric, list_tree_kinds
from core.trees.base import TreeModel
from core.trees.boosted import BoostedTrees
from core.trees.explaining.explanation import TreeExplanation
from core.trees.labelled_tree import LabelledTree
from core.trees.rule_set import RuleSet
from pages.widgets import diagnostics, page_shell
from pages.widgets.bound_widgets import (
    render_setting,
)
from pages.widgets.jobs import show_spinner
from pages.widgets.model_jobs import run_cross_validation
from pages.widgets.text import render_note
from pages.widgets.tree_viewer import TreeViewSpec

MAX_LEGEND_CHARACTERS = 50


@dataclass(frozen=True)
class SelectedTree:
    """The model `fitted` to `study` with the settings of `model`. `round` selects one tree of an ensemble."""

    study: Study
    model: ModelSetup
    fitted: TreeBasedModel
    round: int  # of boosting, from 1

    @classmethod
    def from_study(cls, study: Study) -> SelectedTree:
        """Fit the tree model that is selected in `study`."""
        return cls.from_model(study, get_selected_model(study))

    @classmethod
    def from_model(cls, study: Study, model: ModelSetup) -> SelectedTree:
        """Fit `model` to `study`, and select the stored boosting round if it is valid."""
        with show_spinner():
            fitted = fit_model(study, model)
        requested_round = study.setup.get_setting(page_settings.TREE_ROUND)
        is_valid = isinstance(fitted, BoostedTrees) and requested_round in range(1, len(fitted.rounds_) + 1)
        return cls(study, model, fitted, int(requested_round) if is_valid else 1)

    @property
    def tree_model(self) -> TreeModel:
        """The single tree to draw: the boosting round's, a rule set's source, or the model itself."""
        if isinstance(self.fitted, BoostedTrees):
            return self.fitted.rounds_[self.round - 1].model
        return self.fitted.source_ if isinstance(self.fitted, RuleSet) else self.fitted

    @property
    def tree(self) -> LabelledTree:
        """The labelled structure of the tree to draw."""
        return self.tree_model.tree_

    @property
    def tree_key(self) -> tuple[object, ...]:
        """A key that distinguishes this tree from others of the same study."""
        return self.model.kind, self.model.settings, self.round

    @property
    def cache(self) -> ResultCache:
        """The study's cache, for `cached`."""
        return self.study.cache

    @property
    def cache_key(self) -> Hashable:
        """A key that identifies the study and this tree."""
        return self.study.cache_key, self.tree_key

    def get_explanation(self) -> TreeExplanation:
        """Return the tree's explanation, with a spinner while it is computed."""
        with show_spinner():
            return self._explain()

    @cached
    def _explain(self) -> TreeExplanation:
        return self.tree_model.explain()

    def create_view_spec(self, **options: Any) -> TreeViewSpec:
        """Return the tree's `TreeViewSpec`. `options` override its fields."""
        return TreeViewSpec(self.tree, self.tree_key, **options)

    def format_headline(self) -> str:
        """Return the headline: the root's attribute and the number of leaves."""
        tree, target = self.tree, truncate(self.study.target_name)
        if tree.is_leaf(0):
            prediction = (
                format_number(tree.get_mean(0))
                if tree.target_range
                else truncate(tree.classes[tree.get_majority_class(0)])
            )
            return f"No split is worth keeping, so the tree always predicts {prediction}."
        subject = "the tree"
        if isinstance(self.fitted, BoostedTrees):
            subject = f"tree {self.round} of {len(self.fitted.rounds_)}"
        root_attribute = truncate(next(tree.get_branches(0)).column)
        leaves = format_count(tree.n_leaves, "leaf", "leaves")
        return f"To predict {target}, {subject} splits on {root_attribute} first, and has {leaves}."


def get_algorithm_labels(study: Study) -> dict[str, str]:
    """Return the menu label of each tree algorithm that supports the target of `study`.

    The C4.5 rule set has its own page, and is offered here only for comparison with a tree.
    """
    is_comparing = study.setup.get_setting(page_settings.SECTION.at("trees")) == "side_by_side"
    kinds = [kind for kind in list_tree_kinds(study.is_numeric) if kind != "RuleSet" or is_comparing]
    return {kind: ModelSetup(kind).spec.menu_label for kind in kinds}


def get_selected_model(study: Study) -> ModelSetup:
    """Return the selected tree model of `study`, or the first one that supports its target."""
    kinds, kind = [*get_algorithm_labels(study)], study.setup.get_setting(page_settings.TREE_ALGORITHM)
    return study.setup.model(kind if kind in kinds else kinds[0])


def select_algorithm(study: Study, setting: PageSetting, default: int = 0, label: str = "Algorithm") -> str:
    """Draw the menu `label` of the algorithms for `study`, and return the selected kind.

    `setting` stores the selection. `default` is the index of the algorithm to use if none is stored.
    """
    labels = get_algorithm_labels(study)
    default_kind = [*labels][min(default, len(labels) - 1)]
    return render_setting(
        st.selectbox, label, setting, default_kind, options=list(labels), format_func=labels.get
    )


def render_round_slider(selected_tree: SelectedTree) -> None:
    """Draw a slider for the boosting round, if `selected_tree` has several."""
    if isinstance(selected_tree.fitted, BoostedTrees) and len(rounds := selected_tree.fitted.rounds_) > 1:
        render_setting(
            st.select_slider, "Boosting round", page_settings.TREE_ROUND, options=range(1, len(rounds) + 1)
        )
        boosting_round = rounds[selected_tree.round - 1]
        render_note(
            f"Its weighted error is {format_percent(boosting_round.error)}, "
            f"so its vote is {format_number(boosting_round.vote, 3)}."
        )


def render_legend(selected_tree: SelectedTree) -> None:
    """Draw the legend of `selected_tree`: its class colours, or the range of its numeric target."""
    study, instances = (
        selected_tree.study,
        "reweighted instances" if selected_tree.round > 1 else "all instances",
    )
    caption = f"Built on {instances} (n = {format_quantity(selected_tree.tree.get_weight(0))})."
    if span := selected_tree.tree.target_range:
        render_note(
            f"{caption} A bar shows the mean {study.target_name}, from {format_number(span[0])} to "
            f"{format_number(span[1])}."
        )
    else:
        # Each leaf names its class, so a legend that would wrap is truncated.
        lengths = accumulate(len(str(name)) + 4 for name in study.classes)
        max_classes = max(2, sum(length <= MAX_LEGEND_CHARACTERS for length in lengths))
        if max_classes == len(study.classes) - 1:  # "and 1 more" is about as long as the last entry
            max_classes += 1
        st.html(build_class_legend(study.classes, f"{caption} {truncate(study.target_name)}:", max_classes))


def describe_counts(selected_tree: SelectedTree) -> str:
    """Return a note on weighted or fractional counts in `selected_tree`, or an empty string."""
    if selected_tree.round > 1:
        return "Counts are weights: an instance that earlier trees misclassified has a higher weight."
    if selected_tree.tree.has_fractions:
        return "Why fractions? An instance with a missing value is divided among the branches."
    return ""


def render_metrics(selected_tree: SelectedTree, key: str) -> None:
    """Draw the size of `selected_tree` and its training and cross-validated scores. `key` names the job."""
    study, model = selected_tree.study, selected_tree.model
    metric_name, format_score = ("RMSE", format_number) if study.is_numeric else ("accuracy", format_percent)
    size_label = {"RuleSet": "Rules", "BoostedTrees": "Leaves in all the trees"}.get(model.kind, "Leaves")
    st.metric(
        size_label,
        f"{selected_tree.fitted.n_leaves:,}",
        help=f"The displayed tree has {format_count(selected_tree.tree.size, 'node')}.",
    )
    st.metric(f"Training {metric_name}", format_score(get_tree_metric(score_training_set(study, model))))
    with page_shell.catch_input_errors(key):
        result = run_cross_validation(study, model, key=key)
        measure = "The root mean squared error"
        if isinstance(result, Evaluation):
            measure = f"{result.n_correct:,} of {result.n_rows:,} instances correctly classified"
        st.metric(
            f"Cross-validated {metric_name}",
            format_score(get_tree_metric(result)),
            help=f"{measure}, in {study.setup.folds:,}-fold cross-validation.",
        )
        diagnostics.show_weka_score(result, "root_mean_squared_error")
