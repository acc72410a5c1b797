"""The conclusion of a comparison and its evidence, as sentences."""

from math import isclose

from core.evaluation.significance import SIGNIFICANCE_LEVEL, Difference
from core.figures.inflation import describe_weka_score
from core.formatting import format_list, format_number, format_percent
from core.study.comparison import Comparison, Entry
from core.study.multi_dataset import MultiDatasetComparison
from core.study.study import Study

TEST_NAMES = {
    "corrected_t": "Corrected resampled t-test",
    "paired_t": "Paired t-test",
    "mcnemar": "McNemar's exact test",
}
_ACCURACY_NAMES = {"split": "test accuracy", "test_table": "test accuracy", "training": "training accuracy"}


def describe_conclusion(comparison: Comparison) -> str:
    """Return one sentence on which model in `comparison` is best, and whether significantly so."""
    if not comparison.entries:
        only_baseline = not (comparison.pending_names or comparison.failures)
        prefix = "" if only_baseline else f"No model has a result{' yet' * bool(comparison.pending_names)}. "
        return f"{prefix}{_describe_baseline(comparison)}."
    sentence = _describe_leader(comparison)
    return f"So far, {sentence}" if comparison.pending_names else sentence[0].upper() + sentence[1:]


def describe_evidence(comparison: Comparison) -> str:
    """Return the scores and significance tests that support the conclusion of `comparison`."""
    if not comparison.entries:
        return ""
    best = next(entry for entry in comparison.ranked if entry is not comparison.baseline)
    scores = f"{best.name} {_describe_score(comparison, best)}"
    if comparison.is_grouped and (inflated := max(comparison.entries, key=_get_inflation)) is not best:
        scores += f"; {inflated.name} {_describe_score(comparison, inflated)}"
    if comparison.ranked[0] is comparison.baseline:
        return f"{scores}."
    scores += f"; {_describe_baseline(comparison)}."
    if not comparison.differences:
        return scores
    # The conclusion uses the best model's test against the second, and any model's against the baseline.
    pairs = [(best.name, comparison.baseline.name)]
    if winners := _get_baseline_winners(comparison):
        pairs = [(best.name, comparison.ranked[1].name), *pairs, (winners[0], comparison.baseline.name)]
    sentences, previous_test = [scores], ""
    for pair in dict.fromkeys(pairs):
        test = get_test_name(comparison, comparison.differences[pair])
        sentences.append(_describe_test(comparison, pair, "" if test == previous_test else f"{test}, "))
        previous_test = test
    return " ".join(sentences)


def _get_inflation(entry: Entry) -> float:
    return entry.loss - float(entry.result.on_splits(is_grouped=False).losses.mean())


def _describe_test(comparison: Comparison, pair: tuple[str, str], prefix: str) -> str:
    test = comparison.differences[pair]
    opponent_name = "the baseline" if pair[1] == comparison.baseline.name else pair[1]
    sentence = f"{prefix}{pair[0]} against {opponent_name}: p {format_p_value(test.adjusted_p, '= ')}"
    if test.family_size == 1:
        return f"{sentence}."
    return f"{sentence}, adjusted for {test.family_size} tests (unadjusted {format_p_value(test.p)})."


def get_test_name(comparison: Comparison, difference: Difference) -> str:
    """Return the display name of the test behind `difference`, for the target type of `comparison`."""
    return (
        "Exact sign test"
        if difference.test == "mcnemar" and comparison.study.is_numeric
        else TEST_NAMES[difference.test]
    )


def describe_validation(study: Study, is_grouped: bool = False) -> str:
    """Name the validation of `study`. `is_grouped` says that duplicate instances are kept together."""
    setup = study.setup
    folds = f"{setup.folds:,}-fold cross-validation"
    return {
        "folds": f"{folds} with seed {setup.seed}",
        "repeated": f"{setup.repeats} repeats of {folds} from seed {setup.seed}",
        "leave_one_out": "leave-one-out cross-validation",
        "split": f"the test set of a {setup.train_percent:g}% split with seed {setup.seed}",
        "test_table": f"the test set {study.test.title}" if study.test else "a supplied test set",
        "training": "the training set, which is optimistic",
    }[setup.validation] + ", with duplicate instances kept together" * is_grouped


