"""Weka's stratified folds, so that a seed gives the same result in both tools."""

from dataclasses import replace

from core.data.encoding import IntArray, NumericTarget, Target
from core.data.weka_shuffle import compute_fold_indices
from core.errors import InputError
from core.parameters import WEKA_SEED, Number

FOLDS = Number(
    name="folds",
    label="Folds",
    help="The instances are divided into this many folds. Each is predicted by a model built on the rest.",
    default=10,
    low=2,
    high=2_000_000,
    is_integer=True,
    slider_values=(*range(2, 11), 15, 20),
)
SEED = replace(WEKA_SEED, help="Fixes the shuffle. The same seed gives the same folds as in Weka.")


def assign_folds(target: Target | NumericTarget, folds: int, seed: int) -> IntArray:
    """Return each row's fold, from 0 to `folds` - 1, shuffled with `seed` and stratified by `target`."""
    folds, seed = int(FOLDS.validate(folds)), int(SEED.validate(seed))
    labelled_count = len(target.get_labelled_rows())
    if labelled_count < 2:
        raise InputError("Cross-validation needs at least two instances with a known target. Add instances.")
    if folds > labelled_count:
        raise InputError(
            f"{labelled_count:,} instances cannot fill {folds:,} folds. "
            f"Use {labelled_count:,} folds or fewer."
        )
    return compute_fold_indices(
        target.n_rows, target.labels if isinstance(target, Target) else None, folds, seed
    )
