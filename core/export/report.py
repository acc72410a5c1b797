"""A comparison as one self-contained, printable HTML file."""

from collections.abc import Iterator, Mapping, Sequence

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from core.data.weights import get_variable_names
from core.diagnostics import Diagnostic
from core.export.html_document import render_document, render_note
from core.figures.agreement import describe_agreement
from core.figures.alt_text import describe_chart
from core.figures.compare import charts, datasets, scores, significance, threshold
from core.figures.compare.conclusion import (
    describe_conclusion,
    describe_evidence,
    describe_ranking,
    describe_validation,
)
from core.figures.compare.measures import describe_measures, get_measures
from core.figures.markup import Html, row, tag
from core.figures.trees.export import render_tree_svg
from core.figures.trees.framing import FULL_WIDTH, draw_in_frame
from core.figures.trees.labels import NodeLabeller
from core.formatting import format_count, truncate
from core.prepare.catalogue import get_step_kind
from core.setup import ModelSetup, page_settings
from core.study.comparison import Comparison, Failure, call_or_fail, describe_settings
from core.study.decision import get_decision_rule, get_positive_label, has_custom_threshold
from core.study.evaluator import fit_model
from core.study.multi_dataset import MultiDatasetComparison
from core.study.study import Study
from core.trees.base import TreeModel

WIDTH = 700  # pixels, which fit A4 and Letter


def render_report(comparison: Comparison) -> str:
    """Return the HTML report of `comparison`, with Plotly's script inline."""
    study = comparison.study
    parts = [
        tag("p.verdict", describe_conclusion(comparison)),
        tag("p", describe_evidence(comparison)),
        *_render_warnings(comparison.diagnostics),
        *_render_results(comparison),
        *_render_threshold(comparison),
        *_render_significance(comparison),
        *_render_charts(comparison),
        *_render_trees(comparison),
        *_render_data(study, comparison.is_grouped),
        *_render_notes(comparison.diagnostics),
        *_render_settings(comparison.models),
    ]
    return render_document(
        f"{study.source.title}: predicting {study.target_name}", parts, script=get_plotlyjs()
    )


def render_ranking_report(comparison: MultiDatasetComparison, study: Study) -> str:
    """Return the HTML report of `comparison` over several datasets. `study` supplies the validation."""
    measure = "Mean absolute error" if comparison.is_numeric else "Accuracy"
    parts = [
        tag("p.verdict", describe_ranking(comparison)),
        *_render_warnings(comparison.diagnostics),
        tag("h2", "Results"),
        datasets.render_dataset_table(comparison),
        render_note(f"{measure} from {describe_validation(study)}."),
        *(
            render_note(f"{name} could not run on {title}. {reason}")
            for (title, name), reason in comparison.failures.items()
        ),
    ]
    if ranking := comparison.ranking:
        chart = datasets.plot_critical_difference(comparison, ranking)
        parts += [
            _render_figure(
                "Mean ranks", chart, datasets.RANKS_CAPTION, datasets.describe_ranks(comparison, ranking)
            ),
            tag("h2", "Wins and losses"),
            datasets.render_wins_table(comparison, ranking),
        ]
    parts += _render_notes(comparison.diagnostics)
    title = f"Models on {format_count(len(comparison.losses), 'dataset')}"
    return render_document(title, [*parts, *_render_settings(comparison.models)], script=get_plotlyjs())


def _render_warnings(diagnostics: Sequence[Diagnostic]) -> Iterator[Html]:
    if items := [tag("li", diagnostic) for diagnostic in diagnostics if diagnostic.is_warning]:
        yield tag("ul.warnings", *items, aria_label="Warnings")


def _render_notes(diagnostics: Sequence[Diagnostic]) -> Iterator[Html]:
    if items := [tag("li", diagnostic) for diagnostic in diagnostics if not diagnostic.is_warning]:
        yield tag("h2", "Notes on the data")
        yield tag("ul.notes", *items)


def _render_results(comparison: Comparison) -> Iterator[Html]:
    yield _render_figure("Results", scores.plot_measures(comparison))
    yield scores.render_measures_table(comparison)
    validation = describe_validation(comparison.study, comparison.is_grouped)
    yield render_note(f"All figures are from {validation}. {describe_measures(comparison)}")
    yield render_note(describe_agreement(comparison.models))
    yield from (
        render_note(f"{name} could not run. {reason}") for name, reason in comparison.failures.items()
    )
    yield from (render_note(f"{name} had not been run.") for name in comparison.pending_names)
    if not comparison.study.is_numeric:
        yield tag("h2", "Confusion matrices")
        yield scores.render_confusion_matrices(comparison, with_buttons=False)


