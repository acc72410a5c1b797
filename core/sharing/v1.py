"""Format version 1 of links, setup files and lesson files, read into today's Setup.

Version 1 stored labels as values, and omitted defaults that have since changed. Every label here is what
that version stored, so none may follow a rewording. Reading has two stages: `upgrade_fields` translates
names and values, and `apply_old_defaults` does what needs the tables.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any
from zlib import crc32

from core.data.target_detection import find_last_target, is_quantity
from core.errors import InputError
from core.setup import ModelSetup, Setup, StepSetup, label_models, page_settings
from core.setup.registry import PageSetting
from core.sharing import v2
from core.sharing.serialisation import DecodedSetup, Fields, from_fields, list_datasets
from core.study.clustering import ClusterAnalysis
from core.study.source import AS_TABLE, Source
from core.study.study import Study

VERSION = 1

type FindSource = Callable[[str], Source]
"""Returns the table with a key, or raises InputError."""

# fmt: off
_SECTIONS: dict[str, tuple[str, dict[str, str]]] = {  # by stored name: the page, and section ids by title
    "data": ("data", {"Columns": "columns", "Items": "items", "Rows": "rows", "File": "file"}),
    "prepare": ("prepare", {"Step": "step", "Scores": "scores", "Columns": "columns", "Rows": "rows"}),
    "trees": ("trees", {
        "Tree": "tree", "Step by step": "steps", "A case": "instance", "Two trees": "side_by_side",
        "Overfitting": "overfitting", "Rules": "rules", "Importance": "importance", "Text": "text",
    }),
    "bayes.section": ("naive-bayes", {
        "Blackboard": "calculation", "Whole model": "model", "Numbers": "numeric",
        "Conventions": "smoothing", "Priors": "priors", "Network": "network",
    }),
    "regression.section": ("regression", {
        "One case": "instance", "Coefficients": "coefficients", "Why not a straight line?": "multi_response",
        "Equation": "equation", "Fit": "fit", "Residuals": "residuals",
    }),
    "neighbours": ("neighbours", {
        "KStar": "kstar", "Blend": "blend", "Unknown values": "missing", "k nearest": "knn",
        "One distance": "distance", "Choosing k": "k",
    }),
    "compare section": ("compare", {
        "Scores": "scores", "Significance": "significance", "Charts": "charts", "Threshold": "threshold",
        "Rows": "rows", "Datasets": "datasets", "Take away": "export",
    }),
    "what-if": ("what-if", {
        "Verdicts": "predictions", "Sweep": "sweep", "Smallest change": "counterfactuals",
        "Regions": "boundaries", "New cases": "scoring",
    }),
    "rules": ("rules", {
        "Rules": "rules", "Plot": "plot", "Graph": "graph", "Step by step": "steps", "Lattice": "lattice",
        "Rare items": "ms_apriori", "Items": "items", "CBA": "cba", "Genetic": "genetic",
    }),
    "clusters": ("clusters", {
        "Tree": "dendrogram", "Map": "scatter", "Profiles": "profiles", "How many": "choosing_k",
        "Against the target": "classes", "Distances": "distances", "Rows": "assignments",
    }),
    "lessons": ("lessons", {"Lessons": "lessons", "Exercises": "exercises"}),
}
_OPTIONS: dict[str, dict[str, str]] = {  # by stored name: option ids by label
    "trees.phase": {"Growing": "growing", "Pruning": "pruning"},
    "regression.rows": {"Held-out rows": "test", "Training rows": "training"},
    "rules.fate": {"All": "all", "Pruned": "pruned", "Too rare": "infrequent", "Frequent": "frequent"},
    "compare decision": {"Threshold": "threshold", "Costs": "costs"},
    "compare chart": {
        "ROC": "roc", "Precision-recall": "precision_recall", "Calibration": "calibration",
        "Predictions": "predictions", "Learning": "learning", "Time": "time", "Parameter": "parameter",
    },
    "compare measure": {
        "Accuracy": "accuracy", "Error rate": "error_rate", "Precision": "precision", "Recall": "recall",
        "F-measure": "f_measure", "ROC area": "roc_area", "Kappa": "kappa", "MAE": "mean_absolute_error",
        "RMSE": "root_mean_squared_error", "Relative MAE": "relative_absolute_error",
        "Relative RMSE": "root_relative_squared_error", "Correlation": "correlation",
    },
    "compare outcome": {
        "true positives": "tp", "false negatives": "fn", "false positives": "fp", "true negatives": "tn",
    },
    "compare text": {
        "Python script": "python", "LaTeX table": "latex", "Markdown table": "markdown",
        "Weka-style text": "weka",
    },
}
_MODEL_KINDS = {  # by title
    "J48": "J48", "ID3": "ID3", "CART": "CART", "CHAID": "CHAID", "QUEST": "QUEST", "SLIQ": "SLIQ",
    "Boosted C4.5 trees": "BoostedTrees", "C4.5 rule set": "RuleSet", "Naive Bayes": "NaiveBayes",
    "Bayesian network": "BayesNet", "Logistic": "Logistic", "Multi-response regression": "MultiResponse",
    "KStar": "KStar", "Nearest neighbours": "KNN", "Support vector machine": "SVM",
    "Neural network": "NeuralNetwork", "Linear discriminant": "LDA", "Quadratic discriminant": "QDA",
    "Bagging": "Bagging", "AdaBoost": "AdaBoost", "Random forest": "RandomForest",
    "Association rules (CBA)": "CBA", "Evolved rules": "GeneticRules", "OneR": "OneR",
    "Majority class": "ZeroR", "Linear regression": "LinearRegression",
    "Regression tree (CART)": "CARTRegressor", "Mean": "MeanBaseline",
}
_PARAMETER_NAMES = {  # by label; in CBA alone, "Confidence" is min_confidence
    "Confidence": "confidence", "Smallest leaf": "min_leaf", "Prune": "pruned",
    "Raise subtrees": "subtree_raising", "Two branches only": "binary_splits", "Depth limit": "max_depth",
    "Smooth the leaves": "laplace", "Prune on rows set aside": "reduced_error",
    "Pruning folds": "pruning_folds", "Pruning seed": "seed", "Bands for numbers": "bins",
    "Price of a leaf": "complexity", "Pruning": "pruning", "Cost of a tree": "cost",
    "Significance to split": "split_level", "Significance to stay apart": "merge_level",
    "Bonferroni adjustment": "bonferroni", "Significance": "significance", "Price of the tree": "tree_weight",
    "Rounds": "rounds", "Smoothing": "smoothing", "Smooth the prior too": "smooth_prior",
    "Numbers are modelled by": "numeric", "Each column depends on": "structure",
    "Links are chosen by": "link_score", "Ridge": "ridge", "Most iterations": "max_iterations",
    "Blend (%)": "blend", "An unknown training value is": "missing", "Neighbours (k)": "k",
    "A vote weighs": "weighting", "Distance": "distance", "Minkowski's power": "power",
    "Scale to the range": "scaled", "Kernel": "kernel", "Cost of a mistake (C)": "cost", "Degree": "degree",
    "Gamma": "gamma", "Hidden units": "hidden", "Most epochs": "epochs", "Learning rate": "learning_rate",
    "Seed": "seed", "Trees": "n_trees", "Depth of each tree": "depth", "Support": "min_support",
    "Most conditions": "max_conditions", "Generations": "generations", "Population": "population",
    "Mutation": "mutation", "Most rules": "max_rules", "Cost of a condition": "penalty",
    "Seed of the evolution": "seed", "Smallest bucket": "min_bucket", "Terms to keep": "selection",
}
_RULE_FIELDS = {  # by NAME in the stored "rules.NAME@DATASET"
    "support": "rules.min_support", "confidence": "rules.min_confidence", "lift": "rules.min_lift",
    "length": "rules.max_length", "scale": "rules.scale", "floor": "rules.lowest_support",
    "typed": "rules.item_supports", "each": "rules.use_ms_apriori", "weka": "rules.round_like_weka",
    "target": "rules.class_rules_only", "hide": "rules.hide_redundant", "items": "rules.filter_items",
    "side": "rules.filter_side", "order": "rules.sort_by", "bins": "rules.bins",
    "absent": "rules.zero_is_absent", "lattice": "view.rules.lattice",
}
_CLUSTERING_FIELDS = {  # version 2's names, by stored name
    "view.clusters.method": "clusters.method", "view.clusters.k": "clusters.k",
    "view.clusters.start": "clusters.start", "view.clusters.seed": "clusters.seed",
    "view.clusters.measure": "clusters.measure", "view.clusters.cut": "clusters.cut",
    "view.clusters.linkage": "clusters.linkage", "view.clusters.min_rows": "clusters.min_rows",
    "view.clusters.shape": "clusters.shape", "view.clusters.scaled": "clusters.scaled",
    "view.clusters.sample": "clusters.sample_size", "view.clusters.with_target": "clusters.with_target",
}
_CLUSTER_AXES = {  # a column with the name of a component had a suffix
    "Component 1": 1, "Component 2": 2,
    "Component 1 (column)": "Component 1", "Component 2 (column)": "Component 2",
}
# fmt: on
_CLUSTER_THRESHOLD = re.compile(r"view\.clusters\.(radius|height)\.[0-9a-f]{1,8}")  # ends in a checksum
_CLUSTER_MEASURES = "euclidean", "manhattan", "cosine", "matching", "jaccard", "gower"
_RENAMED: dict[str, PageSetting] = {  # by stored name; any other name is still its setting's key
    "columns.closer": page_settings.DATA_COLUMN,
    "trees.kept": page_settings.TREE_RETAINED_SPLITS,
    "trees.rival": page_settings.SECOND_TREE_ALGORITHM,
    "bayes.in_full": page_settings.BAYES_ALL_FACTORS,
    "bayes.pick": page_settings.BAYES_FACTOR,
    "bayes.network_board": page_settings.BAYES_NETWORK_CALCULATION,
    "regression.against": page_settings.REGRESSION_REFERENCE_CLASS,
    "regression.in_full": page_settings.REGRESSION_ALL_COLUMNS,
    "neighbours.place": page_settings.NEIGHBOUR_RANK,
    "rules.page": page_settings.RULES_OFFSET,
    "rules.rare page": page_settings.RARE_RULES_OFFSET,
    "rules.fate": page_settings.RULES_STATUS,
    "rules.typing": page_settings.RULES_ITEM,
    "clusters.across": page_settings.CLUSTERS_X,
    "clusters.up": page_settings.CLUSTERS_Y,
    "compare model": page_settings.COMPARE_MODEL,
    "compare figure": page_settings.COMPARE_CALCULATION,
    "compare measure": page_settings.COMPARE_MEASURE,
    "compare chart": page_settings.COMPARE_CHART,
    "compare parameter": page_settings.COMPARE_PARAMETER,
    "compare positive": page_settings.POSITIVE_CLASS,
    "compare decision": page_settings.DECIDE_BY,
    "compare threshold": page_settings.THRESHOLD,
    "compare miss": page_settings.FALSE_NEGATIVE_COST,
    "compare false alarm": page_settings.FALSE_POSITIVE_COST,
    "compare outcome": page_settings.COMPARE_OUTCOME,
    "compare rows": page_settings.COMPARE_ROWS,
    "compare datasets": page_settings.COMPARE_DATASETS,
    "compare text": page_settings.COMPARE_EXPORT,
}
_RENAMED_FAMILIES: dict[str, PageSetting] = {  # by stored prefix
    "rival.": page_settings.SECOND_TREE_PARAMETER,
    "prepare.picture.": page_settings.PREPARE_COLUMN,
    "lesson.moved.": page_settings.LESSON_CONTROL,
}
_OFFSETS: dict[str, PageSetting] = {  # by stored name; the value was a range such as "41 to 80"
    "case.page": page_settings.CASE_OFFSET,
    "columns.page": page_settings.DATA_OFFSET,
    "types.page": page_settings.DATA_TYPES_OFFSET,
    "prepare.page": page_settings.PREPARE_OFFSET,
    "bayes.tables": page_settings.BAYES_TABLES_OFFSET,
    "bayes.values": page_settings.BAYES_VALUES_OFFSET,
    "bayes.priors": page_settings.BAYES_PRIORS_OFFSET,
    "regression.terms": page_settings.REGRESSION_OFFSET,
    "clusters.columns": page_settings.CLUSTERS_OFFSET,
}
_BASKET_SAMPLE_BYTES = 2**16


def read_fields(fields: Mapping[str, Any], is_versioned: bool = True) -> DecodedSetup:
    """Read version 1's `fields`. A typed link has no version, so it gets today's defaults.

    Today's names and values are passed through, so a typed link can use those of any version.
    """
    decoded = v2.read_fields(upgrade_fields(fields), is_versioned)
    decoded.v1_fields = dict(fields) if is_versioned else None
    return decoded


def upgrade_fields(fields: Mapping[str, Any]) -> Fields:
    """Return `fields` in version 2's names and values. `from_fields` then rejects what is invalid."""
    fields = _upgrade_clustering_fields(fields)
    view = {name.removeprefix("view."): value for name, value in fields.items() if name.startswith("view.")}
    upgraded = {name: value for name, value in fields.items() if not name.startswith("view.")}
    setup = from_fields(upgraded).setup if view else Setup()
    for name, value in view.items():
        if (match := re.fullmatch(r"rules\.(\w+)@(.+)", name)) and match[1] in _RULE_FIELDS:
            prefix = "" if match[2] == setup.dataset else f"on.{match[2]}/"
            upgraded[prefix + _RULE_FIELDS[match[1]]] = value
        elif value is not None:
            upgraded[f"view.{_upgrade_key(name)}"] = _upgrade_value(name, value, setup, view)
    return upgraded


