"""Quick results are computed in every run. A slow one waits for the end of the drag and of the run."""

from collections.abc import Callable
from dataclasses import replace
from time import thread_time

import streamlit as st

from core.playground.painting import Plane
from core.setup import ModelSetup
from core.study.cache import get_cache_key, is_cached
from core.study.comparison import Failure
from core.study.evaluator import get_fold_validation
from core.study.playground import PanelResult, analyse_model, estimate_fold_seconds, validate_model
from core.study.study import Study
from pages.widgets import live_control
from pages.widgets.job_queue import JobQueue, QueuedJob

# Up to these times, the boundaries or the cross-validation of a model are computed at once.
MAX_DRAG_SECONDS = 0.04
MAX_INLINE_SECONDS = 0.2


class PanelScheduler:
    """Analyses models on `study`, whose points lie on `plane`."""

    def __init__(self, study: Study, plane: Plane) -> None:
        self._study, self._plane = study, plane
        self._max_seconds = MAX_DRAG_SECONDS if live_control.is_dragging() else MAX_INLINE_SECONDS
        self._queue = JobQueue("playground", self._max_seconds)
        # By job title, the CPU time of the last call. Unlike wall time, it does not depend on other visitors.
        self._measured_seconds: dict[str, float] = st.session_state.setdefault("playground seconds", {})

    def request_result(self, model: ModelSetup) -> PanelResult | Failure | None:
        """Return the result of `model`, or None if it is deferred. Its cross-validation is a separate job."""
        study, fold_seconds = self._study, estimate_fold_seconds(self._study, model)
        result = self._request(model.title, fold_seconds, analyse_model, study, model, self._plane)
        validation = get_fold_validation(study.setup)
        if not isinstance(result, PanelResult) or len(study.table) < validation.folds:
            return result
        title, seconds = f"Cross-validation of {model.title}", validation.folds * fold_seconds
        accuracy = self._request(title, seconds, validate_model, study, model, validation)
        if isinstance(accuracy, Failure):
            return accuracy
        return replace(result, validated_accuracy=accuracy, is_validation_pending=accuracy is None)

    def finish(self) -> None:
        """Run a deferred job, unless a drag is under way. Call it last."""
        if not live_control.is_dragging():
            self._queue.run_deferred()

    def _request[*Arguments, Result](
        self, title: str, seconds: float, function: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result | None:
        """Call the cached `function`, or queue it if the estimate `seconds` or its last call is too slow."""

        def compute() -> Result:
            start = thread_time()
            result = function(*arguments)
            is_first = title not in self._measured_seconds  # that call also loads the model's kernels
            self._measured_seconds[title] = 0 if is_first else thread_time() - start
            return result

        if is_cached(function, *arguments):
            return function(*arguments)
        seconds = max(seconds, self._measured_seconds.get(title, 0))
        if seconds <= self._max_seconds:
            return compute()
        key = get_cache_key(function, *arguments)
        self._queue.submit(QueuedJob(title, key, compute, seconds))
        return self._queue.results.get(key)
