"""The `glassmine` command."""

import argparse
import gc
import sys
from collections.abc import Sequence

from core.errors import InputError
lazy from core.cli import compare, compare_options, launcher
lazy from core.cli.weka import run_weka


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command with `arguments`, by default those of the process, and return its exit code."""
    if arguments is None:  # running as a program: exempt imported objects from slow garbage collection
        gc.freeze()
        arguments = sys.argv[1:]
    try:
        if arguments and arguments[0] == "weka":  # argparse would consume Weka's "--" and "-h"
            run_weka(arguments[1:])
        else:
            options = _create_parser().parse_args(arguments)
            options.run(options)
    except InputError as error:
        print(f"glassmine: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="glassmine", description="With no command, start the dashboard.")
    launcher.add_launch_arguments(parser)
    commands = parser.add_subparsers(title="commands")
    compare_parser = commands.add_parser(
        "compare", help="cross-validate models on a file, and print the result"
    )
    compare_options.add_compare_arguments(compare_parser)
    compare_parser.set_defaults(run=compare.run_compare)
    commands.add_parser("weka", help="run one of Weka's command lines: CLASS OPTIONS...")
    return parser
