"""Scheduling: fast models run before the page is drawn, and slow ones after it, one at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from streamlit.delta_generator import DeltaGenerator

from core.study.comparison import Comparison, call_or_fail, index_by_label
from core.study.evaluator import (
    create_split_evaluator,
    estimate_evaluation_seconds,
    evaluate_model,
    get_evaluation_key,
)
from core.study.study import Study
from pages.widgets.job_queue import JobQueue, QueuedJob

MAX_INLINE_SECONDS = 0.5  # a model with a longer estimate runs after the page is drawn


def get_comparison(study: Study) -> Comparison:
    """Return the finished results for `study`. Only the baseline is evaluated here."""
    models, results = (
        index_by_label(list(study.setup.get_compared_models(study.is_numeric).values())),
        _create_queue().results,
    )
    keys = {name: get_evaluation_key(study, model) for name, model in models.items()}
    return Comparison(study, models, {name: results[key] for name, key in keys.items() if key in results})


@contextmanager
def run_models(study: Study, container: DeltaGenerator) -> Iterator[None]:
    """Run the fast models of `study` before the block and the slow ones after it.

    Progress is shown in `container`. The page reruns as each slow model finishes.
    """
    create_split_evaluator(study)  # an error in the data or the validation is not a model's failure
    queue, jobs = _create_queue(), []
    for name, model in get_comparison(study).models.items():
        key = get_evaluation_key(study, model)
        seconds = 0 if key in queue.results else estimate_evaluation_seconds(study, model)
        jobs.append(QueuedJob(name, key, partial(call_or_fail, evaluate_model, study, model), seconds))
    with container:
        queue.submit(*jobs)
    yield
    with container:
        queue.run_deferred()


def _create_queue() -> JobQueue:
    return JobQueue("compare", max_inline_seconds=MAX_INLINE_SECONDS)
