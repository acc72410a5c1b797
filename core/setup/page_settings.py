"""Every page setting, declared once. Keys and option values are stored in links and files; labels are not."""

from dataclasses import replace

from core.models.bayes import naive_bayes
from core.models.meta.cost_matrix import COSTS
from core.models.meta.parameter_search import GRID
from core.parameters import Choice, Number, Option, Parameter, Switch, make_choice
from core.setup.priors import PRIORS_ASIDE, PRIORS_FOR, SetAsidePriors, TargetNames
from core.setup.registry import (
    Identifier,
    Index,
    ListOf,
    PageSetting,
    Record,
    Scalar,
    Scope,
    Text,
    declare,
)


def declare_name(key: str, page: str, scope: Scope = Scope.DATASET, is_family: bool = False) -> PageSetting:
    """Declare a setting that holds the name of a column, category or table."""
    return declare(key, Text(), page, scope, holds_user_text=True, is_family=is_family)


def declare_switch(key: str, page: str, label: str = "", help: str = "") -> PageSetting:
    """Declare a boolean that is off by default. A `label` that depends on the data is left to the page."""
    return declare(key, Switch(name=key, label=label or "The switch", help=help, default=False), page)


def declare_choice(key: str, page: str, label: str, **option_labels: str) -> PageSetting:
    """Declare a fixed menu. The first option is the default."""
    return declare(key, make_choice(key, label, "", option_labels), page)


def declare_offset(key: str, page: str) -> PageSetting:
    """Declare the index of the first item shown of a paginated list."""
    return declare(key, Index(default=0), page)


# Every page
SECTION = declare("section", Identifier(), is_family=True)  # by page address
PRESENTING = declare_switch("present", "")
CASE_OFFSET = declare_offset("case.offset", "")

# Home
PETAL_LENGTH_RANGE = 0.8, 7.0  # in centimetres
HOME_THRESHOLD = declare(
    "home.threshold",
    Number(
        name="threshold",
        label="Petal length (cm)",
        help="Flowers with a petal up to this length go to one branch, and the others to the other.",
        default=4.2,
        low=PETAL_LENGTH_RANGE[0],
        high=PETAL_LENGTH_RANGE[1],
        slider_values=tuple(millimetres / 10 for millimetres in range(8, 71)),
    ),
    "home",
)

# Data
DATA_COLUMN = declare_name("data.column", "data")
DATA_OFFSET = declare_offset("data.offset", "data")
DATA_TYPES_OFFSET = declare_offset("data.types_offset", "data")

# Prepare
PREPARE_STEP = declare("prepare.step", Index(), "prepare")
PREPARE_MODEL = declare("prepare.model", Identifier(), "prepare")
PREPARE_OFFSET = declare_offset("prepare.offset", "prepare")
PREPARE_COLUMN = declare_name("prepare.column", "prepare", is_family=True)  # by step kind

# Trees
TREE_ALGORITHM = declare("trees.algorithm", Identifier(), "trees")
TREE_ROUND = declare("trees.round", Index(default=1), "trees")
TREE_NODE = declare("trees.node", Text(), "trees", Scope.DATASET)  # the branch indices from the root
TREE_UNFOLD = declare_switch("trees.unfold", "trees")
TREE_PHASE = declare_choice("trees.phase", "trees", "Phase", growing="Growing", pruning="Pruning")
TREE_GROWING_STEP = declare("trees.growing", Index(default=1), "trees")
TREE_PRUNING_STEP = declare("trees.pruning", Index(default=1), "trees")
TREE_RETAINED_SPLITS = declare_switch("trees.retained_splits", "trees", "Also the splits that stay")
MAX_MANUAL_SPLITS = 60
MANUAL_TREE = declare(  # each split's depth, branch and test; see core.trees.manual.splits
    "trees.manual",
    ListOf(
        label="A hand-built tree",
        item=Record(fields=(Index(), Scalar(), Text())),
        max_length=MAX_MANUAL_SPLITS,
        default=(),
    ),
    "trees",
    Scope.DATASET,
    holds_user_text=True,
)
MANUAL_TREE_NODE = declare("trees.manual_node", Text(), "trees", Scope.DATASET)
MANUAL_TREE_HINT = declare_switch(
    "trees.manual_hint", "trees", "Hint", "The split that J48 would take at this node, and why."
)
MANUAL_TREE_OFFSET = declare_offset("trees.manual_offset", "trees")
SECOND_TREE_ALGORITHM = declare("trees.second_algorithm", Identifier(), "trees")
SECOND_TREE_PARAMETER = declare("trees.second", Scalar(), "trees", is_family=True)  # by KIND.PARAMETER

