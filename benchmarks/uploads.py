"""The server's memory while visitors upload large files and leave, and then while it is idle.

python -m benchmarks.uploads [MINUTES [IDLE_MINUTES]]
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, expect, sync_playwright

from benchmarks.serving import serving
from benchmarks.tables import continuous
from core.export.tables import to_csv

ARRIVAL_INTERVAL_SECONDS = 15


def upload_and_fit(browser: Browser, url: str, file: Path) -> None:
    with browser.new_page() as page:
        page.goto(f"{url}/data")
        page.get_by_role("button", name="Open your own data").click(timeout=120_000)
        page.locator("input[type=file]").first.set_input_files(file)
        expect(page.locator(".gm-headline")).to_contain_text(file.name, timeout=120_000)
        page.get_by_role("link", name="Naive Bayes").click()
        expect(page.locator(".gm-headline")).to_contain_text("Naive Bayes says", timeout=120_000)


def main() -> None:
    minutes = int(sys.argv[1]) if sys.argv[1:] else 10
    idle_minutes = int(sys.argv[2]) if sys.argv[2:] else 3
    with TemporaryDirectory() as directory, serving() as server, sync_playwright() as playwright:
        file = Path(directory) / "large.csv"
        size = file.write_bytes(to_csv(continuous(200_000)))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(
            f"Each visitor uploads {size >> 20} MB.\n\n| Minute | Visitors so far | Memory |\n|---|---|---|"
        )
        with browser.new_page() as page:
            page.goto(f"{server.address}/naive-bayes")
            expect(page.locator(".gm-headline")).to_contain_text("Naive Bayes says", timeout=120_000)
        print(f"| 0 | 0 | {server.get_memory() >> 20} MB |", flush=True)
        start, n_visitors = time.monotonic(), 0
        for minute in range(1, minutes + 1):
            while time.monotonic() < start + 60 * minute:
                upload_and_fit(browser, server.address, file)
                n_visitors += 1
                time.sleep(max(start + ARRIVAL_INTERVAL_SECONDS * n_visitors - time.monotonic(), 0))
            print(f"| {minute} | {n_visitors} | {server.get_memory() >> 20} MB |", flush=True)
        for minute in range(minutes + 1, minutes + idle_minutes + 1):
            time.sleep(60)
            print(f"| {minute}, idle | {n_visitors} | {server.get_memory() >> 20} MB |", flush=True)


if __name__ == "__main__":
    main()
