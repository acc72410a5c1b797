"""Rough estimates of the time that attribute selection takes."""

from math import sqrt

from core.data.size import ProblemSize
from core.parameters import Settings, resolve_settings
from core.selection.parameters import PARAMETERS
from core.selection.relief import get_default_sample_size

_CELL_SECONDS, _PAIR_SECONDS, _COMPARISON_SECONDS, _FIT_SECONDS = 1e-7, 3e-9, 7e-10, 3e-4


def estimate_selection_seconds(size: ProblemSize, values: Settings, is_numeric: bool) -> float:
    """Estimate the seconds of one selection with the settings `values` on a table of this `size`."""
    settings = resolve_settings(PARAMETERS, values)
    is_backward = settings["direction"] == "backward"
    step_count = size.columns if is_backward else sqrt(size.columns) + 3 * (settings["search"] != "greedy")
    match settings["method"]:
        case "relief":
            sample_size = settings["sample_size"] or get_default_sample_size(size.rows, size.columns)
            return _COMPARISON_SECONDS * min(sample_size, size.rows) * size.cells
        case "one_r":
            return settings["one_r_folds"] * (_FIT_SECONDS * size.columns + _CELL_SECONDS * size.cells)
        case "cfs":
            return (_CELL_SECONDS + _PAIR_SECONDS * step_count) * size.cells
        case "wrapper":
            model = settings["regressor" if is_numeric else "classifier"]
            fraction = 0.5 if is_backward else min(step_count / 2 / max(size.columns, 1), 1)
            fit_seconds = _FIT_SECONDS + fraction * model.estimate_runtime(size)
            return float(2 * settings["folds"] * step_count * size.columns * fit_seconds)
    return _CELL_SECONDS * size.cells
