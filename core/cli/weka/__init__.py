"""`glassmine weka CLASS OPTIONS...`: one of Weka's own command lines.

Each of Weka's packages has a runner: a module with an entry in RUNNERS, which is imported only when used.
"""

import sys
from collections.abc import Sequence
from importlib import import_module

from core.cli.terminal import escape_unprintable, make_printable_line
from core.errors import InputError
from core.schemes import find_nearest_name, join_options, split_scheme

# By Weka's package, the module whose `run(name, tokens)` returns the output, and whose `USAGE` is its help.
RUNNERS = {
    "classifiers": "core.cli.weka.classifiers",
    "attributeSelection": "core.cli.weka.attribute_selection",
    "filters": "core.cli.weka.filters",
    "clusterers": "core.cli.weka.clusterers",
    "associations": "core.cli.weka.associations",
}
_HELP_FLAGS = ("-h", "-help", "--help")


def run_weka(arguments: Sequence[str]) -> None:
    """Run the class and options in `arguments`, and print the result. The first may hold a whole line."""
    try:
        if not arguments or arguments[0] in _HELP_FLAGS:
            output = "\n".join(import_module(module).USAGE for module in RUNNERS.values())
        else:
            name, tokens = split_scheme(f"{arguments[0]} {join_options(arguments[1:])}")
            runner = import_module(RUNNERS[_find_package(name)])
            output = runner.USAGE if set(tokens) & set(_HELP_FLAGS) else runner.run(name, tokens)
    except InputError as error:
        raise InputError(make_printable_line(str(error))) from None
    sys.stdout.write(escape_unprintable(output))


def _find_package(name: str) -> str:
    """Return the key in RUNNERS for the class `name`. A name without a package is a classifier's."""
    package = name.removeprefix("weka.").partition(".")[0]
    if package in RUNNERS:
        return package
    if name.startswith("weka."):
        nearest = find_nearest_name(package, RUNNERS)
        advice = f"The nearest is weka.{nearest}" if nearest else f"Use weka.{', weka.'.join(RUNNERS)}"
        raise InputError(f"The package of {name} is not offered. {advice}.")
    return "classifiers"
