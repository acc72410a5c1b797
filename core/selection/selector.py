"""Running an evaluator, and the Ranker or a search, on training data."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from core.data.encoding import FloatArray
from core.errors import InputError
from core.models.nested import NestedModel
from core.parameters import Settings, resolve_settings
from core.prepare.feature_scores import compute_chi_square, compute_tree_importances
from core.progress import report_progress
from core.selection import contingency
from core.selection.cfs import CfsEvaluator, MeritExplanation
from core.selection.correlation import compute_target_correlations
from core.selection.parameters import METHODS, NUMERIC_TARGET_METHODS, PARAMETERS, SUBSET_METHODS
from core.selection.relief import compute_relief_weights, get_default_sample_size
from core.selection.search import SearchResult, Subset, SubsetEvaluator, search_best_first, search_greedily
from core.selection.training_data import TrainingData, project_table
from core.selection.wrapper import WrapperEvaluator, sum_losses

_CONTINGENCY_MEASURES = {
    "gain": contingency.compute_information_gain,
    "gain_ratio": contingency.compute_gain_ratio,
    "chi_square": compute_chi_square,
    "uncertainty": contingency.compute_symmetrical_uncertainty,
}


@dataclass(frozen=True)
class Selection:
    """The result of attribute selection. Attributes are indices into `names`."""

    names: tuple[str, ...]
    settings: SimpleNamespace  # a value for each of PARAMETERS
    is_numeric: bool  # whether the target is
    indices: tuple[int, ...]  # the selected attributes: best first from a ranking, or else ascending
    scores: FloatArray | None = None  # of every attribute, from a ranking
    ranking: tuple[int, ...] = ()  # every attribute, best first
    search: SearchResult | None = None
    locally_predictive: Subset = ()  # what CFS added after the search
    explanation: MeritExplanation | None = None  # of the subset that the search found for CFS

    @property
    def selected(self) -> list[str]:
        """The names of the selected attributes."""
        return [self.names[index] for index in self.indices]

    def find_best_attribute(self) -> Subset:
        """Return the top of the ranking, or the best single attribute that the search tried, if any."""
        if self.search is None:
            return self.ranking[:1]
        for step in self.search.steps:
            if not step.subset and len(step.merits):
                return (int(step.attributes[step.merits.argmax()]),)
            if len(step.subset) == 1:
                return step.subset
        return ()


def run_selection(data: TrainingData, values: Settings) -> Selection:
    """Select attributes of `data`. `values` holds any of PARAMETERS by name."""
    settings = SimpleNamespace(**resolve_settings(PARAMETERS, values))
    if data.is_numeric and settings.method not in NUMERIC_TARGET_METHODS:
        raise InputError(
            f"{METHODS[settings.method]} needs a nominal class, and the target is numeric. "
            "Discretise it first at custom cut points, or use correlation, ReliefF, CFS or the wrapper."
        )
    names = tuple(column.name for column in data.table.columns)
    if settings.method in SUBSET_METHODS:
        return _search_subset(data, settings, names)
    scores = _score_attributes(data, settings) if names else np.empty(0)
    positions = np.arange(len(names))
    ranking = tuple(np.lexsort((-positions if settings.sorts else positions, -scores.round(12))).tolist())
    counts = {
        "count": settings.count or (len(names) + 1) // 2,
        "threshold": int((scores > (settings.threshold or 0)).sum()),
        "all": len(names),
    }
    return Selection(names, settings, data.is_numeric, ranking[: counts[settings.limit]], scores, ranking)


def _search_subset(data: TrainingData, settings: SimpleNamespace, names: tuple[str, ...]) -> Selection:
    evaluator: SubsetEvaluator
    if settings.method == "cfs":
        evaluator = CfsEvaluator(data, settings.separate_missing)
    else:
        model = settings.regressor if data.is_numeric else settings.classifier
        baseline = NestedModel("MeanBaseline" if data.is_numeric else "ZeroR")
        evaluator = WrapperEvaluator(
            data, model.build(), baseline.build(), settings.folds, settings.seed, settings.tolerance
        )
    if settings.search == "greedy":
        search = search_greedily(evaluator, len(names), settings.direction)
    else:
        search = search_best_first(evaluator, len(names), settings.direction, settings.max_stale)
    if not isinstance(evaluator, CfsEvaluator):
        return Selection(names, settings, data.is_numeric, search.subset, search=search)
    added = evaluator.find_locally_predictive(search.subset) if settings.locally_predictive else ()
    return Selection(
        names,
        settings,
        data.is_numeric,
        tuple(sorted(search.subset + added)),
        search=search,
        locally_predictive=added,
        explanation=evaluator.explain_merit(search.subset),
    )


def _score_attributes(data: TrainingData, settings: SimpleNamespace) -> FloatArray:
    if settings.method == "relief":
        sample_size = settings.sample_size or get_default_sample_size(len(data.rows), data.attribute_count)
        settings.sample_size = sample_size if sample_size < len(data.rows) else None
        sigma = settings.sigma if settings.weights_by_rank else None
        return compute_relief_weights(data, settings.neighbours, sample_size, settings.seed, sigma)
    if settings.method == "tree":
        return compute_tree_importances(_decode_rows(data), data.labels).to_numpy()
    if settings.method == "one_r":
        return 100 * _compute_one_r_accuracies(data, settings)
    data.check_contingency_size(has_attribute_pairs=False)
    if settings.method == "correlation":
        return compute_target_correlations(data)
    tables = (
        contingency.count_pairs(
            codes, size, data.labels, data.class_count, data.weights, settings.separate_missing
        )
        for codes, size in zip(data.discrete_codes, data.discrete_sizes.tolist(), strict=True)
    )
    return np.fromiter(map(_CONTINGENCY_MEASURES[settings.method], tables), float)


def _compute_one_r_accuracies(data: TrainingData, settings: SimpleNamespace) -> FloatArray:
    model = NestedModel("OneR", (("min_bucket", settings.min_bucket),)).build()
    evaluator = WrapperEvaluator(data, model, None, settings.one_r_folds, settings.seed, tolerance=-1)
    accuracies = np.empty(data.attribute_count)
    for index in range(data.attribute_count):
        report_progress(index / data.attribute_count)
        if settings.one_r_folds > 1:
            accuracies[index] = evaluator.compute_merit((index,))
        else:
            table = project_table(data.table, [index])
            proba = model.fit_rows(table, data.target, data.rows).proba_of_rows(table, data.rows)
            accuracies[index] = 1 - sum_losses(proba, table, data.target, data.rows) / data.weights.sum()
    return accuracies


def _decode_rows(data: TrainingData) -> pd.DataFrame:
    return pd.DataFrame(
        {
            column.name: data.table.numbers(index, data.rows)
            if column.categories is None
            else pd.Categorical.from_codes(data.table.cells.codes[index, data.rows], column.categories)
            for index, column in enumerate(data.table.columns)
        }
    )
