"""The runner for weka.filters: applies preparation steps to a file, and returns or writes ARFF."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
from sklearn.base import clone

from core.cli.sources import open_source
from core.cli.weka.options import extract_options, parse_number
from core.data.reading import ReadOptions
from core.data.weights import insert_weights
from core.errors import InputError
from core.export.tables import to_arff
from core.parameters import Number
from core.prepare.base import Step, align_columns
from core.prepare.columns import ChooseColumns
from core.prepare.context import Context, split_weights
from core.prepare.dataframe_utils import assign_columns, move_column_last, normalise_dtypes
from core.prepare.noise import AddNoise
from core.prepare.row_filters import FilterRows
from core.prepare.weka_filters import parse_filter
from core.schemes import parse_attribute_index

USAGE = """usage: glassmine weka weka.filters.CLASS -i FILE [OPTIONS] [THE FILTER'S OPTIONS]

  -i FILE                 the input: a file, or a built-in dataset such as iris
  -o FILE                 the output, as ARFF (default: standard output)
  -c INDEX                the class attribute: first, last, or a number from 1 (default: none)
  -b                      batch mode: apply the filter that was fitted on -i to a second file too
  -r FILE                 with -b, the second input
  -s FILE                 with -b, the second output (default: standard output)
  -decimal DIGITS         the decimal places of computed numbers (default: 6)
  -unset-class-temporarily  filter the class like any other attribute
"""
_UNSET_CLASS = "-unset-class-temporarily"
_DECIMALS = Number(name="decimal", label="Decimals", help="", default=6, low=0, high=17, is_integer=True)


def run(name: str, tokens: list[str]) -> str:
    """Apply the filter `name`, given its general and own option `tokens`. Return any ARFF to print."""
    options, filter_tokens = extract_options(
        tokens, ("-i", "-o", "-c", "-r", "-s", "-decimal"), ("-b", _UNSET_CLASS)
    )
    steps = [step.build() for step in parse_filter(name, filter_tokens)]
    _check_options(options)
    decimals = int(parse_number(options, "-decimal", _DECIMALS))
    start = context = _read_context(options)
    for step in steps:
        if step.uses_class and not isinstance(step, AddNoise) and start.target is None:
            raise InputError("A supervised filter needs the class. Name it, as in -c last.")
        context = _run_on_file(step.for_whole_file(), context)
    outputs = {"-o": _format_arff(context.weighted_table, context, start.table, options["-i"], decimals)}
    if "-b" in options:
        second, weights = split_weights(open_source(options["-r"], ReadOptions()).table)
        second = align_columns(second, start.dtypes)
        table = _apply_to_second_batch(steps, second, context)
        table = insert_weights(table, None if weights is None else weights.loc[table.index])
        outputs["-s"] = _format_arff(table, context, second, options["-i"], decimals)
    for flag in options.keys() & outputs.keys():
        try:
            Path(options[flag]).write_bytes(outputs.pop(flag))
        except OSError as error:
            raise InputError(f"Cannot write {options[flag]}: {error.strerror}. Check the path.") from None
    return b"".join(outputs.values()).decode()


def _check_options(options: dict[str, str]) -> None:
    if "-i" not in options:
        raise InputError("Name the input with -i FILE.")
    if ("-b" in options) != ("-r" in options) or ("-s" in options and "-b" not in options):
        raise InputError("Batch mode takes -b with -r FILE, and optionally -s FILE.")
    paths = {flag: Path(options[flag]).resolve() for flag in ("-i", "-r", "-o", "-s") if flag in options}
    for flag in paths.keys() & {"-o", "-s"}:
        if list(paths.values()).count(paths[flag]) > 1:
            raise InputError(f"{flag} would overwrite {options[flag]}, which is in use. Name another file.")


def _read_context(options: dict[str, str]) -> Context:
    table, weights = split_weights(open_source(options["-i"], ReadOptions()).table)
    context = Context(normalise_dtypes(table), weights=weights)
    if "-c" not in options or _UNSET_CLASS in options:
        return context
    return _select_target(context, table.columns[parse_attribute_index(options["-c"], "-c", table.shape[1])])


def _select_target(context: Context, target: str | None) -> Context:
    """Return `context`, which has no target, with the column `target` as its target if it has that column."""
    if target is None or target not in context.table:
        return context
    return replace(
        context,
        table=move_column_last(context.table, target),
        target=target,
        target_type="numeric" if context.table[target].dtype == float else "nominal",
        target_index=context.table.columns.get_loc(target),
    )


def _run_on_file(step: Step, context: Context) -> Context:
    """Run `step` on `context`. Unlike in a study, removing columns can remove the target."""
    if not isinstance(step, ChooseColumns):
        return step.run(context)
    untargeted = replace(context, table=context.table[context.names_by_position], target=None)
    return _select_target(step.run(untargeted), context.target)


def _apply_to_second_batch(steps: Sequence[Step], table: pd.DataFrame, first: Context) -> pd.DataFrame:
    """Apply the fitted `steps` to `table`, and give its nominal columns the values of the `first` output."""
    for step in steps:
        if isinstance(step, FilterRows):  # as in Weka, a condition holds for every batch
            table = clone(step).set_params(**vars(step.settings_)).run(Context(table)).table
        else:
            table = step.apply(table)
    nominal_names = first.columns("nominal", with_target=True)
    return assign_columns(
        table, {name: table[name].cat.set_categories(first.dtypes[name].categories) for name in nominal_names}
    )


def _format_arff(
    table: pd.DataFrame, context: Context, source: pd.DataFrame, path: str, decimals: int
) -> bytes:
    """Return `table` in the column order of `context`. Numbers that are not from `source` are rounded."""
    names, columns = context.names_by_position, {}
    is_same_rows = table.index.equals(source.index)
    for name in names:
        values = table[name]
        if values.dtype != float:
            is_date = isinstance(values.cat.categories, pd.DatetimeIndex)
            columns[name] = values.astype(values.cat.categories.dtype) if is_date else values
        elif name in source and (
            values.equals(source[name]) if is_same_rows else values.isin(source[name]).all()
        ):
            columns[name] = values
        else:
            columns[name] = values.round(decimals) + 0.0  # adding zero clears the sign of -0.0
    weight_columns = {name: table[name] for name in table.columns.difference(names)}
    return to_arff(pd.DataFrame(weight_columns | columns, copy=False), Path(path).stem)
