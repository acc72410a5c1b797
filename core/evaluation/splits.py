"""The validation methods, which divide rows into training sets and test sets."""

from dataclasses import dataclass, replace
from math import ceil, floor
from typing import Self

import numpy as np

from core.data.encoding import IntArray, NumericTarget, Target
from core.data.weka_shuffle import FoldOrder, shuffle_rows
from core.errors import InputError
from core.evaluation.folds import FOLDS, SEED, assign_folds
from core.memory import FLOAT_BYTES, check_memory, get_budget_bytes
from core.parameters import Choice, Number, Option, Parameter, list_active, validate_fields

METHOD = Choice(
    name="validation",
    label="Test options",
    help="Every model gets the same training sets and the same test sets.",
    default="folds",
    options=(
        Option("folds", "Cross-validation"),
        Option("repeated", "Repeated cross-validation"),
        Option("leave_one_out", "Leave-one-out"),
        Option("split", "Percentage split (holdout)"),
        Option("test_table", "Supplied test set"),
        Option("training", "Training set (optimistic)"),
    ),
)
REPEATS = Number(
    name="repeats",
    label="Repeats",
    help="Each repeat shuffles with the next seed, as the runs of Weka's Experimenter do.",
    default=10,
    low=2,
    high=100,
    is_integer=True,
    slider_values=(2, 3, 5, 10, 20),
)
TRAIN_PERCENT = Number(
    name="train_percent",
    label="Training set (%)",
    help="The instances are shuffled. The first ones are the training set, and the rest are the test set.",
    default=66,
    low=1,
    high=99,
    slider_values=(10, 20, 30, 40, 50, 60, 66, 70, 75, 80, 90),
)
METHOD_PARAMETERS = (
    replace(FOLDS, active_when={METHOD.name: ("folds", "repeated")}),
    replace(REPEATS, active_when={METHOD.name: ("repeated",)}),
    replace(TRAIN_PERCENT, active_when={METHOD.name: ("split",)}),
    replace(SEED, active_when={METHOD.name: ("folds", "repeated", "split")}),
)
MAX_FOLDS = 20_000  # each of which costs one fit


def list_method_parameters(method: str) -> tuple[Parameter, ...]:
    """Return the parameters that apply to the validation `method`, a value of METHOD."""
    return list_active(METHOD_PARAMETERS, {METHOD.name: method})


