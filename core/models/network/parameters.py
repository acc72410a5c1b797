"""The parameters of a neural network."""

import re
from dataclasses import dataclass, replace
from typing import Any

from core.errors import InputError
from core.parameters import SEED as BASE_SEED
from core.parameters import Choice, Number, Option, ParameterError, Switch

MAX_HIDDEN_LAYERS = 10
_LAYER_SIZE = re.compile(r"[aiot]|0*[1-9]\d{0,8}", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class HiddenLayers(Number):
    """The size of one hidden layer, 0 for none, or Weka's comma-separated list of sizes and wildcards."""

    def validate(self, value: Any) -> Any:
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
        if not isinstance(text, str):
            return self._validate_size(text, value)
        sizes = [size.strip() for size in text.split(",")]
        if sizes == ["0"]:
            return 0
        if len(sizes) > MAX_HIDDEN_LAYERS or not all(map(_LAYER_SIZE.fullmatch, sizes)):
            raise self._make_format_error(value)
        layers = [self._validate_size(int(size), value) if size.isdigit() else size for size in sizes]
        return layers[0] if len(layers) == 1 else ",".join(map(str, layers))

    def parse_flag(self, tokens: list[str]) -> tuple[Any, int] | None:
        if tokens[0] != self.flag:
            return None
        if len(tokens) < 2:
            raise InputError(f"{self.flag} needs the hidden layers after it, as in {self.flag} 5,3.")
        return self.validate(tokens[1].removesuffix(".0")), 2

    def _validate_size(self, size: Any, value: Any) -> float:
        try:
            return super().validate(size)
        except ParameterError:
            raise self._make_format_error(value) from None

    def _make_format_error(self, value: Any) -> ParameterError:
        return self.make_error(
            value,
            f"0, or up to {MAX_HIDDEN_LAYERS} comma-separated layer sizes, "
            f"each an integer from 1 to {self.high:,} or one of a, i, o and t",
        )


def resolve_hidden_sizes(hidden: Any, input_count: int, output_count: int) -> list[int]:
    """Return the size of each layer that `hidden` specifies, for `input_count` and `output_count`."""
    total = input_count + output_count
    wildcards = {"a": total // 2, "i": input_count, "o": output_count, "t": total}
    sizes = str(HIDDEN.validate(hidden)).split(",")
    return [max(wildcards[size], 1) if size in wildcards else int(size) for size in sizes if size != "0"]


_BACKPROPAGATION_ONLY = {"solver": ("backpropagation",)}
HIDDEN = HiddenLayers(
    name="hidden",
    label="Hidden layers",
    help="The units in each layer, as in 5 or 5,3; 0 for no layer. "
    "i is the number of inputs, o of outputs, t their total and a their average.",
    default=16,
    low=0,
    high=2000,
    is_integer=True,
    slider_values=(1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128),
    flag="-H",
    is_primary=True,
)
EPOCHS = Number(
    name="epochs",
    label="Epochs",
    help="Passes over the training instances. Adam stops sooner once the loss stops falling.",
    default=100,
    low=1,
    high=1_000_000,
    is_integer=True,
    slider_values=(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000),
    flag="-N",
    is_primary=True,
)
LEARNING_RATE = Number(
    name="learning_rate",
    label="Learning rate",
    help="The size of each change to the weights.",
    default=0.01,
    low=1e-6,
    high=1,
    slider_values=(0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1),
    flag="-L",
)
SEED = replace(BASE_SEED, flag="-S")
SOLVER = Choice(
    name="solver",
    label="Training",
    help="Backpropagation is the textbook's and Weka's: sigmoid units, squared error, and an update after "
    "every instance. Adam trains rectified linear units on batches of instances.",
    default="adam",
    options=(Option("adam", "Adam (ReLU)"), Option("backpropagation", "backpropagation (sigmoid)")),
)
MOMENTUM = Number(
    name="momentum",
    label="Momentum",
    help="The fraction of a weight's last change that is added to its next.",
    default=0.2,
    low=0,
    high=1,
    slider_values=tuple(tenths / 10 for tenths in range(10)),
    flag="-M",
    active_when=_BACKPROPAGATION_ONLY,
)
DECAY = Switch(
    name="decay",
    label="Decay",
    help="Divides the learning rate by the number of the epoch.",
    default=False,
    flag="-D",
    active_when=_BACKPROPAGATION_ONLY,
)
WEKA_DEFAULTS = (
    ("hidden", "a"),
    ("epochs", 500),
    ("learning_rate", 0.3),
    ("seed", 0),
    ("solver", "backpropagation"),
)
