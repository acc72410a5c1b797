import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect, sync_playwright

from pages.widgets.site_map import PAGES

TIMEOUT_MS = 120_000  # the first pages may have to wait for the compiler
expect.set_options(timeout=TIMEOUT_MS)


@contextmanager
def run_dashboard(port=None):
    if port is None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    command = [sys.executable, "-m", "core", "--no-browser", "--port", str(port)]
    working_directory = os.environ.get("GLASSMINE_INSTALLED_IN") or Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=working_directory, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until_healthy(f"http://127.0.0.1:{port}/_stcore/health", process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def wait_until_healthy(url, process):
    for _ in range(600):
        assert process.poll() is None, "The dashboard stopped."
        try:
            return build_opener(ProxyHandler({})).open(url).close()
        except OSError:
            time.sleep(0.1)
    raise TimeoutError("The dashboard did not start.")


@pytest.fixture(scope="session")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        abort_test = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        abort_test("Chromium was not found. Put it on PATH, or name it in the variable CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def server(browser):
    with run_dashboard() as url:
        yield url


@pytest.fixture
def fresh_server(browser):
    with run_dashboard() as url:
        yield url


@pytest.fixture
def restartable_server(browser):
    with ExitStack() as stack:
        url = stack.enter_context(run_dashboard())

        def restart():
            stack.close()
            stack.enter_context(run_dashboard(urlsplit(url).port))

        yield SimpleNamespace(url=url, restart=restart)


@pytest.fixture
def navigate():
    def open_page(page, title):
        """Open the page with `title` through the navigation bar, and through its menu if it has one."""
        header = page.get_by_test_id("stHeader")
        if menu := next(entry.menu for entry in PAGES if entry.title == title):
            header.get_by_role("button", name=menu, exact=True).click()
            page.get_by_role("menuitem", name=title, exact=True).click()
        else:
            header.get_by_role("link", name=title, exact=True).click()

    return open_page


@pytest.fixture
def upload():
    def upload_file(page, name, content):
        page.get_by_role("button", name="Open your own data").click()
        page.locator("input[type=file]").first.set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
        )

    return upload_file


@pytest.fixture
def edit_cell():
    def edit_first_cell(page, text):
        page.locator(".dvn-scroller").click(position={"x": 90, "y": 52})
        page.keyboard.press("Enter")
        page.locator(".gdg-input").fill(text)
        page.keyboard.press("Enter")

    return edit_first_cell


@pytest.fixture
def new_page(browser, server):
    """Each call opens a new browser context. A script error in any page fails the test."""
    contexts, errors = [], []

    def open_page():
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}, base_url=server))
        page = contexts[-1].new_page()
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()