# Naive Bayes
BAYES_ALL_FACTORS = declare_switch("bayes.all_factors", "naive-bayes")
BAYES_FACTOR = declare(  # the dataset and target, and the indices of the column, class and value clicked
    "bayes.factor",
    Record(fields=(Text(), Text(), Index(), Index(), Index()), nullable=(2, 4)),
    "naive-bayes",
    holds_user_text=True,
)
BAYES_COLUMN = declare_name("bayes.column", "naive-bayes")
BAYES_CLASS = declare_name("bayes.class", "naive-bayes")
BAYES_OTHER_CLASS = declare_name("bayes.other_class", "naive-bayes")
BAYES_SMOOTHING = declare(
    "bayes.smoothing",
    replace(naive_bayes.SMOOTHING, label="Pseudo-count", default=0.5, slider_values=()),
    "naive-bayes",
)
BAYES_SMOOTH_PRIOR = declare(
    "bayes.smooth_prior", replace(naive_bayes.SMOOTH_PRIOR, label="On the prior too"), "naive-bayes"
)
BAYES_NETWORK_CALCULATION = declare_switch(
    "bayes.network_calculation", "naive-bayes", "The network's calculation"
)
BAYES_TABLES_OFFSET = declare_offset("bayes.tables_offset", "naive-bayes")
BAYES_VALUES_OFFSET = declare_offset("bayes.values_offset", "naive-bayes")
BAYES_PRIORS_OFFSET = declare_offset("bayes.priors_offset", "naive-bayes")
BAYES_PRIORS_TARGET = declare(PRIORS_FOR, TargetNames(), scope=Scope.DATASET, holds_user_text=True)
BAYES_PRIORS_ASIDE = declare(PRIORS_ASIDE, SetAsidePriors(), scope=Scope.DATASET, holds_user_text=True)

# Regression
REGRESSION_CLASS = declare_name("regression.class", "regression")
REGRESSION_REFERENCE_CLASS = declare_name("regression.reference_class", "regression")
REGRESSION_ALL_COLUMNS = declare_switch("regression.all_columns", "regression")
REGRESSION_LINE_TERMS = declare_switch(
    "regression.line_terms", "regression", "Linear regression's coefficients"
)
REGRESSION_OFFSET = declare_offset("regression.offset", "regression")
REGRESSION_ROWS = declare_choice(
    "regression.rows", "regression", "Evaluation", test="Cross-validation", training="Training set"
)

# Neighbours
NEIGHBOUR_RANK = declare("neighbours.rank", Index(), "neighbours")
NEIGHBOURS_LEAVE_OUT = declare(
    "neighbours.leave_out",
    Switch(
        name="leave_out",
        label="Leave this row out",
        help="Left out, it is predicted like a new instance. Otherwise it is usually its own neighbour.",
        default=True,
    ),
    "neighbours",
)

# Support vector machine
SVM_CLASS = declare_name("svm.class", "svm")
SVM_OTHER_CLASS = declare_name("svm.other_class", "svm")
SVM_X = declare_name("svm.x", "svm")
SVM_Y = declare_name("svm.y", "svm")
SVM_OFFSET = declare_offset("svm.offset", "svm")
SVM_ALL_TERMS = declare_switch("svm.all_terms", "svm")