def _render_threshold(comparison: Comparison) -> Iterator[Html]:
    if has_custom_threshold(comparison):
        rule = get_decision_rule(comparison)
        yield tag("h2", "At the chosen threshold")
        yield tag(
            "p",
            threshold.describe_decision_rule(rule, comparison.baseline.result.as_classification().classes),
        )
        yield threshold.render_threshold_table(comparison, rule)
        yield render_note(
            "These figures set that class against the rest. All others in this report are for predicting the "
            "most probable class. They are optimistic if the threshold was picked by looking at the test set."
        )


def _render_significance(comparison: Comparison) -> Iterator[Html]:
    if significance.has_spread(comparison):
        chart = significance.plot_fold_scores(comparison, next(iter(get_measures(comparison))))
        yield _render_figure("Spread over the folds", chart)
    if comparison.differences:
        yield tag("h2", "Significance")
        yield significance.render_differences_table(comparison)
        yield render_note(significance.describe_tests(comparison))


def _render_charts(comparison: Comparison) -> Iterator[Html]:
    if comparison.study.is_numeric:
        yield _render_figure("Predicted against actual", charts.plot_predictions(comparison, 320))
    elif charts.has_curves(comparison, label := get_positive_label(comparison)):
        for kind in charts.CURVES:
            name = page_settings.COMPARE_CHART.parameter.format_value(kind)
            title = f"{name} curves for {truncate(comparison.study.classes[label])}"
            yield _render_figure(title, charts.plot_curves(comparison, kind, label, 380))
    yield _render_figure("Score against time", charts.plot_score_by_time(comparison, 260))


def _render_trees(comparison: Comparison) -> Iterator[Html]:
    for entry in comparison.entries:
        if not issubclass(entry.model.spec.estimator, TreeModel):
            continue
        fitted = call_or_fail(fit_model, comparison.study, entry.model)
        if not isinstance(fitted, Failure):
            drawing = draw_in_frame(NodeLabeller(fitted.tree_), FULL_WIDTH, 600)
            svg = render_tree_svg(fitted.tree_, drawing=drawing)
            leaves = format_count(fitted.tree_.n_leaves, "leaf", "leaves")
            yield tag(
                "figure.tree",
                tag("h2", f"The tree of {entry.name}"),
                _render_image(svg, "The top of the tree. The whole follows as text."),
                render_note(f"Built on the full training set, with {leaves}."),
            )
            yield tag("details", tag("summary", "The whole tree, as text"), tag("pre", fitted.to_text()))


def _render_data(study: Study, is_grouped: bool) -> Iterator[Html]:
    source, used = study.source, {*study.columns, study.target}
    properties = {
        "Dataset": f"{source.title}, {format_count(len(source.table), 'instance')}",
        "Source": source.dataset
        and f"{source.dataset.credit} ({source.dataset.licence}). {source.dataset.source}",
        "Target" if study.is_numeric else "Class (target)": study.target,
        "Attributes": ", ".join(study.columns),
        "Left out": ", ".join(name for name in get_variable_names(source.table) if name not in used),
        "Test mode": describe_validation(study, is_grouped),
    }
    yield from _render_properties(
        "Data and validation", {name: value for name, value in properties.items() if value}
    )
    steps = {}
    for number, stage in enumerate(study.preparation.stages, 1):
        if stage.step is not None:
            controls = (
                control
                for control in stage.step.controls(stage.before)
                if control.value not in (None, "", ())
            )
            settings = "; ".join(
                f"{control.parameter.label}: {control.parameter.format_value(control.value)}"
                for control in controls
            )
            scope = "Fitted on the training set only." if stage.in_fold else "Done once, before the split."
            steps[f"{number}. {get_step_kind(stage.step).title}"] = f"{settings}. {scope}".removeprefix(". ")
    shape = f"{format_count(len(study.table), 'instance')} and "
    shape += format_count(study.table.shape[1], "attribute")
    yield from _render_properties("Preparation", {**steps, "Result": shape} if steps else {"Steps": "none"})


def _render_settings(models: dict[str, ModelSetup]) -> Iterator[Html]:
    settings = {
        name: describe_settings(model, include_defaults=True) or "none" for name, model in models.items()
    }
    return _render_properties("Settings", settings)


def _render_properties(title: str, properties: Mapping[str, object]) -> Iterator[Html]:
    yield tag("h2", title)
    yield tag(
        "table.gm-table.gm-left.facts",
        tag("tbody", *(row(name, value) for name, value in properties.items())),
    )


def _render_figure(title: str, chart: go.Figure, caption: str = "", subject: str = "") -> Html:
    chart.update_layout(width=WIDTH, font={"family": "system-ui, sans-serif"})
    markup = chart.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
    image = _render_image(markup, describe_chart(chart, subject or title))
    return tag("figure", tag("h2", title), image, render_note(caption) if caption else "")


def _render_image(markup: str, alt: str) -> Html:
    return tag("div", Html(markup), role="img", aria_label=alt)