def _upgrade_clustering_fields(fields: Mapping[str, Any]) -> Fields:
    """The thresholds are removed here. `_restore_cluster_thresholds` reads them once the tables are known."""
    return {
        _CLUSTERING_FIELDS.get(name, name): value
        for name, value in fields.items()
        if not _CLUSTER_THRESHOLD.fullmatch(name) and not (name in _CLUSTERING_FIELDS and value is None)
    }


def _upgrade_key(name: str) -> str:
    if name in _SECTIONS:
        return page_settings.SECTION.at(_SECTIONS[name][0]).key
    for prefix, family in _RENAMED_FAMILIES.items():
        if name.startswith(prefix):
            return family.at(name.removeprefix(prefix)).key
    setting = _RENAMED.get(name) or _OFFSETS.get(name)
    return setting.key if setting else name


def _upgrade_value(name: str, value: Any, setup: Setup, view: Fields) -> Any:
    """`view` holds all the stored page settings, and `setup` the rest of the link."""
    models = [model for model in setup.models if model.is_compared]
    match name, value:
        case "compare figure", [str(title), measure]:
            return upgrade_model_name(title, models), measure
        case _, _ if not isinstance(value, str):
            return value
        case _, _ if name in _SECTIONS:
            return _SECTIONS[name][1].get(value, value)
        case _, _ if name in _OPTIONS:
            return _OPTIONS[name].get(value, value)
        case _, _ if name in _OFFSETS and (span := re.fullmatch(r"(\d{1,9}) to \d+", value)):
            return int(span[1]) - 1
        case "compare model" | "what-if.model" | "lesson.moved.model", _:
            return upgrade_model_name(value, models)
        case "clusters.across" | "clusters.up", _:
            return _CLUSTER_AXES.get(value, value)
        case "compare parameter", _:
            model_name = view.get("compare model")
            first_kind = models[0].kind if models else ""
            kind = upgrade_model_name(model_name) if isinstance(model_name, str) else first_kind
            is_cba = value == "Confidence" and kind == "CBA"
            return "min_confidence" if is_cba else _PARAMETER_NAMES.get(value, value)
        case "compare rows", _:
            return _upgrade_row_filter(value, models)
        case "trees.node", _:
            dataset, _, path = value.rpartition("/")
            return path if dataset in ("", setup.dataset) else None
    return value


