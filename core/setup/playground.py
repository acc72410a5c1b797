"""The Playground's settings. The painted points are among them, so undo, links and files cover them."""

from dataclasses import dataclass
from typing import Any

from core.parameters import SEED, Number, make_choice
from core.playground.painting import MAX_MAGNITUDE, MAX_POINTS, Axis, Painting, Plane
from core.playground.shapes import SHAPES, generate_shape
from core.setup.page_settings import declare_name
from core.setup.registry import Identifier, Index, ListOf, Record, Text, ValueType, declare
from core.setup.setup import Setup

PAGE = "playground"
PAINTED_KEY = "painted"  # the painted table's dataset key, and the value of START that selects it
FROM_DATASET = "dataset"
MAX_PANELS = 4

_BOUND = Number(name="bound", label="A bound", help="", default=0, low=-MAX_MAGNITUDE, high=MAX_MAGNITUDE)
_PLANE_FIELDS = Record(fields=(Text(), _BOUND, _BOUND, Text(), _BOUND, _BOUND, *[Text()] * 5, Index()))


@dataclass(frozen=True, kw_only=True)
class _PointsCode(ValueType):
    """The text form of a Painting."""

    def validate(self, value: Any) -> str:
        if not isinstance(value, str):
            raise self.make_error(value, "text")
        return Painting(value).code


@dataclass(frozen=True, kw_only=True)
class _PlaneRecord(ValueType):
    """A Plane as a flat tuple."""

    def validate(self, value: Any) -> tuple[Any, ...]:
        return _write_plane(_read_plane(_PLANE_FIELDS.validate(value)))


START = declare(
    "playground.start",
    make_choice(
        "start",
        "Start from",
        "",
        {key: shape.title for key, shape in SHAPES.items()}
        | {FROM_DATASET: "Dataset", PAINTED_KEY: "Painted"},
    ),
    PAGE,
)
SIZE = declare(
    "playground.size",
    Number(
        name="size",
        label="Points",
        help="",
        default=300,
        low=10,
        high=MAX_POINTS,
        is_integer=True,
        slider_values=(10, *range(20, 501, 20), 750, 1000),
    ),
    PAGE,
)
NOISE = declare(
    "playground.noise",
    Number(
        name="noise",
        label="Noise (%)",
        help="",
        default=25,
        low=0,
        high=100,
        slider_values=tuple(range(0, 101, 5)),
    ),
    PAGE,
)
SHAPE_SEED = declare("playground.seed", SEED, PAGE).with_parameter(
    label="Seed of the shape", help="Another seed gives another sample of the same shape."
)
PANELS = declare(
    "playground.models", ListOf(item=Identifier(), default=("J48", "NaiveBayes", "Logistic", "KNN")), PAGE
)
X_ATTRIBUTE, Y_ATTRIBUTE = (declare_name(f"playground.{axis}", PAGE) for axis in "xy")
# These two can quote a table. `Plane.is_private` says whether they do, and keeps both out of links.
POINTS = declare("playground.points", _PointsCode(default=""))
PLANE = declare("playground.plane", _PlaneRecord())


def get_stored_painting(setup: Setup) -> Painting:
    """Return the points that were last painted, which remain while a shape is selected."""
    record = setup.get_setting(PLANE)
    return Painting(setup.get_setting(POINTS), _read_plane(record) if record else Plane())


def uses_stored_painting(setup: Setup) -> bool:
    """Return whether the painted table consists of the stored points, and not of a shape."""
    start = setup.get_setting(START)
    return start == PAINTED_KEY or (start == FROM_DATASET and setup.has_setting(POINTS))


def get_painting(setup: Setup) -> Painting:
    """Return the points of the painted table: the selected shape, or else the stored points."""
    if uses_stored_painting(setup):
        return get_stored_painting(setup)
    start = setup.get_setting(START)
    shape = start if start in SHAPES else START.parameter.default
    return generate_shape(shape, *(setup.get_setting(setting) for setting in (SIZE, NOISE, SHAPE_SEED)))


def with_stored_painting(setup: Setup, painting: Painting | None) -> Setup:
    """Store `painting` in `setup`, or remove the stored one if it is None."""
    plane = _write_plane(painting.plane) if painting and painting.plane != Plane() else None
    return setup.with_setting(POINTS, painting and painting.code).with_setting(PLANE, plane)


def _read_plane(record: tuple[Any, ...]) -> Plane:
    return Plane(Axis(*record[:3]), Axis(*record[3:6]), record[6], record[7:11], bool(record[11]))


def _write_plane(plane: Plane) -> tuple[Any, ...]:
    axes = (value for axis in (plane.x, plane.y) for value in (axis.name, axis.low, axis.high))
    return (*axes, plane.target, *plane.classes, int(plane.is_private))
