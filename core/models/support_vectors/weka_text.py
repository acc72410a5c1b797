"""Pairwise machines in the layout of Weka's SMO."""

from collections.abc import Hashable, Sequence

import numpy as np

from core.data.encoding import FloatArray
from core.models.support_vectors.machines import Kernel, PairwiseMachines

_PREFIXES = {"range": "(normalized) ", "standard": "(standardized) ", "none": ""}


def format_machines(
    machines: PairwiseMachines,
    input_names: Sequence[str],
    class_names: Sequence[Hashable],
    scaling: str,
    logistic_curves: FloatArray | None,
) -> str:
    """Return each of `machines`: its weights if it is linear, and otherwise its support vectors."""
    blocks = ["SMO", f"Kernel used:\n  {_format_kernel(machines.kernel)}"]
    names = [_PREFIXES[scaling] + name for name in input_names]
    for machine, (first, second) in enumerate(machines.pairs):
        blocks += [f"Classifier for classes: {class_names[first]}, {class_names[second]}", "BinarySMO"]
        if machines.kernel.is_linear:
            blocks += _format_weights(machines, machine, names)
        else:
            blocks += _format_support_vectors(machines, machine)
        if logistic_curves is not None:
            slope, intercept = logistic_curves[machine]
            blocks.append(f"Log-odds of {class_names[second]}: {slope:.4f} * output {intercept:+.4f}")
    return "\n\n".join(blocks) + "\n"


def _format_kernel(kernel: Kernel) -> str:
    if kernel.is_rbf:
        return f"RBF Kernel: K(x,y) = exp(-{kernel.gamma}*(x-y)^2)"
    suffix, product = (" with lower order", "<x,y> + 1") if kernel.offset else ("", "<x,y>")
    if kernel.is_linear:
        return f"Linear Kernel{suffix}: K(x,y) = {product}"
    return f"Poly Kernel{suffix}: K(x,y) = {f'({product})' if kernel.offset else product}^{kernel.degree}.0"


def _format_weights(machines: PairwiseMachines, machine: int, names: Sequence[str]) -> list[str]:
    weights = machines.weights[:, machine]
    lines = [
        f"{' + ' if position else '   '}{_align_number(weights[index], 12)} * {names[index]}"
        for position, index in enumerate(np.flatnonzero(weights).tolist())
    ]
    lines.append(_format_signed(machines.intercepts[machine], 12))
    return ["Machine linear: showing attribute weights, not support vectors.", "\n".join(lines)]


def _format_support_vectors(machines: PairwiseMachines, machine: int) -> list[str]:
    indices, coefficients = machines.get_support(machine)
    lines = []
    for position in np.argsort(machines.rows[indices]):
        values = "".join(f"{_strip_zeros(value, 6)} " for value in machines.vectors[indices[position]])
        lines.append(f"{_format_signed(coefficients[position], 12)} * <{values}> * X]")
    if lines:
        lines[0] = lines[0].removeprefix(" + ")
    lines.append(_format_signed(machines.intercepts[machine], 12))
    return ["\n".join(lines), f"Number of support vectors: {len(indices)}"]


def _format_signed(value: float, width: int) -> str:
    return f" {'-' if value < 0 else '+'} {_align_number(abs(value), width)}"


def _align_number(value: float, width: int) -> str:
    """Format `value` to four decimals, with the decimal point at a fixed position in `width` characters."""
    integer, point, decimals = _strip_zeros(value, 4).partition(".")
    return f"{integer:>{width - 5}}{point + decimals:<5}"


def _strip_zeros(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".rstrip("0").rstrip(".")