# Neural network
NETWORK_LAYER = declare("network.layer", Index(default=0), "neural-network")
NETWORK_SOURCE_OFFSET = declare_offset("network.source_offset", "neural-network")
NETWORK_UNIT_OFFSET = declare(  # by the layer's index in the forward pass, or "weights"
    "network.unit_offset", Index(default=0), "neural-network", is_family=True
)


# Compare
def _create_cost(name: str, label: str, help: str) -> Parameter:
    return Number(name=name, label=label, help=help, default=1.0, low=0, high=1e15)


COMPARE_MODEL = declare("compare.model", Identifier(), "compare")
COMPARE_CALCULATION = declare(  # the model and the measure whose arithmetic is open
    "compare.calculation", Record(fields=(Identifier(), Identifier())), "compare"
)
COMPARE_MEASURE = declare("compare.measure", Identifier(), "compare")
COMPARE_CHART = declare_choice(
    "compare.chart",
    "compare",
    "Chart",
    roc="ROC",
    precision_recall="Precision-recall",
    calibration="Calibration",
    predictions="Predictions",
    learning="Learning curve",
    time="Time",
    parameter="Parameter",
    search="Parameter search",
)
COMPARE_PARAMETER = declare("compare.parameter", Identifier(), "compare")
POSITIVE_CLASS = declare_name("compare.positive_class", "compare")
DECIDE_BY = declare_choice(
    "compare.decision", "compare", "Decide by", threshold="Threshold", costs="Costs", matrix="Cost matrix"
)
COST_MATRIX = declare("compare.cost_matrix", COSTS, "compare", Scope.TARGET)
SEARCH_GRID = declare("compare.grid", GRID, "compare", is_family=True)  # by the kind of the tuned model
THRESHOLD = declare(
    "compare.threshold",
    Number(
        name="threshold",
        label="Threshold",
        help="An instance is predicted positive if its probability is at least this.",
        default=0.5,
        low=0,
        high=1,
        slider_values=tuple(step / 100 for step in range(101)),
    ),
    "compare",
)
FALSE_NEGATIVE_COST = declare(
    "compare.false_negative_cost",
    _create_cost(
        "false_negative", "False negative cost", "The cost of a positive instance that is predicted negative."
    ),
    "compare",
)
FALSE_POSITIVE_COST = declare(
    "compare.false_positive_cost",
    _create_cost(
        "false_positive", "False positive cost", "The cost of a negative instance that is predicted positive."
    ),
    "compare",
)
COMPARE_OUTCOME = declare_choice(  # in the order of the confusion matrix's cells
    "compare.outcome",
    "compare",
    "Outcome",
    tp="true positives",
    fn="false negatives",
    fp="false positives",
    tn="true negatives",
)
COMPARE_ROWS = declare(  # ("errors",), ("disagreement", MODEL) or ("cell", ACTUAL, PREDICTED)
    "compare.rows", ListOf(item=Text(), default=("errors",)), "compare", Scope.DATASET, holds_user_text=True
)
COMPARE_DATASETS = declare("compare.datasets", ListOf(item=Text()), "compare", holds_user_text=True)
COMPARE_EXPORT = declare_choice(
    "compare.export",
    "compare",
    "Text",
    python="Python script",
    latex="LaTeX table",
    markdown="Markdown table",
    weka="Weka-style text",
)

# What-if
WHAT_IF_MODEL = declare("what-if.model", Identifier(), "what-if")
WHAT_IF_SWEEP = declare_name("what-if.sweep", "what-if")
WHAT_IF_SLIDER = declare_name("what-if.slider", "what-if")
WHAT_IF_CLASS = declare_name("what-if.class", "what-if")
WHAT_IF_X = declare_name("what-if.x", "what-if")
WHAT_IF_Y = declare_name("what-if.y", "what-if")
WHAT_IF_ROWS = declare_switch(
    "what-if.rows", "what-if", "Instances", "A sample of the training set, projected on these two attributes."
)
WHAT_IF_OUTLIERS = declare_switch(
    "what-if.outliers",
    "what-if",
    "Outliers too",
    "The outermost 1% at each end would crowd the other instances into a corner.",
)
WHAT_IF_CASES = declare_name("what-if.cases", "what-if")  # the key of the open table of new cases

