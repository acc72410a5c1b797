"""Redraws a second while a slider is dragged, in Chromium: python -m benchmarks.dragging [PAGE...]"""

import sys
from math import cos, sin
from time import perf_counter

from playwright.sync_api import Page

from benchmarks.browsing import chromium, open_at
from benchmarks.serving import serving

SLIDERS = [  # a path, and the label of a slider on that page
    ("trees?data=titanic", "Minimum instances per leaf (-M)"),
    ("trees?data=credit-g", "Confidence factor (-C)"),
    ("playground?data=titanic", "Noise (%)"),
    ("playground?data=titanic", "Neighbours (k)"),
    ("naive-bayes?data=titanic", "Pseudo-count"),
    ("neighbours?data=titanic", "Neighbours (k)"),
    ("what-if?data=titanic&view.what-if.slider=Age&v=3", "Age"),
    ("compare?data=diabetes&view.section.compare=threshold&v=3", "Threshold"),
    ("rules?data=titanic", "Minimum confidence"),
    ("clusters?data=iris", "Number of clusters (k)"),
    ("clusters?data=diabetes", "Number of clusters (k)"),
]
DRAG_SECONDS = 2  # from one end to the other and back
MOVE_INTERVAL_MS = 12


def measure_drag_rate(page: Page, url: str, label: str) -> float:
    """Return the runs a second that reach the page at `url` while the slider `label` is dragged.

    The slider changes its value more often than that, so the rate is the page's and not the hand's.
    """
    _open_unobserved(page, url)
    slider = page.locator(".stSlider", has=page.locator(f"input[aria-label='{label}']")).first
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    assert box, f"The slider {label!r} is not visible."
    y, center, radius = box["y"] + box["height"] - 20, box["x"] + box["width"] / 2, box["width"] / 2 - 8
    slider.locator("[data-rac]:has(input)").last.hover()  # the thumb
    page.mouse.down()
    page.mouse.move(center + radius, y)
    page.wait_for_timeout(1000)
    start, first_run = perf_counter(), _get_run_count(page)
    while (seconds := perf_counter() - start) < DRAG_SECONDS:
        page.mouse.move(center + radius * _triangle_wave(seconds), y)
        page.wait_for_timeout(MOVE_INTERVAL_MS)
    rate = (_get_run_count(page) - first_run) / (perf_counter() - start)
    page.mouse.up()
    return rate


def measure_stroke_rate(page: Page, url: str, tool: str) -> float:
    """Return the runs a second that reach the Playground at `url` during a circular stroke with `tool`."""
    _open_unobserved(page, url)
    page.get_by_role("button", name=tool, exact=True).click()
    box = page.locator(".panel canvas").first.bounding_box()
    assert box, "The canvas is not visible."

    def move_pointer(angle: float) -> None:
        x, y = 0.5 + 0.2 * cos(angle), 0.5 - 0.2 * sin(angle)
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])

    move_pointer(0)
    page.mouse.down()
    page.wait_for_timeout(1000)
    start, first_run = perf_counter(), _get_run_count(page)
    while (seconds := perf_counter() - start) < DRAG_SECONDS:
        move_pointer(3 * seconds)
        page.wait_for_timeout(MOVE_INTERVAL_MS)
    rate = (_get_run_count(page) - first_run) / (perf_counter() - start)
    page.mouse.up()
    return rate


def _open_unobserved(page: Page, url: str) -> None:
    """Open `url`, and stop the observer that times repaints, as it would slow each frame."""
    open_at(page, url)
    page.evaluate("clock.observer.disconnect()")


def _triangle_wave(seconds: float) -> float:
    return abs(seconds % 2 - 1) * 2 - 1


def _get_run_count(page: Page) -> int:
    return int(page.evaluate("document.body.dataset.runCount"))


def main() -> None:
    print("| Page | Slider | Redraws a second |\n|---|---|---|")
    with chromium() as page, serving() as server:
        for path, label in SLIDERS:
            if not sys.argv[1:] or path.partition("?")[0] in sys.argv[1:]:
                rate = measure_drag_rate(page, f"{server.address}/{path}", label)
                print(f"| `/{path}` | {label} | {rate:.1f} |", flush=True)
        if not sys.argv[1:] or "playground" in sys.argv[1:]:
            for tool in "Paint", "Move":
                rate = measure_stroke_rate(page, f"{server.address}/playground?data=titanic", tool)
                print(f"| `/playground` | A stroke with {tool} | {rate:.1f} |", flush=True)


if __name__ == "__main__":
    main()