def upgrade_model_name(name: str, models: Sequence[ModelSetup] = ()) -> str:
    """Return the id among `models` of the one that version 1 called `name`, or `name` if it is unknown.

    A name was a title. Models of one kind added their settings, and equal ones a number: "J48 (seed 2) #2".
    """
    unnumbered, _, number = name.partition(" #")
    titles = (title for title in _MODEL_KINDS if f"{unnumbered} (".startswith(f"{title} ("))
    if (title := next(titles, None)) is None:
        return name
    kind, description = _MODEL_KINDS[title], unnumbered.removeprefix(title)
    matching_ids = [
        model_id
        for model_id, model in label_models(models).items()
        if model.kind == kind and _describe_settings(model) == description
    ]
    return dict(zip(("", *map(str, range(2, len(models) + 1))), matching_ids, strict=False)).get(number, kind)


def _describe_settings(model: ModelSetup) -> str:
    def format_value(value: Any) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return value.replace("_", " ") if isinstance(value, str) else f"{value:.10g}"

    phrases = [f"{name.replace('_', ' ')} {format_value(value)}" for name, value in model.settings]
    return f" ({', '.join(phrases)})" if phrases else ""


def _upgrade_row_filter(label: str, models: Sequence[ModelSetup]) -> tuple[str, ...]:
    if label in ("Every mistake", "Largest errors"):
        return ("errors",)
    if ", predicted as " in label:
        return "cell", *label.split(", predicted as ", 1)
    if disagreement := re.fullmatch("Where (.+) disagrees", label):
        return "disagreement", upgrade_model_name(disagreement[1], models)
    return (label,)


