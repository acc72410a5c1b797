"""Detecting the target column, and whether it is nominal or numeric."""

import re
from collections.abc import Collection

import pandas as pd

from core.data.encoding import is_numeric
from core.data.weights import WEIGHT_COLUMN
from core.parameters import Choice, Option

MAX_INTEGER_CLASSES = 20
MAX_CLASS_COUNT = 200
MAX_OFFERED_CLASS_COUNT = 50  # distinct numbers, up to which the dashboard offers to treat them as classes
MIN_NON_MISSING_FRACTION = 0.5  # of a target that is selected by position
MIN_NON_MISSING_FRACTION_IF_NAMED = 0.2  # of a target that is selected by name

TARGET_TYPE = Choice(
    name="target_type",
    label="Target type",
    help="A numeric attribute can be predicted as classes (classification) or as a number (regression).",
    default="auto",
    options=(
        Option("auto", "Automatic"),
        Option("nominal", "Nominal"),
        Option("numeric", "Numeric"),
        Option("none", "No target"),
    ),
)

# Whole names without separators, in order of precedence. The last also name ordinary attributes, such as a
# passenger's class.
_TARGET_NAMES = tuple(
    re.compile(f"(is|has)?({names})(class|label|variable|value|flag|name)?")
    for names in (
        "target|label|classlabel|hedef|etiket",
        "outcome|survived|churn(ed)?|exited|attrition|fraud|spam|passed|satisfaction|sonu[cç]",
        "class|diagnosis|species|sinif|tani|te[sş]his",
    )
)
# In an ARFF file the last attribute is the class by convention, so only these names overrule it.
_ARFF_TARGET_NAMES = (re.compile("class|target|label"),)


def find_default_target(table: pd.DataFrame, identifiers: Collection[str], is_arff: bool = False) -> str:
    """Return the result of `find_named_target`, or else the last mostly non-missing valid target column.

    The columns of `table` in `identifiers` are excluded. `is_arff` restricts the names that are recognised.
    """
    names = _list_candidates(table, identifiers)
    populated = (name for name in names if _can_be_target(table[name], MIN_NON_MISSING_FRACTION))
    named = find_named_target(table, identifiers, is_arff)
    return named or next(populated, None) or find_last_target(table, identifiers)


def find_named_target(table: pd.DataFrame, identifiers: Collection[str], is_arff: bool = False) -> str | None:
    """Return the last valid target column of `table` with a name such as label, class or Survived.

    The columns in `identifiers` are excluded. With `is_arff`, only class, target and label are recognised.
    """
    keys = {name: _normalise_name(name) for name in _list_candidates(table, identifiers)}
    patterns = _ARFF_TARGET_NAMES if is_arff else _TARGET_NAMES
    named = [name for pattern in patterns for name, key in keys.items() if pattern.fullmatch(key)]
    if not is_arff and "x" not in keys.values():  # beside x, y is a coordinate
        named += [name for name, key in keys.items() if key == "y"]
    return next(
        (name for name in named if _can_be_target(table[name], MIN_NON_MISSING_FRACTION_IF_NAMED)), None
    )


def find_last_target(table: pd.DataFrame, identifiers: Collection[str]) -> str:
    """Return the last column of `table` that is not in `identifiers`, a date or constant."""
    names = _list_candidates(table, identifiers)
    non_constant = (name for name in names if table[name].nunique() > 1)
    populated = (name for name in names if table[name].count())
    return str(next(non_constant, None) or next(populated, table.columns[-1]))


def is_quantity(values: pd.Series, target_type: str = "auto") -> bool:
    """Return whether the target `values` is numeric, as opposed to nominal.

    If `target_type` is "auto", numbers are nominal if they have two values, or a few repeated integers.
    """
    if not is_numeric(values):
        return False
    if target_type in ("nominal", "numeric"):
        return target_type == "numeric"
    distinct = values.dropna().unique()
    are_few = len(distinct) <= min(MAX_INTEGER_CLASSES, values.count() / 2)
    return not (len(distinct) <= 2 or (are_few and (distinct % 1 == 0).all()))


def fits_both_types(values: pd.Series) -> bool:
    """Return whether `values` is a valid target for both classification and regression."""
    return is_numeric(values) and 2 <= values.nunique() <= min(MAX_OFFERED_CLASS_COUNT, values.count() - 1)


def _list_candidates(table: pd.DataFrame, identifiers: Collection[str]) -> list[str]:
    """The columns that are neither identifiers, dates nor weights, last first."""
    excluded = {*identifiers, WEIGHT_COLUMN}
    return [name for name, dtype in table.dtypes[::-1].items() if name not in excluded and dtype.kind != "M"]


def _can_be_target(values: pd.Series, min_non_missing_fraction: float) -> bool:
    if values.count() < min_non_missing_fraction * len(values):
        return False
    distinct_count = values.nunique()
    return distinct_count > 1 and (is_numeric(values) or distinct_count <= MAX_CLASS_COUNT)


def _normalise_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", re.sub("[İı]", "i", str(name)).casefold())