def describe_ranking(comparison: MultiDatasetComparison) -> str:
    """Return the conclusion of Friedman's and Nemenyi's tests over the datasets of `comparison`."""
    ranking, names = comparison.ranking, list(comparison.models)
    if ranking is None:
        return "A ranking needs two or more models, and two or more datasets on which they all run."
    best = ranking.mean_ranks.min()
    leaders = [name for name, rank in zip(names, ranking.mean_ranks, strict=True) if rank == best]
    clause = f"{format_list(leaders)} rank{'s' * (len(leaders) == 1)} best over {len(ranking.ranks)} datasets"
    test = f"Friedman's test, p {format_p_value(ranking.p, '= ')}"
    if ranking.p >= SIGNIFICANCE_LEVEL:
        return f"{clause}, but the ranks do not differ significantly ({test})."
    worse_names = [
        name
        for index, name in enumerate(names)
        if ranking.mean_ranks[index] - best > ranking.critical_difference
    ]
    if not worse_names:
        return f"{clause}. The ranks differ ({test}), but no one pair does so significantly."
    return f"{clause}, significantly ahead of {format_list(worse_names)} ({test})."


def format_p_value(p: float, equals: str = "") -> str:
    """Format `p` without rounding it across the significance level. `equals` precedes an exact value."""
    if p < 0.001:
        return "< 0.001"
    return equals + ("0.049" if 0.049 < p < SIGNIFICANCE_LEVEL else f"{p:.3f}" if p < 0.1 else f"{p:.2f}")


def format_difference(comparison: Comparison, difference: float) -> str:
    """Format `difference` in percentage points, or in target units if `comparison` is a regression."""
    if comparison.study.is_numeric:
        return format_number(difference, 3)
    return (
        f"{100 * difference:z.1f}"
        if abs(difference) >= 0.001 or not difference
        else format_number(100 * difference, 1)
    )


def _describe_leader(comparison: Comparison) -> str:
    (first, second, *_), baseline = comparison.ranked, comparison.baseline
    if first is baseline:
        return f"no model beats the baseline: {_describe_baseline(comparison)}."
    tied_names = [entry.name for entry in comparison.ranked if isclose(entry.loss, first.loss, rel_tol=1e-11)]
    unit = "in mean absolute error" if comparison.study.is_numeric else "points"
    opponent_name = "the baseline" if second is baseline else second.name
    clause = (
        f"{first.name} leads {opponent_name} "
        f"by {format_difference(comparison, second.loss - first.loss)} {unit}"
    )
    if len(tied_names) > 1:
        clause = f"{format_list(tied_names)} tie for the lead"
    if not comparison.differences:
        return f"{clause} on the training set, which is optimistic."
    if not _get_baseline_winners(comparison):
        return f"{clause}, but no model beats the baseline significantly."
    if len(tied_names) > 1:
        return f"{clause}."
    is_significant = comparison.differences[first.name, second.name].is_significant
    return f"{clause}; the difference is {'' if is_significant else 'not '}significant."


def _get_baseline_winners(comparison: Comparison) -> list[str]:
    """The names of the models that are significantly better than the baseline, best first."""
    return [
        better
        for (better, worse), test in comparison.differences.items()
        if worse == comparison.baseline.name and test.is_significant
    ]


def _describe_baseline(comparison: Comparison) -> str:
    prediction = "mean" if comparison.study.is_numeric else "majority class"
    return f"ZeroR ({prediction}) {_describe_score(comparison, comparison.baseline)}"


def _describe_score(comparison: Comparison, entry: Entry) -> str:
    weka = ""
    if entry is not comparison.baseline and entry.result.weka_result:
        weka = f" ({describe_weka_score(entry.result)})"
    if comparison.study.is_numeric:
        return f"has a mean absolute error of {format_number(entry.loss)}{weka}"
    measure = _ACCURACY_NAMES.get(comparison.study.setup.validation, "cross-validated accuracy")
    if entry is comparison.baseline:
        measure = "accuracy"
    return f"has {format_percent(entry.result.primary_metric)} {measure}{weka}"
