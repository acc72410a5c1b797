"""SMOTE: synthetic minority oversampling (Chawla, Bowyer, Hall and Kegelmeyer 2002)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray
from core.errors import InputError
from core.parameters import SEED, Number, Settings
from core.prepare.context import Context
from core.prepare.dataframe_utils import assign_columns, get_numeric_matrix, to_text_categories
from core.prepare.parameters import PickOne, resolve_positions
from core.prepare.resampling import ResamplingStep, check_output_size, list_class_positions
from core.prepare.scaling import compute_extremes
from core.progress import check_cancelled

MAX_MINORITY_ROWS = 50_000  # the search for neighbours is quadratic
_BATCH_CELLS = 1_000_000  # of the distance matrix at a time


@dataclass(frozen=True, kw_only=True)
class ClassName(PickOne):
    """One class. By default, the rarest that has instances."""

    def list_options(self, context: Context, settings: Settings) -> tuple[str, ...]:
        context.classes()  # raises for a numeric target
        return tuple(to_text_categories(context.y).cat.categories)

    def _get_fallback(self, context: Context, settings: Settings) -> str:
        return str(to_text_categories(context.y).iloc[min(list_class_positions(context), key=len)[0]])

    def validate_against(self, value: str, context: Context, settings: Settings) -> str:
        options = self.list_options(context, settings)
        names = resolve_positions([value], options)
        if len(names) != 1 or names[0] not in options:
            raise InputError(f"The target has no class '{value}'. Choose another.")
        return names[0]


class Smote(ResamplingStep):
    """Adds `percent` synthetic rows to the class `minority`, each between a row and a neighbour of it.

    The neighbour is one of the `neighbours` nearest in that class, by Euclidean distance on range-scaled
    numbers, with nominal values 0 or 1 apart. A nominal attribute gets the mode of the row and those
    neighbours.
    """

    parameters = (
        ClassName(name="minority", label="Class", help="By default, the rarest. Weka: classValue (-C)."),
        Number(
            name="percent",
            label="New instances (%)",
            help="As a percentage of the class. Weka: percentage (-P).",
            default=100,
            low=0,
            high=10_000,
        ),
        Number(
            name="neighbours",
            label="Neighbours",
            help="The number of nearest neighbours to choose from. Weka: nearestNeighbors (-K).",
            default=5,
            low=1,
            high=100,
            is_integer=True,
        ),
        SEED,
    )

    @property
    def uses_class(self) -> bool:
        return True

    def _select_positions(self, context: Context) -> np.ndarray:
        settings, rng = self.settings_, np.random.default_rng(self.settings_.seed)
        members = np.flatnonzero(to_text_categories(context.y) == settings.minority)
        if len(members) > MAX_MINORITY_ROWS:
            raise InputError(
                f"The class '{settings.minority}' has {len(members):,} instances; the limit for SMOTE is "
                f"{MAX_MINORITY_ROWS:,}. Sample the instances first, or undersample the other classes."
            )
        count = int(len(members) * settings.percent / 100) if len(members) > 1 else 0
        check_output_size(len(context.table) + count, context)
        round_count, remainder = divmod(count, max(len(members), 1))
        seeds = np.r_[
            np.tile(np.arange(len(members)), round_count), rng.permutation(len(members))[:remainder]
        ]
        self._neighbours = np.empty((0, 1), np.intp)
        if count:
            nearest = _find_neighbours(context, members, min(settings.neighbours, len(members) - 1))
            self._neighbours = members[nearest[seeds]]
        self._partners = self._neighbours[
            np.arange(count), rng.integers(self._neighbours.shape[1], size=count)
        ]
        self._gaps = rng.random(count)
        return np.r_[np.arange(len(context.table)), members[seeds]]

    def _modify_copies(self, copies: Context) -> Context:
        start, columns = len(copies.table) - len(self._gaps), {}
        for name, values in copies.X.items():
            if isinstance(values.dtype, pd.CategoricalDtype):
                codes = values.array.codes.copy()
                codes[start:] = _find_row_modes(np.c_[codes[start:], codes[self._neighbours]])
                columns[name] = pd.Categorical.from_codes(codes, dtype=values.dtype, validate=False)
            else:
                numbers = values.to_numpy(copy=True)
                numbers[start:] += self._gaps * np.nan_to_num(numbers[self._partners] - numbers[start:])
                columns[name] = numbers
        del self._neighbours, self._partners, self._gaps
        return replace(copies, table=assign_columns(copies.table, columns))


def _find_neighbours(context: Context, members: np.ndarray, count: int) -> np.ndarray:
    """Return, for each of the rows `members`, the indices in `members` of its `count` nearest others."""
    numbers = _scale_to_range(get_numeric_matrix(context.table, context.columns("numeric")))[members]
    codes = [context.table[name].array.codes[members] for name in context.columns("nominal")]
    norms, nearest = (numbers**2).sum(axis=1), np.empty((len(members), count), np.intp)
    batch_size = max(_BATCH_CELLS // len(members), 1)
    for start in range(0, len(members), batch_size):
        check_cancelled()
        batch = slice(start, start + batch_size)
        distances = norms - 2 * numbers[batch] @ numbers.T  # less a constant for each row
        for column in codes:
            distances += column[batch, np.newaxis] != column
        np.fill_diagonal(distances[:, start:], np.inf)
        nearest[batch] = np.sort(np.argpartition(distances, count - 1)[:, :count])
    return nearest


def _scale_to_range(numbers: FloatArray) -> FloatArray:
    """Return `numbers` scaled to [0, 1] by column. A missing value counts as the column's mean."""
    low, high = compute_extremes(numbers)
    scaled, is_missing = (numbers - low) / np.where(high > low, high - low, 1), np.isnan(numbers)
    means = scaled.sum(axis=0, where=~is_missing) / np.maximum((~is_missing).sum(axis=0), 1)
    return np.where(is_missing, means, scaled)


def _find_row_modes(codes: np.ndarray) -> np.ndarray:
    """Return the most frequent non-missing code in each row of `codes`. The first wins a tie."""
    votes = np.column_stack([(codes == column[:, np.newaxis]).sum(axis=1) for column in codes.T])
    return codes[np.arange(len(codes)), (votes * (codes >= 0)).argmax(axis=1)]
