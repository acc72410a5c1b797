"""The parameters of a support vector machine, and their flags in Weka's SMO."""

from dataclasses import dataclass, replace
from typing import Any

from core.errors import InputError
from core.formatting import truncate
from core.parameters import MAX_VALUE_LENGTH, Choice, Number, Option, Settings, Switch
from core.schemes import matches_name, parse_options, split_scheme

_POLYNOMIAL_CLASS = "weka.classifiers.functions.supportVector.PolyKernel"
_RBF_CLASS = "weka.classifiers.functions.supportVector.RBFKernel"
_SCALE_STEPS = (0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 20, 30, 50, 100)


@dataclass(frozen=True, kw_only=True)
class _LowerOrderSwitch(Switch):
    """Its flag, -L, is only valid inside the kernel's options, because SMO's own -L is the tolerance."""

    def format_flag(self, value: Any) -> list[str]:
        return ["-K", f"{_POLYNOMIAL_CLASS} -L"]


KERNEL = Choice(
    name="kernel",
    label="Kernel",
    help="The shape that the boundary between two classes may take. A polynomial of degree 1 is straight.",
    default="polynomial",
    options=(
        Option("polynomial", "polynomial", f"-K {_POLYNOMIAL_CLASS}"),
        Option("rbf", "radial (RBF)", f"-K {_RBF_CLASS}"),
    ),
    is_primary=True,
)
COST = Number(
    name="cost",
    label="Complexity (C)",
    help="Higher values fit the training instances more closely, with a narrower margin.",
    default=1.0,
    low=1e-6,
    high=1e6,
    slider_values=_SCALE_STEPS,
    flag="-C",
    is_primary=True,
)
DEGREE = Number(
    name="degree",
    label="Degree",
    help="The polynomial kernel's exponent.",
    default=1,
    low=1,
    high=10,
    is_integer=True,
    slider_values=(1, 2, 3, 4, 5),
    flag="-E",
    active_when={"kernel": ("polynomial",)},
)
GAMMA = Number(
    name="gamma",
    label="Gamma",
    help="For the radial kernel: the higher it is, the more the boundary bends around single instances.",
    default=1.0,
    low=1e-9,
    high=1e6,
    slider_values=_SCALE_STEPS,
    flag="-G",
    active_when={"kernel": ("rbf",)},
)
LOWER_ORDER = _LowerOrderSwitch(
    name="lower_order",
    label="Lower-order terms",
    help="Adds 1 to the dot product before the exponent, so that every lower degree is included.",
    default=False,
    active_when={"kernel": ("polynomial",)},
)
SCALING = Choice(
    name="scaling",
    label="Scaling",
    help="How each attribute is scaled, from the training instances.",
    default="range",
    options=(
        Option("range", "normalise to 0 to 1", "-N 0"),
        Option("standard", "standardise", "-N 1"),
        Option("none", "none", "-N 2"),
    ),
)
PROBABILITIES = Choice(
    name="probabilities",
    label="Probabilities",
    help="A machine gives a decision value, not a probability. Weka's SMO reports each class's share of the "
    "machines' votes or, with -M, fits a logistic curve to each machine's values.",
    default="softmax",
    options=(
        Option("softmax", "softmax of decision values"),
        Option("votes", "share of votes"),
        Option("logistic", "logistic calibration", "-M"),
    ),
)
TOLERANCE = Number(
    name="tolerance",
    label="Tolerance",
    help="The optimiser stops once no instance violates the optimality conditions by more than this.",
    default=0.001,
    low=1e-9,
    high=1,
    flag="-L",
)

WEKA_DEFAULTS = (("gamma", 0.01), ("probabilities", "votes"))
IMPLIED_FLAGS = ("-P *", "-V -1", "-W *", "-no-checks")  # -W seeds only the internal folds of another -V
_KERNELS = {
    _POLYNOMIAL_CLASS: ("polynomial", (DEGREE, replace(LOWER_ORDER, flag="-L"))),
    _RBF_CLASS: ("rbf", (GAMMA,)),
}


def parse_kernel_flag(tokens: list[str]) -> tuple[Settings, int] | None:
    """If `tokens` start with -K and a kernel with its options, return their settings and token count."""
    if tokens[0] != "-K":
        return None
    name, options = split_scheme("".join(tokens[1:2]))
    for class_name, (kernel, parameters) in _KERNELS.items():
        if matches_name(class_name, name):
            owner = class_name.rpartition(".")[2]
            return {"kernel": kernel} | parse_options(owner, parameters, options, ("-C *", "-no-checks")), 2
    raise InputError(
        f"SVM has no kernel named '{truncate(name.rpartition('.')[2], MAX_VALUE_LENGTH)}'. "
        "After -K, use PolyKernel or RBFKernel."
    )


def parse_calibrator_flag(tokens: list[str]) -> tuple[Settings, int] | None:
    """If `tokens` start with -calibrator and Weka's default one, return no settings and the token count."""
    if tokens[0] != "-calibrator":
        return None
    name, options = split_scheme("".join(tokens[1:2]))
    if not matches_name("weka.classifiers.functions.Logistic", name):
        raise InputError(
            f"SVM has no calibrator named '{truncate(name, MAX_VALUE_LENGTH)}'. Use functions.Logistic."
        )
    return parse_options("SVM's calibrator", (), options, ("-R 1.0E-8", "-M -1")), 2
