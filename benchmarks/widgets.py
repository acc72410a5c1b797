"""Every section of every page, and every control in view there: python -m benchmarks.widgets [DATASET ...]

Each is changed once, so that no result is cached. A pass over a small table is the warm-up.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Locator, Page

import core
from benchmarks.browsing import chromium, measure_response_time, open_at
from benchmarks.latency import measure_baseline_latency
from benchmarks.serving import serving
from core.clustering.catalogue import METHODS
from core.models.catalogue import MODELS
from pages.widgets import site_map

MAX_ROWS_FOR_REFIT = 1000  # on a larger table, controls that refit a model are skipped
PAGES = [entry.url_path for entry in site_map.PAGES if entry.url_path not in ("home", "lessons")]
SECTIONS = "[data-testid=stMain] [aria-label=Show] button"
CONTROLS = "[data-testid=stMain] :is(.stSlider, .stNumberInput, .stCheckbox, .stSelectbox):visible"
GET_USABLE_LABEL_SCRIPT = """([control]) => control && !control.querySelector('input').disabled &&
  control.getBoundingClientRect().bottom < innerHeight && !control.closest('details:not([open])') &&
  control.querySelector('input').ariaLabel"""


def build_actions(page: Page, control: Locator) -> tuple[Callable[[], object], ...]:
    """Return an action that changes `control` and one that reverts it to the default."""
    kind, field = control.get_attribute("class") or "", control.locator("input").first
    if "stCheckbox" in kind:
        return (partial(field.press, "Space"),) * 2
    if "stSelectbox" not in kind:
        return partial(field.press, "ArrowUp"), partial(field.press, "ArrowDown")

    def select_option(key: str) -> None:
        for press in "Shift", "ArrowDown", key:  # to focus, to open the menu, and to move in it
            field.press(press)
            page.wait_for_timeout(120)
        page.evaluate("clock.started = 0")
        field.press("Enter")

    return partial(select_option, "ArrowDown"), partial(select_option, "ArrowUp")


def _needs_no_refit(label: str) -> bool:
    specs: list[Any] = [*MODELS.values(), *METHODS.values()]
    settings = {parameter.label for spec in specs for parameter in spec.estimator.parameters}
    return label not in {
        *settings,
        "Algorithm",
        "Clusterer",
        "Method",
        "Model",
        "Use the target too",
        "Leave this row out",
    }


def measure_controls(
    page: Page, url: str, is_selected: Callable[[str], bool]
) -> Iterator[tuple[str, float | None]]:
    open_at(page, url)
    for section_index, section in enumerate(page.locator(SECTIONS).all_inner_texts() or [""]):
        button = page.locator(SECTIONS).get_by_text(section, exact=True)
        if section_index and button.count():
            yield section, measure_response_time(page, button.first.click)
        for control_index in range(page.locator(CONTROLS).count()):
            control = page.locator(CONTROLS).nth(control_index)
            if (label := control.evaluate_all(GET_USABLE_LABEL_SCRIPT)) and is_selected(label):
                change, undo = build_actions(page, control)
                yield f"{section}: {label}", measure_response_time(page, change)
                if control.count():
                    measure_response_time(page, undo)


def main() -> None:
    with chromium() as page:
        baseline_ms = measure_baseline_latency(page)
        with serving() as server:
            for path in PAGES:
                list(measure_controls(page, f"{server.address}/{path}?data=labor", lambda _: False))
            for dataset in sys.argv[1:] or ["credit-g", "flights"]:
                print(f"\n| `{dataset}` | Tried | Median | Over the usual page's {baseline_ms:.0f} ms |")
                print("|---" * 4 + "|")
                is_selected = (
                    bool if len(core.load_dataset(dataset)) <= MAX_ROWS_FOR_REFIT else _needs_no_refit
                )
                for path in PAGES:
                    measurements = measure_controls(
                        page, f"{server.address}/{path}?data={dataset}", is_selected
                    )
                    times = {name: time for name, time in measurements if time}
                    slow = "; ".join(
                        f"{name}, {time:.0f}" for name, time in times.items() if time > baseline_ms
                    )
                    median = np.median([*times.values()])
                    print(f"| `/{path}` | {len(times)} | {median:.0f} ms | {slow} |", flush=True)


if __name__ == "__main__":
    main()
