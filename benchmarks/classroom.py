"""A class on one server: python -m benchmarks.classroom [VISITORS SECONDS_BETWEEN_CHANGES [SCENARIO]]

SCENARIO is drags, hogs or svm. Each visitor speaks Streamlit's own protocol over loopback, so the times are
the server's, without painting.
"""

import asyncio
import random
import sys
from contextlib import suppress
from time import perf_counter

import numpy as np

from benchmarks.serving import Server, serving
from benchmarks.simulated_visitor import Statistics, Visitor, connect_to
from core.models.catalogue import MODELS

DURATION_SECONDS = 40
DATASETS = ("titanic", "titanic-study", "iris", "diabetes", "credit-g", "vote", "breast-cancer", "weather")
CONTROLS = {  # what a visitor changes on each page
    "trees": ("Confidence factor (-C)", "Minimum instances per leaf (-M)"),
    "naive-bayes": ("Pick a row",),
    "regression": ("Pick a row",),
    "neighbours": ("Pick a row", "Neighbours (k)"),
    "what-if": ("Pick a row",),
    "compare": ("Confidence factor (-C)", "Minimum instances per leaf (-M)", "Blend (%)", "Smoothing"),
    "rules": ("Minimum confidence", "Minimum lift"),
    "clusters": ("Number of clusters (k)",),
}
DRAGGING_VISITOR_COUNT = 5
DRAGGED_PAGES = ("trees", "neighbours", "rules", "clusters")  # on each, the last of its CONTROLS
PAINT_SECONDS = 0.04  # before a browser sends a drag's next value
HOGS = (("compare", "flights", "Blend (%)"), ("rules", "soybean", "Minimum support"))
SLOW_SVM = "data=flights&step1=sample&step1.percent=12&compare=SVM&SVM.degree=5"
SVM_COST_CHANGES = 3
SVM_START_SECONDS = 10  # to load and sample the table, and draw the controls
SECONDS_PER_COST = 4
SCENARIO_TITLES = {
    "": "",
    "drags": f", {DRAGGING_VISITOR_COUNT} of them dragging",
    "hogs": ", beside two long jobs",
    "svm": ", beside abandoned SVM fits",
}
CLASSES = ((30, 2.0, ""), (30, 2.0, "drags"), (30, 2.0, "hogs"), (30, 2.0, "svm"), (100, 10.0, ""))


async def simulate_student(
    server: Server, seed: int, interval: float, duration: float, statistics: Statistics
) -> None:
    """Open a page, and change one of its controls about every `interval` seconds, for `duration` seconds."""
    rng, end = random.Random(seed), perf_counter() + duration
    page = list(CONTROLS)[seed % len(CONTROLS)]
    await asyncio.sleep(rng.uniform(0, interval))
    async with connect_to(server) as socket:
        visitor = Visitor(socket, page, f"data={rng.choice(DATASETS)}", statistics)
        seconds = await visitor.rerun()
        while perf_counter() < end:
            await asyncio.sleep(max(interval * rng.uniform(0.5, 1.5) - seconds, 0))
            seconds = await visitor.change_widget(rng.choice(CONTROLS[page]), rng)
            statistics.seconds_by_page.setdefault(page, []).append(seconds)


async def simulate_drag(server: Server, seed: int, statistics: Statistics) -> None:
    """Drag a slider to and fro without releasing it."""
    page = DRAGGED_PAGES[seed % len(DRAGGED_PAGES)]
    async with connect_to(server) as socket:
        visitor = Visitor(socket, page, f"data={random.Random(seed).choice(DATASETS)}", statistics)
        await visitor.rerun()
        while True:
            await asyncio.sleep(PAINT_SECONDS + visitor.pause_seconds)
            seconds = await visitor.drag_slider(CONTROLS[page][-1])
            statistics.seconds_by_page.setdefault(f"{page}, dragged", []).append(seconds)


async def request_long_jobs(server: Server, page: str, dataset: str, label: str) -> None:
    """Change the control `label` for one long job after another."""
    rng = random.Random(0)
    async with connect_to(server) as socket:
        visitor = Visitor(socket, page, f"data={dataset}", Statistics())
        await visitor.rerun()
        while True:
            await visitor.change_widget(label, rng, prefers_low_values=page == "rules")
            await asyncio.sleep(1)


async def abandon_svm_fits(server: Server) -> None:
    """Start a fit that takes minutes, change its cost three times without waiting, leave, and return."""
    rng = random.Random(0)
    label = next(
        parameter.label for parameter in MODELS["SVM"].estimator.parameters if parameter.name == "cost"
    )
    while True:
        async with connect_to(server) as socket:
            visitor = Visitor(socket, "compare", SLOW_SVM, Statistics())
            for change_index in range(SVM_COST_CHANGES + 1):
                request = visitor.change_widget(label, rng, True) if change_index else visitor.rerun()
                with suppress(TimeoutError):
                    await asyncio.wait_for(request, SECONDS_PER_COST if change_index else SVM_START_SECONDS)
                    raise RuntimeError("The SVM did not start: its page finished.")
            if visitor.statistics.error_count:
                raise RuntimeError(f"The page failed, or has no control labelled {label!r}.")
        await asyncio.sleep(SECONDS_PER_COST)


async def watch_memory(server: Server, statistics: Statistics) -> None:
    while True:
        statistics.peak_bytes = max(statistics.peak_bytes, server.get_memory())
        await asyncio.sleep(1)


async def simulate_class(server: Server, visitor_count: int, interval: float, scenario: str) -> Statistics:
    for seed in range(len(CONTROLS)):  # each page once, so that its kernels are loaded
        await simulate_student(server, seed, 0, 0, Statistics())
    statistics = Statistics()
    background = [watch_memory(server, statistics)]
    if scenario == "drags":
        visitor_count -= DRAGGING_VISITOR_COUNT
        background += [simulate_drag(server, seed, statistics) for seed in range(DRAGGING_VISITOR_COUNT)]
    background += [request_long_jobs(server, *hog) for hog in HOGS if scenario == "hogs"]
    background += [abandon_svm_fits(server)] if scenario == "svm" else []
    tasks = [asyncio.create_task(coroutine) for coroutine in background]
    await asyncio.gather(
        *(
            simulate_student(server, seed, interval, DURATION_SECONDS, statistics)
            for seed in range(visitor_count)
        )
    )
    for task in tasks:
        if task.done():
            task.result()
        task.cancel()
    return statistics


def main() -> None:
    classes = [(int(sys.argv[1]), float(sys.argv[2]), "".join(sys.argv[3:]))] if sys.argv[1:] else CLASSES
    print("| Class | Answers | Median | 95% within | Slowest page's median | Errors | Peak memory |")
    print("|---" * 7 + "|")
    for visitor_count, interval, scenario in classes:
        with serving() as server:
            statistics = asyncio.run(simulate_class(server, visitor_count, interval, scenario))
        medians = {page: float(np.median(times)) for page, times in statistics.seconds_by_page.items()}
        times = np.concatenate(list(statistics.seconds_by_page.values()))
        slowest_page = max(medians, key=medians.__getitem__)
        cells = (
            f"{visitor_count}, a change every {interval:g} s{SCENARIO_TITLES[scenario]}",
            len(times),
            *(f"{seconds:.2f} s" for seconds in np.percentile(times, [50, 95])),
            f"{slowest_page}, {medians[slowest_page]:.2f} s",
            statistics.error_count,
            f"{statistics.peak_bytes >> 20} MB",
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