def apply_old_defaults(decoded: DecodedSetup, find_source: FindSource) -> None:
    """Make explicit in `decoded` the defaults under which version 1 stored it."""
    stored_keys = sorted(list_datasets(decoded.setup, decoded.setups_by_dataset.values()))
    for key in stored_keys:
        is_current = key == decoded.setup.dataset
        stored = decoded.setup if is_current else decoded.setups_by_dataset.pop(key, Setup(key))
        upgraded = upgrade_setup(stored, find_source)
        upgraded = _restore_cluster_thresholds(stored, upgraded, decoded, find_source)
        if is_current:
            decoded.setup = upgraded
        elif upgraded != Setup(upgraded.dataset):
            decoded.setups_by_dataset[upgraded.dataset] = upgraded
    if compared := decoded.setup.get_setting(page_settings.COMPARE_DATASETS):
        keys = [_pin_table_layout(key, find_source) for key in compared]
        decoded.setup = decoded.setup.with_setting(page_settings.COMPARE_DATASETS, keys)
    if decoded.setup.test_table:
        decoded.setup = replace(
            decoded.setup, test_table=_pin_table_layout(decoded.setup.test_table, find_source)
        )


def upgrade_setup(setup: Setup, find_source: FindSource) -> Setup:
    """Return the Setup of one dataset, from a link, a file or a lesson, with version 1's defaults."""
    setup = _pin_exact_matching(replace(setup, dataset=_pin_table_layout(setup.dataset, find_source)))
    with suppress(InputError):
        return _pin_last_target(setup, find_source(setup.dataset))
    return setup


