"""The page settings of Explore, and those of the summary statistics, which Data shows too."""

from core.setup.page_settings import declare_choice, declare_name, declare_offset, declare_switch
from core.setup.registry import Identifier, ListOf, Record, Scalar, Scope, Text, declare

TABLE = declare_choice("explore.table", "explore", "Table", raw="Raw", prepared="Prepared")
X_AXIS = declare_name("explore.x", "explore")
Y_AXIS = declare_name("explore.y", "explore")
MODEL = declare("explore.model", Identifier(), "explore", Scope.TARGET)  # whose errors are marked
SELECTION = declare(  # the x and y attributes, then for each its interval or its categories
    "explore.selection",
    Record(fields=(Text(), Text(), ListOf(item=Scalar()), ListOf(item=Scalar()))),
    "explore",
    Scope.DATASET,
    holds_user_text=True,
)
MATRIX_ATTRIBUTES, BOX_ATTRIBUTES, CORRELATED_ATTRIBUTES = (
    declare(
        f"explore.{section}", ListOf(item=Text(), default=()), "explore", Scope.DATASET, holds_user_text=True
    )
    for section in ("matrix", "boxes", "correlations")
)
IS_ONE_WAY = declare_switch("explore.one_way", "explore", "X axis only", "Divide the bars by class alone.")
STATISTICS_BY_CLASS = declare_switch("statistics.by_class", "", "By class")
STATISTICS_OFFSET = declare_offset("statistics.offset", "")
