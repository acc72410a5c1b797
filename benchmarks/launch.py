"""Launch to the first tree on screen, and to a comparison on a terminal: python -m benchmarks.launch"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

from playwright.sync_api import Page

from benchmarks.browsing import chromium
from benchmarks.peers import measure_best_time
from benchmarks.serving import serving
from core.paths import APP_DIRECTORY

TREE_SELECTOR = "svg .node"
IMPORT_ONLY_SCRIPT = """
import graphviz, numba, pandas, plotly.graph_objects, pygraphviz, sklearn.tree, streamlit
streamlit.title("Ready")
"""


def measure_launch_time(page: Page, script: Path, selector: str) -> float:
    start = perf_counter()
    with serving(script, "--runner.magicEnabled=false") as server:
        page.goto(f"{server.address}/trees")
        page.wait_for_selector(selector)
        return perf_counter() - start


def measure_first_launch(page: Page) -> dict[str, float]:
    """Return the seconds from the command to each result, with no kernel compiled, by the result's name."""
    seconds = {}
    with TemporaryDirectory() as directory, patch.dict(os.environ, NUMBA_CACHE_DIR=directory):
        start = perf_counter()
        with serving() as server:
            page.goto(server.address)
            page.wait_for_selector(".stSlider")
            seconds["a usable Home page"] = perf_counter() - start
            page.get_by_role("link", name="Trees", exact=True).click()
            page.wait_for_selector(TREE_SELECTOR)
            seconds["the first tree"] = perf_counter() - start
            page.get_by_text("Cross-validated accuracy").wait_for()
            seconds["its cross-validated accuracy"] = perf_counter() - start
    return seconds


def main() -> None:
    print("| From the command to | Seconds |\n|---|---|")
    with TemporaryDirectory() as directory, chromium() as page:
        for name, seconds in measure_first_launch(page).items():
            print(f"| {name}, on the first launch ever | {seconds:.1f} |", flush=True)
        peer = Path(directory) / "only_imports.py"
        peer.write_text(IMPORT_ONLY_SCRIPT)
        for name, script, selector in (
            ("the title of an app that only imports the same libraries", peer, "h1"),
            ("the first tree", APP_DIRECTORY / "app.py", TREE_SELECTOR),
        ):
            print(
                f"| {name} | {min(measure_launch_time(page, script, selector) for _ in range(3)):.1f} |",
                flush=True,
            )
    for dataset in "iris", "credit-g", "flights":
        command = [sys.executable, "-m", "core", "compare", dataset]
        seconds = measure_best_time(
            partial(subprocess.run, command, capture_output=True, check=True, cwd=APP_DIRECTORY)
        )
        print(f"| the end of `glassmine compare {dataset}` | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
