"""Compare: every model and the baseline on the same splits, with significance tests and exports."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.study.study import Study
from pages.views.compare.charts import render_charts
from pages.views.compare.controls import render_model_bar
from pages.views.compare.datasets import render_datasets_section
from pages.views.compare.export import render_export
from pages.views.compare.instances import render_instances
from pages.views.compare.scheduler import run_models
from pages.views.compare.scores import render_conclusion, render_scores, render_significance
from pages.views.compare.threshold import render_threshold
from pages.widgets import diagnostics, page_shell, session
from pages.widgets.sections import Page, Section


def render_with_conclusion(render: Callable[[Study], None], study: Study) -> None:
    """Run the models of `study`, then draw the conclusion and call `render` for the section's body."""
    with run_models(study, progress):
        with headline_container:
            render_conclusion(study)
        with body, page_shell.catch_input_errors(section.id):
            render(study)


def render_datasets(study: Study) -> None:
    """Draw the Datasets section for `study`. It has its own conclusion and does not run the page's models."""
    with body, page_shell.catch_input_errors(section.id):
        render_datasets_section(study, headline_container)


page = Page[Study](
    "compare",
    [
        Section("scores", "Scores", partial(render_with_conclusion, render_scores)),
        Section(
            "significance",
            "This dataset",
            partial(render_with_conclusion, render_significance),
            group="Significance",
        ),
        Section("charts", "Charts", partial(render_with_conclusion, render_charts)),
        Section("threshold", "Threshold", partial(render_with_conclusion, render_threshold)),
        Section("rows", "Instances", partial(render_with_conclusion, render_instances)),
        Section("datasets", "Several datasets", render_datasets, group="Significance"),
        Section("export", "Export", partial(render_with_conclusion, render_export)),
    ],
    list_scored_models=lambda study: list(study.setup.get_compared_models(study.is_numeric).values()),
    uses_chosen_validation=True,
    adds_default_models=True,
)
page.activate()
study = session.get_study()
session.amend_setup(study.setup.with_default_comparison(study.is_numeric))
study = study.with_setup(session.get_setup())

headline_container = st.container(gap=None, key="compare-answer")
diagnostics.show_summary(study, with_test_set=True)
render_model_bar(study)
section = page.select_section(["threshold"] if study.is_numeric else [])
progress = st.container()
# Emptying the others clears the last section at once, and not only when a slow model has finished.
containers = {other.id: st.container() if other is section else st.empty() for other in page.sections}
body = containers[section.id]
section.render(study)
