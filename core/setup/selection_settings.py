"""The settings of the Select attributes page."""

from dataclasses import replace

from core.parameters import Number, Parameter, make_choice
from core.selection import parameters
from core.setup.page_settings import declare_offset
from core.setup.registry import PageSetting, Scope, declare

PAGE = "select-attributes"


def _declare_parameter(parameter: Parameter) -> PageSetting:
    """Declare one of the step's parameters as a setting. The page decides when it applies."""
    return declare(f"selection.{parameter.name}", replace(parameter, active_when={}), PAGE)


RANKING = declare(
    "selection.ranking",
    make_choice("ranking", "Rank by", "The score that orders the attributes.", parameters.RANKING_METHODS),
    PAGE,
)
FOLD_METHOD = declare("selection.fold_method", replace(parameters.METHOD, default="cfs"), PAGE)
COUNT = declare(
    "selection.count",
    Number(
        name="count",
        label="Attributes to keep",
        help="The number of attributes to keep from the top of the ranking.",
        default=1,  # the page's default is half of the attributes
        low=1,
        high=parameters.MAX_COUNT,
        is_integer=True,
    ),
    PAGE,
    Scope.DATASET,
)
_STEP = Number(
    name="step",
    label="Search step",
    help="Each step tries every single change to one subset.",
    default=1,  # the page's default is the step that finds the best subset
    low=1,
    high=1_000_000,
    is_integer=True,
)
STEP_BY_METHOD = {
    method: declare(f"selection.{method}_step", _STEP, PAGE, Scope.DATASET)
    for method in parameters.SUBSET_METHODS
}
ATTRIBUTE_PAGE = declare_offset("selection.offset", PAGE)
SEARCH = _declare_parameter(parameters.SEARCH)
DIRECTION = _declare_parameter(parameters.DIRECTION)
LOCALLY_PREDICTIVE = _declare_parameter(parameters.LOCALLY_PREDICTIVE)
CLASSIFIER = _declare_parameter(replace(parameters.CLASSIFIER, help="The model that is cross-validated."))
REGRESSOR = _declare_parameter(replace(parameters.REGRESSOR, help="The model that is cross-validated."))
