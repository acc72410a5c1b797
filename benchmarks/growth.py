"""Time and memory of every reader, step, model, miner and clusterer, and how they grow at ten times the rows.

python -m benchmarks.growth [SHAPE ...]. Each job runs once, in a process of its own (Linux only).
"""

import ctypes
import io
import multiprocessing
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from multiprocessing.connection import Connection
from time import perf_counter

import pandas as pd
import psutil
from threadpoolctl import threadpool_limits

import core
from benchmarks.tables import SHAPES, WRITERS
from core.clustering.catalogue import METHODS, cluster
from core.formatting import format_duration
from core.models.catalogue import MODELS
from core.prepare.catalogue import STEPS
from core.prepare.preparation import Preparation

SIZES = 2_000, 20_000, 200_000
EXTRA_SIZES = {"mixed": 2_000_000}  # by shape: a further size, at the row limit
TIMEOUT_SECONDS = 20.0
MAX_SECONDS_TO_SCALE_UP = 1.0  # a slower job is not run at the next size

Job = Callable[[], object]


@dataclass(frozen=True)
class Cost:
    time: float
    megabytes: int = 0
    failure: str = ""  # why the job did not finish, or empty

    def __str__(self) -> str:
        return self.failure or f"{format_duration(self.time)}, {self.megabytes:,} MB"


def generate_jobs(
    table: pd.DataFrame, is_selected: Callable[[str], bool] = bool
) -> Iterator[tuple[str, Job]]:
    """Yield named jobs. Steps and models are fitted on 90% of `table`; the rest is the second input."""
    X, y, split_index = table.iloc[:, :-1], table.iloc[:, -1], len(table) * 9 // 10

    def run_fold(kind: str) -> object:
        return MODELS[kind].estimator().fit(X[:split_index], y[:split_index]).predict(X[split_index:])

    for name, (_, write) in WRITERS.items():
        if is_selected(f"Read {name}") and (name != "Excel" or table.size < 500_000):  # writing is slow
            yield f"Read {name}", partial(core.read_table, io.BytesIO(write(table)))
    for kind in STEPS.values():
        yield (
            kind.title,
            partial(
                Preparation, [kind.step()], table[:split_index], str(y.name), {"other": table[split_index:]}
            ),
        )
    for key, model in MODELS.items():
        yield model.title, partial(run_fold, key)
    yield "Apriori", partial(core.association_rules, table)
    for key, method in METHODS.items():
        yield method.title, partial(cluster, X, key)


def _run_timed(job: Job, pipe: Connection) -> None:
    start = perf_counter()
    try:
        job()
        pipe.send((perf_counter() - start, ""))
    except core.InputError:
        pipe.send((perf_counter() - start, f"rejected in {format_duration(perf_counter() - start)}"))


def measure_cost(job: Job) -> Cost:
    """Run `job` in a forked process, and return its time and its peak increase in memory."""
    ctypes.CDLL(None).malloc_trim(0)  # or the job would reuse this process's free memory, unseen
    results, pipe = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=_run_timed, args=(job, pipe))
    process.start()
    monitored_process, start = psutil.Process(process.pid), perf_counter()

    def get_private_bytes() -> int:
        """Return resident bytes less shared pages, which a new process maps in lazily."""
        byte_count = 0
        with suppress(psutil.NoSuchProcess):
            for member in monitored_process, *monitored_process.children():
                memory_info = member.memory_info()
                byte_count += memory_info.rss - memory_info.shared
        return byte_count

    initial_bytes = peak_bytes = get_private_bytes()
    while not results.poll(0.005) and process.is_alive() and perf_counter() < start + TIMEOUT_SECONDS:
        peak_bytes = max(peak_bytes, get_private_bytes())
    has_result, is_alive = results.poll(), process.is_alive()
    process.kill()
    process.join()
    if not has_result:
        return Cost(inf, failure=f"over {TIMEOUT_SECONDS:g} s" if is_alive else "FAILED")
    time, failure = results.recv()
    return Cost(time, (peak_bytes - initial_bytes) >> 20, failure)


def measure_costs(shape: str, sizes: list[int]) -> dict[str, list[Cost]]:
    costs: dict[str, list[Cost]] = {}

    def is_selected(name: str) -> bool:
        return name not in costs or costs[name][-1].time < MAX_SECONDS_TO_SCALE_UP

    for n_rows in sizes:
        for name, job in generate_jobs(SHAPES[shape](n_rows), is_selected):
            if is_selected(name):
                costs.setdefault(name, []).append(measure_cost(job))
    return costs


def main() -> None:
    warnings.simplefilter("ignore")
    threadpool_limits(1)  # a forked process cannot use its parent's threads
    for small_table in SHAPES["mixed"](300), SHAPES["30% missing"](300):
        for _, job in generate_jobs(small_table, lambda _: False):
            with suppress(core.InputError):
                job()  # loads the kernels
    for shape in sys.argv[1:] or SHAPES:
        sizes = [*SIZES, *([EXTRA_SIZES[shape]] if shape in EXTRA_SIZES else [])]
        scale = 10_000 // len(SHAPES[shape](10_000))
        print(f"\n| {shape} |", *(f"{size // scale:,} rows |" for size in sizes))
        print("|---" * (len(sizes) + 1) + "|")
        for name, costs in measure_costs(shape, sizes).items():
            print(
                f"| {name} |", *(f"{cost} |" for cost in costs), *"|" * (len(sizes) - len(costs)), flush=True
            )


if __name__ == "__main__":
    main()
