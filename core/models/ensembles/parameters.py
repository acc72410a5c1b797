"""The parameters that several ensembles share."""

from dataclasses import replace
from typing import cast

from core.estimator import Estimator, Regressor
from core.models.nested import ModelListParameter, ModelParameter, NestedModel, NestedModels
from core.parameters import Number, Switch

ITERATIONS = Number(
    name="n_trees",
    label="Iterations (-I)",
    help="The number of members. More give steadier predictions, and take longer.",
    default=10,
    low=1,
    high=2000,
    is_integer=True,
    slider_values=(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500),
    flag="-I",
    is_primary=True,
)
BASE = ModelParameter(
    name="base",
    label="Base model (-W)",
    help="Every member is this model, fitted on other instances or weights.",
    default=None,
    flag="-W",
    is_primary=True,
)
WITHOUT_BASE = {"base": (None,)}
BAG_PERCENT = Number(
    name="bag_percent",
    label="Sample size in percent (-P)",
    help="The size of each bootstrap sample, as a percentage of the training set.",
    default=100,
    low=1,
    high=100,
    is_integer=True,
    slider_values=(5, *range(10, 101, 10)),
    flag="-P",
)
OUT_OF_BAG = Switch(
    name="out_of_bag",
    label="Out-of-bag error (-O)",
    help="Also predict each training instance with the members whose samples omit it.",
    default=False,
    flag="-O",
)
PRINT_MEMBERS = Switch(
    name="print_members",
    label="Print the members (-print)",
    help="Include every member in the model's text.",
    default=False,
    flag="-print",
)
MEMBERS = ModelListParameter(
    name="members",
    label="Member",
    help="The models whose predictions are combined (-B).",
    default=NestedModels((NestedModel("J48"), NestedModel("NaiveBayes"))),
    flag="-B",
    is_primary=True,
)
NUMERIC_MEMBERS = replace(
    MEMBERS,
    default=NestedModels((NestedModel("LinearRegression"), NestedModel("REPTreeRegressor"))),
    is_numeric=True,
)


def to_nested_model(model: Estimator) -> NestedModel:
    """Return the catalogue key and the settings of `model`."""
    return cast(NestedModel, replace(BASE, is_numeric=isinstance(model, Regressor)).validate(model))