@dataclass(frozen=True, eq=False)
class Splits:
    """One prediction is made for each entry of `rows`. Repeats are consecutive, each in table order."""

    rows: IntArray  # the row that is predicted
    split_indices: IntArray  # the split that predicts it, from 0
    n_splits: int
    n_repeats: int = 1
    fixed_training: IntArray | None = None  # of a single split; a fold trains on the rest of its repeat
    fold_of_row: IntArray | None = None  # in the first repeat, for all rows, those without a target too
    training_fraction: float = 1.0  # of the training rows, for a learning curve
    is_grouped: bool = False  # whether duplicate rows are on the same side of every split
    fold_orders: tuple[FoldOrder, ...] = ()  # in cross-validation, Weka's order of the rows in each repeat
    fixed_order: IntArray | None = None  # in a percentage split, Weka's order of the training rows

    @property
    def n_per_repeat(self) -> int:
        """The number of predictions in one repeat."""
        return len(self.rows) // self.n_repeats

    @property
    def n_training(self) -> float:
        """The mean size of a training set."""
        if self.fixed_training is not None:
            return ceil(self.training_fraction * len(self.fixed_training))
        return self.training_fraction * (self.n_per_repeat - len(self.rows) / self.n_splits)

    @property
    def repeat_indices(self) -> np.ndarray:
        """The zero-based repeat of each prediction."""
        return np.arange(len(self.rows)) // self.n_per_repeat

    def get_test_indices(self, split: int) -> np.ndarray:
        """Return the indices into `rows` of the predictions of `split`."""
        repeat = self._find_repeat(split)
        return repeat.start + np.flatnonzero(self.split_indices[repeat] == split)

    def training_rows(self, split: int) -> IntArray:
        """Return the rows that `split` trains on."""
        repeat, rows = self._find_repeat(split), self.fixed_training
        if rows is None:
            rows = self.rows[repeat][self.split_indices[repeat] != split]
        if self.training_fraction == 1:
            return rows
        # Every fraction uses the same shuffle, so that the training sets are nested.
        return np.sort(rows[shuffle_rows(len(rows), split)[: ceil(self.training_fraction * len(rows))]])

    def order_training_rows(self, split: int) -> IntArray:
        """Return `training_rows` in the order in which Weka passes them to a model."""
        rows, order = self.training_rows(split), self.fixed_order
        if self.fold_orders:
            first_index = self.get_test_indices(split)[0]
            fold_order = self.fold_orders[first_index // self.n_per_repeat]
            order = fold_order.order_training_rows(fold_order.find_fold(self.rows[first_index]))
        return rows if order is None else order[np.isin(order, rows, kind="table")]

    def _find_repeat(self, split: int) -> slice:
        start = 0
        while self.n_repeats > 1 and self.split_indices[start : start + self.n_per_repeat].max() < split:
            start += self.n_per_repeat
        return slice(start, start + self.n_per_repeat)


@dataclass(frozen=True)
class Validation:
    """A validation `method` and its parameters. Unused ones are reset, so that cache keys are equal."""

    method: str = METHOD.default
    folds: int = FOLDS.default
    repeats: int = REPEATS.default
    train_percent: float = TRAIN_PERCENT.default
    seed: int = SEED.default
    training_fraction: float = 1.0
    is_grouped: bool = False

    def __post_init__(self) -> None:
        active = list_method_parameters(METHOD.validate(self.method))
        validate_fields(METHOD_PARAMETERS, self)
        for parameter in METHOD_PARAMETERS:
            if parameter not in active:
                object.__setattr__(self, parameter.name, parameter.default)

    def with_training_fraction(self, fraction: float) -> Self:
        """Return this validation with only `fraction` of each training set, for a learning curve."""
        return replace(self, training_fraction=fraction)

    @property
    def holds_out_rows(self) -> bool:
        """Whether the method divides one table into training rows and test rows."""
        return self.method not in ("test_table", "training")

    def split_groups(self, target: Target | NumericTarget, groups: IntArray) -> Splits:
        """Split the first row of each group by `target`, and assign the other rows to the same split.

        `groups` numbers the groups from 0, in order of first occurrence. Rows of a group have the same
        target.
        """
        first_rows = np.unique(groups, return_index=True)[1]
        if isinstance(target, Target):
            distinct: Target | NumericTarget = Target(target.classes, target.labels[first_rows])
        else:
            distinct = NumericTarget(target.numbers[first_rows])
        folds = max(min(self.folds, len(distinct.get_labelled_rows())), 2)
        splits = replace(self, folds=folds).splits(distinct, distinct)
        split_of_group = np.full((splits.n_repeats, len(first_rows)), -1, np.int32)
        split_of_group[splits.repeat_indices, splits.rows] = splits.split_indices
        rows = np.flatnonzero(split_of_group[0, groups] >= 0).astype(np.int32)
        training_groups, fold_of_group = splits.fixed_training, splits.fold_of_row
        return replace(
            splits,
            rows=np.tile(rows, splits.n_repeats),
            split_indices=split_of_group[:, groups[rows]].ravel(),
            fixed_training=None
            if training_groups is None
            else np.flatnonzero(np.isin(groups, training_groups)).astype(np.int32),
            fold_of_row=None if fold_of_group is None else fold_of_group[groups],
            is_grouped=True,
            fold_orders=(),
            fixed_order=None,
        )

    def splits(self, training: Target | NumericTarget, testing: Target | NumericTarget) -> Splits:
        """Return the splits for the targets `training` and `testing`, which differ only with a test set."""
        if not self.holds_out_rows:
            splits = create_single_split(training.get_labelled_rows(), testing.get_labelled_rows())
        elif self.method == "split":
            splits = create_percentage_split(training, self.train_percent, self.seed)
        elif self.method == "leave_one_out":
            splits = create_leave_one_out_splits(training)
        else:
            splits = create_k_fold_splits(
                training, self.folds, self.seed, self.repeats if self.method == "repeated" else 1
            )
        _check_prediction_memory(testing, splits.n_per_repeat, splits.n_repeats)
        return replace(splits, training_fraction=self.training_fraction)


def create_k_fold_splits(target: Target | NumericTarget, folds: int, seed: int, repeats: int = 1) -> Splits:
    """Return Weka's stratified `folds` of `target`, `repeats` times, with consecutive seeds from `seed`."""
    rows = target.get_labelled_rows()
    _check_prediction_memory(target, len(rows), repeats)
    seeds = [seed, *((seed + repeat + 2**31) % 2**32 - 2**31 for repeat in range(1, repeats))]
    assignments = [assign_folds(target, folds, repeat_seed) for repeat_seed in seeds]
    if folds > MAX_FOLDS:
        raise InputError(f"Each of {folds:,} folds needs a model of its own. Use {MAX_FOLDS:,} or fewer.")
    split_indices = np.concatenate(
        [fold_indices[rows] + repeat * int(folds) for repeat, fold_indices in enumerate(assignments)]
    )
    # A fold may hold only rows without a target, and is then skipped.
    split_numbers = np.cumsum(np.bincount(split_indices) > 0, dtype=np.int32) - 1
    labels = target.labels if isinstance(target, Target) else None
    return Splits(
        np.tile(rows, repeats),
        split_numbers[split_indices],
        int(split_numbers[-1]) + 1,
        repeats,
        None,
        assignments[0],
        fold_orders=tuple(FoldOrder(target.n_rows, labels, int(folds), int(item)) for item in seeds),
    )


def create_leave_one_out_splits(target: Target | NumericTarget) -> Splits:
    """Return one split for each labelled row of `target`."""
    rows = target.get_labelled_rows()
    if not 2 <= len(rows) <= MAX_FOLDS:
        raise InputError(
            f"Leave-one-out builds a model for each instance, and takes 2 to {MAX_FOLDS:,} instances. "
            f"This table has {len(rows):,}. Test in another way."
        )
    return Splits(rows, np.arange(len(rows), dtype=np.int32), len(rows))


def create_percentage_split(target: Target | NumericTarget, percent: float, seed: int) -> Splits:
    """Return Weka's split with `percent` of `target` for training: shuffled by `seed`, not stratified."""
    is_training = np.zeros(target.n_rows, bool)
    order = shuffle_rows(target.n_rows, seed)[: floor(target.n_rows * percent / 100 + 0.5)]
    is_training[order] = True
    rows = target.get_labelled_rows()
    training, testing = rows[is_training[rows]], rows[~is_training[rows]]
    if not (len(training) and len(testing)):
        raise InputError(
            f"Training on {percent:g}% of {len(rows):,} instances leaves none to "
            f"{'test' if len(training) else 'train'} on. Choose a share nearer to half."
        )
    return replace(create_single_split(training, testing), fixed_order=order)


def create_single_split(training: IntArray, testing: IntArray) -> Splits:
    """Return one split that trains on the rows `training` and predicts the rows `testing`."""
    return Splits(testing, np.zeros(len(testing), np.int32), 1, fixed_training=training)


def _check_prediction_memory(target: Target | NumericTarget, row_count: int, repeats: int) -> None:
    """A result keeps each prediction's probabilities and indices, and the measures copy them."""
    class_count = len(target.classes) if isinstance(target, Target) else 1
    repeat_bytes = FLOAT_BYTES * max(row_count, 1) * (2 * class_count + 8)
    max_repeats = get_budget_bytes() // repeat_bytes
    remedy = f"Use {max_repeats:,} or fewer repeats." if max_repeats else "Take a sample of the instances."
    check_memory(repeats * repeat_bytes, f"{repeats * row_count:,} predictions", remedy)