def _restore_cluster_thresholds(
    stored: Setup, upgraded: Setup, decoded: DecodedSetup, find_source: FindSource
) -> Setup:
    """Return `upgraded` with each DBSCAN radius and cut height in `decoded` that was chosen for its table.

    A name ended in a checksum of the data and the metric, so every metric is tried. The checksum can be of
    `stored` or of `upgraded`, as a link could be written before or after a default changed.
    """
    fields, clustering = decoded.v1_fields or {}, upgraded.clustering
    if not any(isinstance(name, str) and _CLUSTER_THRESHOLD.fullmatch(name) for name in fields):
        return upgraded
    try:
        study = Study(upgraded, find_source(upgraded.dataset))
    except InputError:
        return upgraded
    analysis = ClusterAnalysis(study)
    # The value of `with_target` that the page would store, by whether the target is used.
    with_target_values = {True: True, False: False, analysis.with_target_parameter.default: None}
    with_target_values[analysis.uses_target] = clustering.with_target
    metrics = [
        *(("radius", measure, None) for measure in _CLUSTER_MEASURES),
        *product(["height"], _CLUSTER_MEASURES, ["single", "complete", "average"]),
        ("height", "euclidean", "ward"),
    ]
    for setup, (name, measure, linkage), scaled, uses_target in product(
        (stored, upgraded), metrics, (True, False), (True, False)
    ):
        data = f"{setup.dataset!r}, {study.columns!r}, {_format_steps(setup.steps)}, {scaled}"
        text = f"(({data}), {(measure, linkage)!r})" + "with_target" * uses_target
        field_name = f"view.clusters.{name}.{crc32(text.encode()):x}"
        if (value := fields.get(field_name)) is not None:
            metric = {"measure": measure, "linkage": linkage or "ward", "scaled": scaled}
            metric_pairs = (*metric.items(), ("with_target", with_target_values[uses_target]))
            with decoded.drop_on_error(field_name):
                clustering = clustering.with_threshold(name, value, upgraded.data_key, metric_pairs)
    return replace(upgraded, clustering=clustering)


