"""Quick jobs before the page is drawn, and slow jobs after it, one at a time."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pages.widgets.jobs import JobCancelled, run_job


@dataclass(frozen=True)
class QueuedJob:
    """The arguments of `run_job`, and the key under which the queue stores the result."""

    title: str
    result_key: Hashable
    compute: Callable[[], object]
    estimated_seconds: float
    job_key: Hashable = None  # jobs with one key share a click on Stop or Run; by default `result_key`


class JobQueue:
    """The jobs of one script run. A job that takes over `max_inline_seconds` waits for `run_deferred`.

    `results` lasts across script runs, under `name`. A cache alone could evict one result while the next is
    computed, so that the page would never finish.
    """

    def __init__(self, name: str, max_inline_seconds: float) -> None:
        self.results: dict[Hashable, Any] = st.session_state.setdefault(f"{name} results", {})
        self._max_inline_seconds = max_inline_seconds
        self._submitted_keys: set[Hashable] = set()
        self._deferred: list[QueuedJob] = []

    def submit(self, *jobs: QueuedJob) -> None:
        """Run the quick `jobs` that have no result yet, shortest first, and defer the slow ones."""
        for job in sorted(jobs, key=lambda job: job.estimated_seconds):
            is_new = job.result_key not in self._submitted_keys and job.result_key not in self.results
            self._submitted_keys.add(job.result_key)
            if is_new and job.estimated_seconds > self._max_inline_seconds:
                self._deferred.append(job)
            elif is_new:
                with suppress(JobCancelled):
                    self._run(job)

    def run_deferred(self) -> None:
        """Drop the results that this run did not ask for. Then run the shortest slow job, and rerun."""
        for key in self.results.keys() - self._submitted_keys:
            del self.results[key]
        for job in sorted(self._deferred, key=lambda job: job.estimated_seconds):
            with suppress(JobCancelled):
                self._run(job)
                st.rerun()

    def _run(self, job: QueuedJob) -> None:
        job_key = job.job_key or job.result_key
        self.results[job.result_key] = run_job(job.title, job_key, job.compute, job.estimated_seconds)
