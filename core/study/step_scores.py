"""A model's cross-validated score after each preparation step."""

from dataclasses import dataclass, replace

from core.errors import InputError
from core.evaluation.metrics import AnyScores
from core.evaluation.results import AnyEvaluation
from core.evaluation.split_evaluator import SplitEvaluator
from core.evaluation.splits import create_k_fold_splits
from core.models.catalogue import BASELINE, REGRESSION_BASELINE
from core.prepare.catalogue import STEPS
from core.prepare.comparability import Mismatch, find_mismatches
from core.progress import progress_section
from core.setup import ModelSetup
from core.study.cache import cached
from core.study.evaluator import check_model_supports_target, cross_validate_model
from core.study.preconditions import check_folds
from core.study.study import Study


@dataclass(frozen=True)
class StepScore:
    """The results with the steps up to and including one of them. Both are None if the model fails there."""

    title: str
    scores: AnyEvaluation | None
    baseline: AnyEvaluation | None
    mismatches: tuple[Mismatch, ...] = ()  # why `scores` is not comparable with that of the previous step


def truncate_steps(study: Study, step_count: int) -> Study:
    """Return `study` with only its first `step_count` steps."""
    return study.with_setup(replace(study.setup, steps=study.setup.steps[:step_count]))


def compute_step_scores(study: Study, model: ModelSetup) -> list[StepScore]:
    """Cross-validate `model` and the baseline without steps, and after each enabled step of `study`."""
    titles = {0: "No steps"} | {
        number: f"{number}. {STEPS[step.kind].title}"
        for number, step in enumerate(study.setup.steps, 1)
        if step.is_on
    }
    baseline_model = ModelSetup(REGRESSION_BASELINE if study.is_numeric else BASELINE)
    step_scores, previous = [], truncate_steps(study, 0)
    for index, (step_count, title) in enumerate(titles.items()):
        current = truncate_steps(study, step_count)
        differences = find_mismatches(previous.preparation.y, current.preparation.y)
        try:
            with progress_section(index, len(titles)):
                result = cross_validate_model(current, model)
            baseline = cross_validate_model(current, baseline_model).on_splits(result.splits.is_grouped)
        except InputError:
            step_scores.append(StepScore(title, None, None, differences))
        else:
            step_scores.append(StepScore(title, result, baseline, differences))
        previous = current
    return step_scores


@cached
def compute_leaky_score(study: Study, model: ModelSetup, folds: int, seed: int) -> AnyScores:
    """Cross-validate `model` with `folds` and `seed` after every step of `study` was fitted on all rows.

    This leaks. It is for demonstrating that mistake, and no other result may derive from it.
    """
    check_model_supports_target(study, model)
    dataset = study.encoded_dataset
    check_folds(study.setup, folds, len(dataset.target.get_labelled_rows()))
    splits = create_k_fold_splits(dataset.target, folds, seed)
    return SplitEvaluator(dataset, dataset, splits).evaluate(model.build())