def _format_steps(steps: Sequence[StepSetup]) -> str:
    """Return the text of `steps` that went into a threshold's checksum."""
    texts = [
        f"StepSetup(kind={step.kind!r}, settings={step.settings!r}, is_on={step.is_on})" for step in steps
    ]
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"


def _pin_table_layout(key: str, find_source: FindSource) -> str:
    """A lecturer's file with lines of mostly one length was a table, unless named or headed as baskets."""
    try:
        source = find_source(key)
    except InputError:
        return key
    file, reading = source.file, source.reading
    if not (
        source.is_in_dataset_directory and source.is_public and file and reading and file.layout == "lines"
    ):
        return key
    if file.name.lower().endswith((".basket", ".baskets")) or reading.options.header_row:
        return key
    lines = file.content[:_BASKET_SAMPLE_BYTES].decode(errors="replace").splitlines()
    line_counts = {delimiter: sum(delimiter in line for line in lines) for delimiter in "\t;|,"}
    separator = max(line_counts, key=line_counts.__getitem__) if any(line_counts.values()) else " "
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    lengths = Counter(filter(None, (sum(bool(cell.strip()) for cell in row) for row in rows)))
    return key + AS_TABLE if max(lengths.values(), default=0) > 0.8 * lengths.total() else key


def _pin_last_target(setup: Setup, source: Source) -> Setup:
    """A lecturer's file had its last column as the target, which clustering excluded."""
    if (
        setup.target is not None
        or not (source.is_in_dataset_directory and source.is_public)
        or source.holds_baskets
    ):
        return setup
    target = find_last_target(source.table, source.left_out)
    if target == source.target and not (source.is_target_guessed and is_quantity(source.table[target])):
        return setup
    # Naming a target would otherwise restrict association rules to those that predict it.
    class_rules_only = bool(setup.association.class_rules_only)
    return replace(setup, target=target).with_association(class_rules_only=class_rules_only)


def _pin_exact_matching(setup: Setup) -> Setup:
    """Append and join matched identical values only, and any unique column could be the default key."""

    def pin_step(step: StepSetup) -> StepSetup:
        if step.kind == "join" and "keys" not in dict(step.settings):
            step = step.with_settings(default_key="unique")
        return step.with_settings(matching="exact") if step.kind in ("append", "join") else step

    return replace(setup, steps=tuple(map(pin_step, setup.steps)))
