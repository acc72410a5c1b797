"""The input of a step: the table as the preceding steps left it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray, Target, encode_target
from core.data.frames import to_series
from core.data.target_detection import is_quantity
from core.data.weights import drop_weights, get_weights, insert_weights
from core.errors import InputError
from core.prepare.dataframe_utils import get_dtypes, make_unique_name, normalise_dtype

ColumnKind = Literal["any", "numeric", "nominal"]


class MissingColumnError(InputError):
    """The table lacks a column that a step needs."""


@dataclass(frozen=True, eq=False)
class Context:
    """A `table` with its `target`, instance `weights` and second `tables`, as a step reads and returns it."""

    table: pd.DataFrame  # with the target, if there is one
    target: str | None = None
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # second tables, by name
    former_targets: tuple[str, ...] = ()  # the target's names before it was renamed
    columns_vary: bool = False  # in a fold whose own selection may have left out columns that steps name
    categories_vary: bool = False  # in a fold whose own grouping may lack categories that steps name
    target_type: str = "auto"  # a value of TARGET_TYPE
    unused: pd.DataFrame | None = None  # the columns that are not in use, which may hold a join's keys
    weights: pd.Series | None = None  # with the index of `table`, which has no weight column
    target_index: int | None = None  # in Weka's column order, which positional settings use; None is last
    source_labels: pd.Series | None = None  # after resampling, the label of the row that each derives from

    @classmethod
    def of(cls, table: pd.DataFrame, y: Any, tables: Mapping[str, pd.DataFrame] | None = None) -> Context:
        """Build a context from a `table` of normalised dtypes, its target `y` (by position) and `tables`."""
        table, weights = split_weights(table)
        if y is None:
            return cls(table, None, tables or {}, weights=weights)
        classes = to_series(y)
        if len(classes) != len(table):
            raise InputError(
                f"X has {len(table):,} rows but y has {len(classes):,} values; the lengths must be equal."
            )
        target = make_unique_name("class" if classes.name is None else str(classes.name), table.columns)
        table = pd.concat([table, normalise_dtype(classes.set_axis(table.index)).rename(target)], axis=1)
        return cls(table, target, tables or {}, weights=weights)

    @property
    def X(self) -> pd.DataFrame:
        """The table without the target."""
        if self.target is None:
            return self.table
        is_last = self.table.columns[-1] == self.target  # as it is after any step, and slicing is quicker
        return self.table.iloc[:, :-1] if is_last else self.table.drop(columns=self.target)

    @property
    def weighted_X(self) -> pd.DataFrame:
        """`X` with its weight column, if the rows have weights."""
        return insert_weights(self.X, self.weights)

    @property
    def weighted_table(self) -> pd.DataFrame:
        return insert_weights(self.table, self.weights)

    @property
    def weight_array(self) -> FloatArray | None:
        return None if self.weights is None else self.weights.to_numpy()

    @cached_property
    def dtypes(self) -> dict[str, Any]:
        return get_dtypes(self.table)

    @property
    def input_dtypes(self) -> dict[str, Any]:
        return {name: dtype for name, dtype in self.dtypes.items() if name != self.target}

    @property
    def names_by_position(self) -> list[str]:
        """The column names in Weka's order, in which the target need not be last."""
        names = list(self.input_dtypes)
        if self.target is not None:
            names.insert(len(names) if self.target_index is None else self.target_index, self.target)
        return names

    @property
    def source_index(self) -> pd.Index:
        """For each row, the label of the original row that it is, or is a copy of."""
        if self.source_labels is None:
            return self.table.index
        return pd.Index(self.source_labels.reindex(self.table.index))

    def take_rows(self, positions: np.ndarray) -> Context:
        """Return the rows at `positions`. A row's second and later copies get new, unique labels."""
        index, is_repeat = self.table.index.take(positions), pd.Index(positions).duplicated()
        if is_repeat.any():
            used = self.table.index.append(self.source_index)
            start = used.max() + 1 if used.dtype.kind in "iu" else _find_max_integer(used) + 1
            index = index.astype(np.int64 if used.dtype.kind in "iu" else object)
            index = index.where(~is_repeat, start + np.cumsum(is_repeat) - 1)
        return replace(
            self,
            table=self.table.take(positions).set_axis(index),
            weights=None if self.weights is None else self.weights.take(positions).set_axis(index),
            source_labels=pd.Series(self.source_index.take(positions), index),
        )

    @property
    def y(self) -> pd.Series:
        if self.target is None:
            raise InputError("This step needs the class of each training instance. Choose a target.")
        return self.table[self.target]

    @property
    def has_classes(self) -> bool:
        return self.target is not None and not is_quantity(self.y, self.target_type)

    @property
    def unused_columns(self) -> tuple[str, ...]:
        """The names of the columns that are not in use, which only a join may read."""
        return () if self.unused is None else tuple(name for name in self.unused if name not in self.dtypes)

    def get_with_unused(self, names: Collection[str]) -> pd.DataFrame:
        """Return the columns `names` for the table's rows, whether they are in use or not."""
        columns = {
            name: self.table[name] if self.unused is None or name in self.dtypes else self.unused[name]
            for name in names
        }
        return pd.DataFrame(columns, self.table.index, copy=False)

    def classes(self) -> Target:
        """Return the encoded class. Raises InputError if the target is numeric."""
        if is_quantity(self.y, self.target_type):
            raise InputError(
                f"This needs a nominal class, and the target '{self.target}' is numeric. "
                "Discretise it first at custom cut points, or choose a method that does not use the class."
            )
        return encode_target(self.y)

    def columns(self, kind: ColumnKind = "any", with_target: bool = False) -> tuple[str, ...]:
        """Return the names of the columns of `kind`. The target is included only if `with_target`."""
        return tuple(
            name
            for name, dtype in (self.dtypes if with_target else self.input_dtypes).items()
            if kind == "any" or (dtype.kind in "fiu") == (kind == "numeric")
        )

    def column(self, name: str | None) -> pd.Series:
        """Return the column `name`. Raises MissingColumnError if there is none."""
        self.check_has_column(name)
        return self.table[name]

    def check_has_column(self, name: str | None) -> None:
        """Raise MissingColumnError if the table has no column `name`."""
        if name not in self.dtypes:
            raise MissingColumnError(f"There is no attribute '{name}' at this point. Choose another.")

    def check_new_name(self, name: str, replacing: Collection[str] = ()) -> None:
        """Raise InputError if a column is called `name` and is not among those in `replacing`."""
        if name in self.table.columns and name not in replacing:
            raise InputError(f"There is already an attribute '{name}'. Choose another name.")


def split_weights(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return `table` without its weight column, and the weights if it has any."""
    weights = get_weights(table)
    return drop_weights(table), None if weights is None else pd.Series(weights, table.index)


def _find_max_integer(labels: pd.Index) -> int:
    return max((int(label) for label in labels.tolist() if isinstance(label, int | float)), default=0)
