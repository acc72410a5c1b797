"""A support vector machine on two attributes and two classes, and the checks for one on the whole table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.data.encoding import BoolArray, Column, FloatArray, IntArray, Target, encode_table
from core.data.weights import insert_weights
from core.errors import InputError
from core.explore.attributes import Attribute
from core.explore.ranking import rank_by_separation
from core.models.support_vectors.svm import MAX_TRAINING_ROWS, SVM
from core.prepare.preparation import place_for
from core.setup import ModelSetup, StepSetup
from core.study.cache import cached
from core.study.preconditions import RecoverableInputError
from core.study.study import Study
from core.what_if.boundaries import Boundaries, PlaneAxis, compute_boundaries

MAX_MARGIN_ROWS = 500  # so that a fit keeps up with a slider
MIN_CONTINUOUS_VALUES = 10  # distinct values; with fewer, the points of a scatter plot overlap
GRID_PADDING = 0.06  # of an axis's range, at each end
SAMPLE_ROWS = 2_000  # that the fix for too large a table retains

type LabelPair = tuple[int, int]


@dataclass(frozen=True)
class Margin:
    """A machine that was fitted on two `columns` and two classes, with its instances and decision values."""

    columns: tuple[Column, ...]
    labels: LabelPair  # in ascending order; the second is the positive class
    rows: IntArray  # [instance]: its row in the study's table
    available_count: int  # of the instances that `rows` were sampled from
    points: FloatArray  # [instance, axis]; a nominal value is its index
    is_second: BoolArray  # [instance]
    decisions: FloatArray  # [instance]
    alphas: FloatArray  # [instance]; above 0 for a support vector
    boundaries: Boundaries
    grid_decisions: FloatArray  # [y, x], on the grid of `boundaries`
    width: float | None  # 2 / ‖w‖ in scaled units, if the machine is linear

    @property
    def error_count(self) -> int:
        return int(np.count_nonzero((self.decisions > 0) != self.is_second))


@cached
def rank_classes(study: Study) -> tuple[int, ...]:
    """Return the labels of the classes of `study` that have a positive weight, heaviest first."""
    rows = _list_weighted_rows(study)
    weights = np.bincount(_get_labels(study)[rows], study.encoded_dataset.table.get_weights(rows))
    if np.count_nonzero(weights) < 2:
        raise InputError("Only one class has instances with a positive weight. Choose another target.")
    return tuple(np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist())


@cached
def suggest_axes(study: Study, labels: LabelPair) -> tuple[str, ...]:
    """Return the two attributes of `study` that best separate `labels`, continuous ones if possible."""
    table = study.encoded_dataset.table
    if len(table.columns) < 2:
        raise InputError("A margin is drawn on two attributes, and there is one. See the Weights section.")
    rows = _sample_rows(study, _list_pair_rows(study, labels), 4 * MAX_MARGIN_ROWS)
    attributes = [
        Attribute(
            column.name,
            table.numbers(index, rows),
            None if column.categories is None else (*map(str, column.categories),),
        )
        for index, column in enumerate(table.columns)
    ]
    varying = [item for item in attributes if len(np.unique(item.values[item.is_present])) > 1]
    numeric = [item for item in varying if not item.is_nominal]
    continuous = [
        item for item in numeric if len(np.unique(item.values[item.is_present])) >= MIN_CONTINUOUS_VALUES
    ]
    candidates = next(items for items in (continuous, numeric, varying, attributes) if len(items) > 1)
    return rank_by_separation(candidates, (_get_labels(study)[rows] == labels[1]).astype(np.int32)).pair


@cached
def fit_margin(study: Study, model: ModelSetup, names: tuple[str, ...], labels: LabelPair) -> Margin:
    """Fit `model` on the two attributes `names` of `study`, and the instances of the classes `labels`.

    Instances with a missing value are omitted, and the rest are sampled down to about `MAX_MARGIN_ROWS`.
    """
    table, rows = study.encoded_dataset.table, _list_pair_rows(study, labels)
    indices = [[column.name for column in table.columns].index(name) for name in names]
    available = rows[(table.cells.codes[np.ix_(indices, rows)] >= 0).all(axis=0)]
    rows = _sample_rows(study, available, MAX_MARGIN_ROWS)
    points = np.column_stack([table.numbers(index, rows) for index in indices])
    is_second = _get_labels(study)[rows] == labels[1]
    frame = insert_weights(pd.DataFrame(points, columns=["x", "y"]), table.get_weights(rows))
    machine = model.with_settings(probabilities="softmax").build()
    assert isinstance(machine, SVM)
    if len(set(is_second)) == 2:
        pair_table, target = encode_table(frame), Target(study.classes, _get_labels(study)[rows])
        machine.fit_rows(pair_table, target, pair_table.get_all_rows())
    if (machines := getattr(machine, "machines_", None)) is None:
        raise InputError(
            f"'{names[0]}' and '{names[1]}' are constant or missing for these classes. "
            "Choose other attributes."
        )
    columns = tuple(table.columns[index] for index in indices)
    x_axis, y_axis = map(_create_axis, "xy", columns, points.T, strict=True)
    boundaries = compute_boundaries(machine, x_axis, y_axis)
    grid_points = np.dstack(np.meshgrid(boundaries.grid.x, boundaries.grid.y))
    queries = np.vstack([points, grid_points.reshape(-1, 2)])
    decisions = machine.compute_decisions(pd.DataFrame(queries, columns=["x", "y"]))[:, 0]
    alphas = np.zeros(len(rows))
    alphas[machines.rows] = np.abs(machines.coefficients.toarray()[:, 0])
    norm = float(np.linalg.norm(machines.weights)) if machines.kernel.is_linear else 0.0
    return Margin(
        columns,
        labels,
        rows,
        len(available),
        points,
        is_second,
        decisions[: len(rows)],
        alphas,
        replace(boundaries, regions=[region for region in boundaries.regions if not region.level]),
        decisions[len(rows) :].reshape(grid_points.shape[:2]),
        2 / norm if norm > 1e-6 else None,
    )


def is_within_row_limit(study: Study) -> bool:
    """Return whether an SVM can be fitted on all labelled rows of `study`."""
    return len(study.encoded_dataset.target.get_labelled_rows()) <= MAX_TRAINING_ROWS


def check_row_count(study: Study) -> None:
    """Raise a RecoverableInputError that offers a sample, if `study` has too many rows for an SVM."""
    if not is_within_row_limit(study):
        row_count = len(study.encoded_dataset.target.get_labelled_rows())
        steps = study.setup.steps
        sample = StepSetup("sample", (("percent", float(f"{100 * SAMPLE_ROWS / row_count:.1g}")),))
        index = place_for(sample.build(), [step.build() if step.is_on else None for step in steps])
        raise RecoverableInputError(
            f"An SVM takes at most {MAX_TRAINING_ROWS:,} training instances, not {row_count:,}, because its "
            "time grows with their square.",
            {"Take a sample": replace(study.setup, steps=(*steps[:index], sample, *steps[index:]))},
        )


def _get_labels(study: Study) -> IntArray:
    target = study.encoded_dataset.target
    assert isinstance(target, Target)
    return target.labels


def _list_weighted_rows(study: Study) -> IntArray:
    rows = study.encoded_dataset.target.get_labelled_rows()
    return rows[study.encoded_dataset.table.fill_weights(rows) > 0]


def _list_pair_rows(study: Study, labels: LabelPair) -> IntArray:
    rows = _list_weighted_rows(study)
    return rows[np.isin(_get_labels(study)[rows], labels)]


def _sample_rows(study: Study, rows: IntArray, max_count: int) -> IntArray:
    """Return about `max_count` of `rows`, stratified, so that a rare class retains an instance."""
    if len(rows) <= max_count:
        return rows
    labels, rng = _get_labels(study)[rows], np.random.default_rng(0)
    groups = [rows[labels == label] for label in np.unique(labels)]
    samples = [
        rng.choice(group, max(round(max_count * len(group) / len(rows)), 1), replace=False)
        for group in groups
    ]
    return np.sort(np.concatenate(samples))


def _create_axis(name: str, column: Column, values: FloatArray) -> PlaneAxis:
    """A nominal `column` also gets a numeric axis, because the machine takes its indices as numbers."""
    if column.is_nominal:
        return PlaneAxis(name, values.min() - 0.5, values.max() + 0.5)
    return PlaneAxis.from_values(pd.Series(values, name=name), GRID_PADDING)
