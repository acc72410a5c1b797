"""The options of `glassmine compare`, and the validation of their combinations."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import NoReturn

from core.cli.reading_options import add_reading_arguments
from core.cli.terminal import make_printable_line
from core.errors import InputError
from core.setup import Setup


def add_compare_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `glassmine compare` to `parser`, and shorten its errors to one line."""

    def exit_with_error(message: str) -> NoReturn:
        parser.exit(2, f"glassmine: {make_printable_line(message)}. See glassmine compare --help.\n")

    parser.error = exit_with_error  # type: ignore[method-assign]
    add = parser.add_argument
    add(
        "files",
        metavar="FILE",
        nargs="+",
        help="a file, or a built-in dataset such as iris; several are ranked",
    )
    add(
        "--target", metavar="COLUMN", help="default: the declared class, one named like a target, or the last"
    )
    add(
        "--target-type",
        choices=("auto", "nominal", "numeric"),
        default="auto",
        help="predict a column of numbers as classes or as a number",
    )
    add("--as-table", action="store_true", help="read a file as a table although it looks like baskets")
    add("--leave-out", metavar="COLUMN", action="append", default=[], help="may be repeated")
    add("--model", metavar="SCHEME", action="append", help='such as "J48 -C 0.1"; may be repeated')

    validation_group = parser.add_argument_group(
        "validation", "By default, 10-fold cross-validation with seed 1."
    )
    validation_group.add_argument("--folds", type=int, metavar="K")
    validation_group.add_argument("--seed", type=int, metavar="N")
    add = validation_group.add_mutually_exclusive_group().add_argument
    add("--repeats", type=int, metavar="N", help="repeat cross-validation, with the next seed each time")
    add("--leave-one-out", action="store_true")
    add(
        "--split",
        type=float,
        metavar="PERCENT",
        help="the training set's percentage; the rest is the test set",
    )
    add("--test", metavar="FILE", help="a supplied test set, matched by attribute and value names")
    add("--training", action="store_true", help="test on the training set, which is optimistic")

    add_reading_arguments(parser)

    output = parser.add_argument_group("output")
    add = output.add_mutually_exclusive_group().add_argument
    add("--format", choices=("text", "json", "markdown", "latex", "weka"), default="text")
    add("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    output.add_argument("--report", metavar="PATH", type=Path, help="write a self-contained HTML report")
    output.add_argument("--predictions", metavar="PATH", type=Path, help="write every prediction as CSV")
    output.add_argument("--fold-scores", metavar="PATH", type=Path, help="write each fold's scores as CSV")


def build_setup(options: Namespace) -> Setup:
    """Return the Setup for `options`. Raise InputError if they conflict."""
    is_selected = {
        "repeated": options.repeats not in (None, 1),
        "leave_one_out": options.leave_one_out,
        "split": options.split is not None,
        "test_table": options.test is not None,
        "training": options.training,
    }
    method = next((name for name in is_selected if is_selected[name]), "folds")
    if options.folds is not None and method not in ("folds", "repeated"):
        raise InputError("--folds goes only with cross-validation. Remove it, or the other test option.")
    if len(set(options.files)) > 1 and (
        options.test or options.predictions or options.fold_scores or options.format == "weka"
    ):
        raise InputError(
            "--test, --predictions, --fold-scores and --format weka need a single FILE. Give one."
        )
    if options.test is None and (options.test_sheet or options.test_member):
        raise InputError("--test-sheet and --test-member go only with --test. Give the test file.")
    repeats = options.repeats if method == "repeated" else None
    provided = {
        "folds": options.folds,
        "seed": options.seed,
        "repeats": repeats,
        "train_percent": options.split,
    }
    return Setup(
        target=options.target,
        target_type=options.target_type,
        validation=method,
        **{name: value for name, value in provided.items() if value is not None},
    )


def check_outputs(options: Namespace) -> None:
    """Raise InputError if an output path in `options` is in use or has no parent directory."""
    used_paths = {Path(name).resolve() for name in (*options.files, options.test) if name}
    for path in filter(None, [options.report, options.predictions, options.fold_scores]):
        if path.resolve() in used_paths:
            raise InputError(
                f"Writing {path} would overwrite an input or another output. Choose another name."
            )
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.")
        used_paths.add(path.resolve())