# Lessons. A lesson runs on public data, so the names in its controls are not the user's.
LESSON = declare("lesson", Text(), "lessons")
LESSON_STEP = declare("lesson.step", Index(default=1), "lessons")  # from 1
LESSON_CONTROL = declare("lesson.control", Scalar(), "lessons", is_family=True)  # by the control's name
LESSON_SPLIT = declare("lesson.split", Text(), "lessons")
LESSON_CONSEQUENT = declare("lesson.then", Text(), "lessons")
LESSON_CORRECTION = declare(  # by mistake
    "lesson.mend", Switch(name="mend", label="Correct it", help="", default=False), "lessons", is_family=True
)

# Exercises, which count as a page of their own, so that leaving a lesson does not reset them
EXERCISE_KIND = declare(
    "exercises.kind",
    Choice(
        name="kind",
        label="Kind",
        help="A mix takes the four kinds in turn.",
        default="mixed",
        options=(
            Option("mixed", "A mix"),
            Option("posterior", "Posterior"),
            Option("gain", "Information gain"),
            Option("precision_recall", "Precision and recall"),
            Option("confidence", "Rule confidence"),
        ),
    ),
    "exercises",
)
EXERCISE_SEED = declare(
    "exercises.seed",
    Number(
        name="seed",
        label="Seed",
        help="The same data and seed always give the same questions.",
        default=1,
        low=0,
        high=999_999_999,
        is_integer=True,
    ),
    "exercises",
)
MAX_EXERCISE_COUNT = 20
_LENGTH = Number(
    name="length",
    label="Questions on the sheet",
    help="",
    default=8,
    low=1,
    high=MAX_EXERCISE_COUNT,
    is_integer=True,
)
EXERCISE_COUNT = declare("exercises.length", _LENGTH, "exercises")
EXERCISE_NUMBER = declare(
    "exercises.number",
    replace(_LENGTH, name="number", label="Question", help="Its number on the printed sheet.", default=1),
    "exercises",
)

# Association rules. Their thresholds and filters are in `Setup.association`.
RULES_OFFSET = declare_offset("rules.offset", "rules")
RARE_RULES_OFFSET = declare_offset("rules.rare_offset", "rules")
RULES_LEVEL = declare("rules.level", Index(default=1), "rules")  # the itemset size
RULES_FP_STEP = declare("rules.fp_step", Index(), "rules")  # from 1; None for the complete tree
RULES_STATUS = declare_choice(
    "rules.status",
    "rules",
    "Status",
    all="All",
    pruned="Pruned",
    infrequent="Infrequent",
    frequent="Frequent",
)
RULES_ITEM = declare_name("rules.item", "rules")  # the item whose minimum support is being edited
RULES_LATTICE_ITEMS = declare(
    "rules.lattice", ListOf(item=Text(), default=()), "rules", Scope.DATASET, holds_user_text=True
)

# Clusters
CLUSTERS_ITERATION = declare("clusters.iteration", Index(), "clusters")  # None for the last
CLUSTERS_X, CLUSTERS_Y = (  # a principal component's number, or an attribute's name
    declare(f"clusters.{axis}", Scalar(), "clusters", Scope.DATASET, holds_user_text=True) for axis in "xy"
)
CLUSTERS_OFFSET = declare_offset("clusters.offset", "clusters")
CLUSTERS_FIRST_INSTANCE = declare("clusters.first", Index(), "clusters")  # a row number, from 1
CLUSTERS_SECOND_INSTANCE = declare("clusters.second", Index(), "clusters")
