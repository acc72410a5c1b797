"""The runner for weka.associations: finds the best rules of a table, and returns Weka's text."""

from dataclasses import replace
from itertools import chain
from time import perf_counter

import numpy as np
import pandas as pd

from core.association.basket_files import BASKET, ITEM
from core.association.baskets import Baskets
from core.association.best_rules import find_best_rules
from core.association.table_encoding import Bins, ItemEncoder, drop_first_values
from core.association.weka_schemes import AssociatorLine, parse_associator
from core.cli.sources import open_source
from core.cli.weka.options import extract_options
from core.data.encoding import encode_table
from core.data.reading import ReadOptions
from core.data.weights import drop_weights
from core.errors import InputError
from core.export.weka_rules import format_apriori, format_fp_growth
from core.schemes import parse_attribute_index

USAGE = """usage: glassmine weka weka.associations.CLASS -t FILE [THE ASSOCIATOR'S OPTIONS]

  -t FILE                 a table of nominal attributes: a file, or a built-in dataset
  Apriori, FPGrowth       -N rules, -T metric (0 to 3), -C its minimum, -D step, -M and -U support bounds
  Apriori                 -A class rules, -c class index, -Z first value is absent, -I list the itemsets
  FPGrowth                -I maximum itemset size, -S all rules at the lower bound
"""
VALUE_FLAGS = ("-t",)


def run(name: str, tokens: list[str]) -> str:
    """Return Weka's output for the associator `name`, given its general and own option `tokens`."""
    options, scheme_tokens = extract_options(tokens, VALUE_FLAGS)
    line = parse_associator(name, scheme_tokens)
    if "-t" not in options:
        raise InputError("Name the table with -t FILE.")
    source, start = open_source(options["-t"], ReadOptions()), perf_counter()
    if not source.holds_baskets:
        baskets, class_items = _encode_table(drop_weights(source.table), line)
    elif line.class_rules_only:
        raise InputError(f"-A needs a class attribute, and {options['-t']} holds transactions. Remove -A.")
    else:
        baskets, class_items = Baskets.from_pairs(source.table[BASKET], source.table[ITEM]), None
    best = find_best_rules(baskets, line.search, class_items)
    if limit := best.rules.exceeded_limit:
        raise InputError(f"The search exceeds its budget of {limit}. Raise -M, or lower -N or -C.")
    text = format_apriori(best, line, class_items) if line.name == "Apriori" else format_fp_growth(best, line)
    return f"{text}\n=== Evaluation ===\n\nElapsed time: {perf_counter() - start:.3f}s\n\n"


def _encode_table(frame: pd.DataFrame, line: AssociatorLine) -> tuple[Baskets, set[str] | None]:
    """Return the rows of `frame` as baskets with Weka's item names, and the class items for -A in `line`."""
    for column in encode_table(frame).columns:
        if column.categories is None:
            raise InputError(
                f"{line.name} needs nominal attributes; '{column.name}' is numeric. "
                "Apply Discretize or NumericToNominal first."
            )
        if line.name == "FPGrowth" and len(column.categories) > 2:
            raise InputError(
                f"FPGrowth needs binary attributes; '{column.name}' has {len(column.categories)} values. "
                "Use Apriori."
            )
    table = encode_table(drop_first_values(frame) if line.first_is_absent else frame)
    encoder = ItemEncoder.from_table(table, lambda _: Bins.from_cuts(np.empty(0)))
    names = [[f"{column.name}={value}" for value in column.categories or ()] for column in table.columns]
    encoder = replace(encoder, names=tuple(chain.from_iterable(names)))
    baskets = encoder.build_baskets(encoder.encode_rows(table, table.get_all_rows()))
    if not line.class_rules_only:
        return baskets, None
    position = "last" if line.class_index == -1 else str(line.class_index)
    return baskets, set(names[parse_attribute_index(position, "-c", len(names))])
