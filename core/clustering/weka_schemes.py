"""The clusterers that are the same algorithm as one of Weka's, under Weka's names and flags."""

from dataclasses import dataclass, field, replace
from typing import Any

from core.clustering.base import SCALED, K
from core.clustering.catalogue import METHODS
from core.clustering.hierarchy import LINKAGE
from core.clustering.simple_kmeans import DISTANCE, SimpleKMeans
from core.errors import InputError
from core.formatting import truncate
from core.parameters import MAX_VALUE_LENGTH, Option, Parameter, Settings
from core.schemes import find_nearest_name, matches_name, parse_options

PACKAGE = "weka.clusterers."


@dataclass(frozen=True)
class WekaClusterer:
    """The key in METHODS, the `parameters` with Weka's flags and defaults, and any `fixed` settings."""

    method: str
    parameters: tuple[Parameter, ...]
    implied_flags: tuple[str, ...]
    fixed: Settings = field(default_factory=dict)


_K, _SCALED = replace(K, default=2, flag="-N"), replace(SCALED, flag="-D")
_CANOPY_FLAGS = ("-max-candidates *", "-periodic-pruning *", "-min-density *", "-t1 *", "-t2 *")
_LINKAGES = tuple(Option(name, name, f"-L {name.upper()}") for name in ("single", "complete", "average"))
CLUSTERERS = {
    "SimpleKMeans": WekaClusterer(
        "simplekmeans",
        (_K, _SCALED, *(parameter for parameter in SimpleKMeans.parameters if parameter.list_flags())),
        ("-init 0", "-O", "-R first-last", *_CANOPY_FLAGS),
    ),
    "HierarchicalClusterer": WekaClusterer(
        "hierarchical",
        (
            _K,
            _SCALED,
            replace(LINKAGE, default="single", options=_LINKAGES),
            replace(DISTANCE, name="measure"),
        ),
        ("-P", "-B", "-R first-last"),
        {"cut": "count"},
    ),
}


def parse_clusterer(name: str, tokens: list[str]) -> tuple[str, dict[str, Any]]:
    """Return the key in METHODS and every setting, for Weka's class `name` and its option `tokens`."""
    for class_name, entry in CLUSTERERS.items():
        if matches_name(PACKAGE + class_name, name):
            defaults = {parameter.name: parameter.default for parameter in entry.parameters}
            settings = parse_options(class_name, entry.parameters, tokens, entry.implied_flags, defaults)
            return entry.method, {**entry.fixed, **settings}
    if spec := METHODS.get(name.rpartition(".")[2].lower()):
        raise InputError(
            f"Weka's {name} is not offered. The nearest is {spec.menu_label or spec.title} on the Clusters "
            "page, whose numbers can differ."
        )
    nearest = find_nearest_name(name, CLUSTERERS, cutoff=0.5) or "SimpleKMeans"
    raise InputError(
        f"There is no clusterer named '{truncate(name, MAX_VALUE_LENGTH)}'. "
        f"The nearest is {PACKAGE}{nearest}."
    )
