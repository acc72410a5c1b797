"""Runs one query on every selected model. Slow models are deferred, and failures are isolated."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.figures.compare.colours import assign_model_colours
from core.setup import ModelSetup
from core.study.cache import get_cache_key
from core.study.comparison import Failure, index_by_label
from core.study.evaluator import fit_model
from core.study.questions import answer_question, estimate_prediction_cost, estimate_question_seconds
from core.study.study import Study
from core.what_if.cost_estimates import PredictionCost
from pages.widgets import session
from pages.widgets.job_queue import JobQueue, QueuedJob
from pages.widgets.text import escape_markdown

MAX_INLINE_SECONDS = 1.5  # a slower model answers after the page is drawn


class ModelScheduler:
    """The compared models of `study`, with a queue for their jobs."""

    def __init__(self, study: Study) -> None:
        self.study = study
        selected = study.setup.with_default_comparison(study.is_numeric).get_compared_models(study.is_numeric)
        self.models = index_by_label(list(selected.values()))
        self.colours = assign_model_colours(self.models)
        self._failures: dict[str, Failure] = {}
        self._queue = JobQueue("what-if", MAX_INLINE_SECONDS)

    def run_query[*Arguments, Answer](
        self,
        query: Callable[[Study, ModelSetup, *Arguments], Answer],
        *arguments: *Arguments,
        count_instances: Callable[[PredictionCost], int] = lambda cost: 1,
    ) -> dict[str, Answer]:
        """Return `query(study, model, *arguments)` for each model that is ready, by name.

        `count_instances` gives the number of instances that `query` predicts with a model of this cost.
        """
        study, results = self.study, {}
        for name, model in self.models.items():
            cost = estimate_prediction_cost(study, model)
            instance_count = count_instances(cost) if cost.instance_seconds else 0
            compute = partial(answer_question, session.get_session().cache, study, model, query, *arguments)
            key = get_cache_key(compute.func, *compute.args)
            seconds = (
                0
                if key in session.get_session().cache
                else estimate_question_seconds(study, model, instance_count)
            )
            job_key = name, get_cache_key(fit_model, study, model), instance_count
            self._queue.submit(QueuedJob(name, key, compute, seconds, job_key))
            if isinstance(result := self._queue.results.get(key), Failure):
                self._failures[name] = result
            elif result is not None:
                results[name] = result
        return results

    def finish(self) -> None:
        """Report the failures, and then run the deferred jobs. Call it last."""
        for name, failure in self._failures.items():
            st.warning(escape_markdown(f"{name} cannot predict. {failure.reason}"), icon=":material/info:")
        self._queue.run_deferred()
