"""From a key press to the repainted page, in Chromium, beside the usual page: python -m benchmarks.latency"""

import sys
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.browsing import chromium, measure_response_time, open_at
from benchmarks.serving import serving

# A path, the label of a control, and the key that changes it. Every press computes an uncached result.
CASES = [
    ("trees", "Minimum instances per leaf (-M)", "ArrowRight"),
    ("trees?data=flights", "Minimum instances per leaf (-M)", "ArrowRight"),
    ("naive-bayes", "Pick a row", "ArrowUp"),
    ("naive-bayes?data=flights", "Pick a row", "ArrowUp"),
    ("regression", "Pick a row", "ArrowUp"),
    ("neighbours", "Pick a row", "ArrowUp"),
    ("what-if", "Pick a row", "ArrowUp"),
    ("what-if?view.section.what-if=sweep&v=3", "Pick a row", "ArrowUp"),
    ("what-if?view.section.what-if=boundaries&v=3", "Pick a row", "ArrowUp"),
    ("what-if?data=flights", "Pick a row", "ArrowUp"),
    ("rules", "Minimum confidence", "ArrowLeft"),
    ("clusters", "Number of clusters (k)", "ArrowRight"),
]
PRESS_COUNT = 11


def measure_latency(page: Page, url: str, label: str, key: str) -> float:
    """Return the median milliseconds from pressing `key` in the control `label` to the repaint."""
    open_at(page, url)
    page.wait_for_timeout(3000)  # the server loads its kernels
    press = partial(page.locator(f"input[aria-label='{label}']").first.press, key)
    return median(filter(None, (measure_response_time(page, press) for _ in range(PRESS_COUNT))))


def measure_baseline_latency(page: Page) -> float:
    with serving(Path(__file__).with_name("usual_page.py")) as server:
        return measure_latency(page, server.address, "Minimum instances per leaf (-M)", "ArrowRight")


def main() -> None:
    with chromium() as page:
        baseline_ms = measure_baseline_latency(page)
        print(f"| Page | Control | Median | Of the usual page's {baseline_ms:.0f} ms |\n|---|---|---|---|")
        with serving() as server:
            for path, label, key in CASES:
                if not sys.argv[1:] or path in sys.argv[1:]:
                    latency_ms = measure_latency(page, f"{server.address}/{path}", label, key)
                    print(
                        f"| `/{path}` | {label} | {latency_ms:.0f} ms | {latency_ms / baseline_ms:.2f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
