"""What a step changed, and why a step is suggested."""

from core.formatting import format_count, format_list, truncate
from core.prepare.stage import Change
from core.prepare.suggestions import Suggestion


def summarise_change(change: Change) -> str:
    """Return the counts of `change` as a short phrase, for the list of steps."""
    counts = (
        (change.rows_removed, "instance", "dropped"),
        (change.rows_added, "instance", "added"),
        (change.cells, "value", "changed"),
        (len(change.columns_removed), "attribute", "dropped"),
        (len(change.columns_added), "attribute", "added"),
        (len(change.columns_renamed), "attribute", "renamed"),
    )
    parts = [f"{format_count(count, noun)} {verb}" for count, noun, verb in counts if count]
    return ", ".join(parts) or "no value changed"


def describe_change(change: Change, n_rows: int) -> str:
    """Return `change` as a sentence. `n_rows` is the number of rows in the step's input."""
    parts = (
        (change.rows_removed, f"drops {change.rows_removed:,} of {format_count(n_rows, 'instance')}"),
        (change.rows_added, f"adds {format_count(change.rows_added, 'instance')} to {n_rows:,}"),
        (
            change.cells,
            f"changes {format_count(change.cells, 'value')} in {_format_names(change.columns_changed)}",
        ),
        (change.columns_removed, f"drops {_format_names(change.columns_removed)}"),
        (change.columns_added, f"adds {_format_names(change.columns_added)}"),
        (change.columns_renamed, f"renames {format_count(len(change.columns_renamed), 'attribute')}"),
    )
    clauses = "; it ".join(clause for applies, clause in parts if applies)
    return f"It {clauses or 'changes no value in this table'}."


def describe_suggestion(suggestion: Suggestion) -> tuple[str, str]:
    """Return the title of `suggestion`, and its reason."""
    name, count = truncate(suggestion.column, 20), suggestion.count
    return {
        "useless": (
            f"Drop {name if count == 1 else format_count(count, 'attribute')}",
            "constant, or an identifier",
        ),
        "incomplete_rows": (
            f"Drop instances with no {name}",
            f"it is missing in {format_count(count, 'instance')}",
        ),
        "missing_values": ("Impute missing values", f"the table has {format_count(count, 'missing value')}"),
        "duplicates": ("Drop duplicate instances", f"the table holds {format_count(count, 'duplicate')}"),
        "codes": (f"Make {name} nominal", f"it has only {count} integer values"),
        "custom_cuts": (f"Bin {name} at custom cut points", "named bins are easy to read"),
        "scales": ("Normalise numeric attributes", f"{name} is on a much wider scale"),
        "numbers": ("Discretise numeric attributes", f"{format_count(count, 'attribute')} to cut into bins"),
        "rare": (f"Merge the rare values of {name}", f"{count:,} have under 5% of the instances each"),
        "ranking": ("Rank the attributes", f"see which of the {count:,} matter"),
        "components": ("Find principal components", f"reduce {count:,} numeric attributes to fewer"),
    }[suggestion.reason]


def _format_names(columns: tuple[str, ...]) -> str:
    return format_list([truncate(name, 20) for name in columns])
