"""Every reader, step, model and clusterer, through the library, the command line and its page.

python -m benchmarks.interfaces [DATASET]. In Chromium each case runs twice: the first run, on a small
dataset, is a warm-up.
"""

import io
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil
from playwright.sync_api import Page

import core
from benchmarks.browsing import chromium, measure_response_time, open_at
from benchmarks.peers import measure_best_time
from benchmarks.serving import serving
from benchmarks.tables import WRITERS
from core.clustering.catalogue import METHODS, cluster
from core.formatting import format_duration
from core.models.catalogue import BASELINE, MODELS
from core.paths import APP_DIRECTORY
from core.prepare.catalogue import STEPS
from core.prepare.preparation import Preparation

_seeds = count(2)


@dataclass(frozen=True)
class Case:
    name: str
    library_call: Callable[[], object]
    path: str
    action: Callable[[Page], object]
    command: tuple[str, ...] = ()  # the arguments of `glassmine compare`


def generate_cases(dataset: str, directory: Path) -> Iterator[Case]:
    table = core.load_dataset(dataset)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    for name, (extension, write) in WRITERS.items():
        file = directory / f"table.{extension}"
        file.write_bytes(content := write(table))
        read = partial(lambda content: core.read_table(io.BytesIO(content)), content)
        yield Case(f"Read {name}", read, "data?", partial(_upload, file), (str(file), "--model", "OneR"))
    for key, step in STEPS.items():
        prepare = partial(Preparation, [step.step()], table, str(y.name), {"other": table.tail(9)})
        yield Case(step.title, prepare, f"prepare?step1={key}&step1-off=true", partial(_toggle, "On"))
    for key, model in MODELS.items():
        if key != BASELINE:
            validate = partial(core.cross_validate, model.estimator(), X, y)
            yield Case(
                model.title,
                validate,
                f"compare?compare={key}",
                _change_seed,
                (dataset, "--model", model.scheme or key),
            )
    for key, method in METHODS.items():
        yield Case(method.title, partial(cluster, X, key), f"clusters?clusters.method={key}", _include_target)
    yield Case("Apriori", partial(core.association_rules, table), "rules?", _lower_support)


def _upload(file: Path, page: Page) -> None:
    page.get_by_role("button", name="Open your own data").click()
    page.locator("input[type=file]").wait_for(state="attached")
    page.evaluate("clock.started = 0")
    page.locator("input[type=file]").set_input_files(file)


def _toggle(label: str, page: Page) -> None:
    page.locator(f"input[aria-label='{label}']").press("Space")


def _include_target(page: Page) -> None:
    page.get_by_text("More settings").click()
    page.wait_for_timeout(700)
    page.evaluate("clock.started = 0")
    _toggle("Use the target too", page)


def _change_seed(page: Page) -> None:
    page.get_by_role("button", name="10-fold cross-validation").click()
    seed = page.locator("input[aria-label=Seed]")
    seed.fill(str(next(_seeds)))
    page.wait_for_timeout(300)
    page.evaluate("clock.started = 0")
    seed.press("Enter")


def _lower_support(page: Page) -> None:
    page.locator("input[aria-label=Support]").press("ArrowLeft")


def measure_page(page: Page, server: str, case: Case, dataset: str) -> float | None:
    open_at(page, f"{server}/{case.path}&data={dataset}")
    return measure_response_time(page, partial(case.action, page))


def measure_library(case: Case) -> str:
    try:
        return format_duration(min(measure_best_time(case.library_call, 0.05) for _ in range(2)))
    except core.InputError:
        return "rejected"


def measure_command(case: Case) -> str:
    """Return the elapsed time and the peak memory of `case.command`, as text."""
    if not case.command:
        return ""
    command, start, peak_bytes = [sys.executable, "-m", "core", "compare", *case.command], perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, cwd=APP_DIRECTORY)
    while process.poll() is None:
        peak_bytes = max(peak_bytes, process.memory_info().rss)
        sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return f"{format_duration(perf_counter() - start)}, {peak_bytes >> 20} MB"


def main() -> None:
    dataset = sys.argv[1] if sys.argv[1:] else "credit-g"
    print(f"| On `{dataset}` | Library | Command line | Page | The server after it |\n" + "|---" * 5 + "|")
    with TemporaryDirectory() as directory, chromium() as page, serving() as server:
        for case in generate_cases(dataset, Path(directory)):
            cells = [case.name, measure_library(case), measure_command(case)]
            measure_page(page, server.address, case, "labor")
            time = measure_page(page, server.address, case, dataset)
            cells.append(format_duration(time / 1000) if time else "no change")
            cells.append(f"{psutil.Process(server.pid).memory_info().rss >> 20} MB")
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
