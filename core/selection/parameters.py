"""The parameters of attribute selection, which the step, the page and Weka's lines share."""

from dataclasses import replace

from core.models.nested import ModelParameter, NestedModel
from core.parameters import WEKA_SEED, Choice, Number, Switch, make_choice
from core.prepare.parameters import Amount
from core.selection.relief import get_default_sample_size

RANKING_METHODS = {
    "gain": "Information gain",
    "gain_ratio": "Gain ratio",
    "chi_square": "Chi-square",
    "correlation": "Correlation",
    "relief": "ReliefF",
    "uncertainty": "Symmetrical uncertainty",
    "one_r": "OneR accuracy",
    "tree": "Importance in a decision tree",
}
SUBSET_METHODS = {"cfs": "CFS", "wrapper": "Wrapper"}
METHODS = RANKING_METHODS | SUBSET_METHODS
NUMERIC_TARGET_METHODS = ("correlation", "relief", *SUBSET_METHODS)
MAX_COUNT = 100_000
ALL_ROWS = 1_000_000_000

_IF_RANKING, _IF_SUBSET = {"method": tuple(RANKING_METHODS)}, {"method": tuple(SUBSET_METHODS)}
_IF_RELIEF = {"method": ("relief",)}

METHOD = make_choice(
    "method", "Evaluator", "CFS and the wrapper search for a subset. The others rank the attributes.", METHODS
)
LIMIT = make_choice(
    "limit",
    "Keep",
    "Where the ranking is cut.",
    {"count": "A fixed number", "threshold": "Scores above a threshold", "all": "All attributes"},
    active_when=_IF_RANKING,
)
COUNT: Amount = Amount(
    name="count",
    label="Attributes to keep",
    help="By default, half.",
    low=1,
    high=MAX_COUNT,
    is_integer=True,
    suggest=lambda context, _: max((len(context.columns()) + 1) // 2, 1),
    active_when=_IF_RANKING | {"limit": ("count",)},
)
THRESHOLD: Amount = Amount(
    name="threshold",
    label="Threshold",
    help="An attribute is kept if its score is higher.",
    default=0.0,
    active_when=_IF_RANKING | {"limit": ("threshold",)},
)
SEARCH = make_choice(
    "search",
    "Search",
    "Greedy search stops at the first step without gain. Best-first search backtracks.",
    {"best_first": "Best-first", "greedy": "Greedy stepwise"},
    active_when=_IF_SUBSET,
)
DIRECTION: Choice = make_choice(
    "direction",
    "Direction",
    "Forward search adds attributes to the empty subset. Backward search removes them from the full one.",
    {"forward": "Forward", "backward": "Backward", "both": "Both directions"},
    active_when=_IF_SUBSET,
)
MAX_STALE: Number = Number(
    name="max_stale",
    label="Steps without gain",
    help="The search stops after this many consecutive steps that find no better subset.",
    default=5,
    low=1,
    high=1000,
    is_integer=True,
    flag="-N",
    active_when=_IF_SUBSET | {"search": ("best_first",)},
)
LOCALLY_PREDICTIVE: Switch = Switch(
    name="locally_predictive",
    label="Locally predictive",
    help="Finally add each attribute that correlates no more with a selected one than with the class.",
    default=True,
    flag="-L",
    active_when={"method": ("cfs",)},
)
SEPARATE_MISSING: Switch = Switch(
    name="separate_missing",
    label="Missing is a value",
    help="Otherwise instances with a missing value are distributed over the other values.",
    default=False,
    flag="-M",
    active_when={"method": ("gain", "gain_ratio", "chi_square", "uncertainty", "cfs")},
)
NEIGHBOURS: Number = Number(
    name="neighbours",
    label="Neighbours",
    help="The number of nearest instances of each class that an instance is compared with.",
    default=10,
    low=1,
    high=1000,
    is_integer=True,
    flag="-K",
    active_when=_IF_RELIEF,
)
SAMPLE_SIZE: Amount = Amount(
    name="sample_size",
    label="Instances sampled",
    help="By default all, or a sample if the table is large.",
    low=1,
    high=ALL_ROWS,
    is_integer=True,
    suggest=lambda context, _: get_default_sample_size(len(context.table), len(context.columns())) or None,
    active_when=_IF_RELIEF,
)
WEIGHTS_BY_RANK: Switch = Switch(
    name="weights_by_rank",
    label="Weight neighbours by rank",
    help="Nearer neighbours get more influence.",
    default=False,
    flag="-W",
    active_when=_IF_RELIEF,
)
SIGMA: Number = Number(
    name="sigma",
    label="Sigma",
    help="The neighbour of rank i has the influence exp(−(i / sigma)²).",
    default=2,
    low=1,
    high=1000,
    is_integer=True,
    flag="-A",
    active_when=_IF_RELIEF | {"weights_by_rank": (True,)},
)
CLASSIFIER: ModelParameter = ModelParameter(
    name="classifier",
    label="Model",
    help="The model whose cross-validated accuracy scores a subset.",
    default=NestedModel("NaiveBayes"),
    active_when={
        "method": lambda method, context: method == "wrapper" and (not context or context.has_classes)
    },
)
REGRESSOR: ModelParameter = ModelParameter(
    name="regressor",
    label="Model",
    help="The model whose cross-validated error scores a subset.",
    default=NestedModel("LinearRegression"),
    is_numeric=True,
    active_when={
        "method": lambda method, context: method == "wrapper" and not (context and context.has_classes)
    },
)
FOLDS: Number = Number(
    name="folds",
    label="Inner folds",
    help="The folds of the cross-validation that scores a subset, within the training instances.",
    default=5,
    low=2,
    high=100,
    is_integer=True,
    flag="-F",
    active_when={"method": ("wrapper",)},
)
TOLERANCE: Number = Number(
    name="tolerance",
    label="Repeat above deviation",
    help="Cross-validate up to 5 times, while the standard deviation exceeds this fraction of the error. "
    "A negative value means once.",
    default=0.01,
    low=-1,
    high=1,
    flag="-T",
    active_when={"method": ("wrapper",)},
)
ONE_R_FOLDS: Number = replace(
    FOLDS,
    name="one_r_folds",
    help="The folds of the cross-validation that scores an attribute. 1 means the training accuracy.",
    default=10,
    low=1,
    active_when={"method": ("one_r",)},
)
MIN_BUCKET: Number = Number(
    name="min_bucket",
    label="Minimum bucket size",
    help="OneR's minimum number of instances of the majority class in an interval.",
    default=6,
    low=1,
    high=1_000_000,
    is_integer=True,
    flag="-B",
    active_when={"method": ("one_r",)},
)
SEED: Number = replace(WEKA_SEED, active_when={"method": ("relief", "one_r", "wrapper")})
SORTS: Switch = Switch(
    name="sorts",
    label="Order by rank",
    help="Put the best attribute first and, among equal scores, the later attribute, as Weka's Ranker does.",
    default=False,
    active_when=_IF_RANKING,
)
PARAMETERS = (
    *(METHOD, LIMIT, COUNT, THRESHOLD, CLASSIFIER, REGRESSOR, SEARCH, DIRECTION, MAX_STALE),
    *(LOCALLY_PREDICTIVE, SEPARATE_MISSING, NEIGHBOURS, SAMPLE_SIZE, WEIGHTS_BY_RANK, SIGMA),
    *(FOLDS, TOLERANCE, ONE_R_FOLDS, MIN_BUCKET, SEED, SORTS),
)
