"""Jobs end, memory is released and nothing leaves the machine, on the real runtime."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core.concurrency import LOWEST_PRIORITY
from pages.widgets.site_map import PAGES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Reads priorities and sends POSIX signals.")

TIMEOUT = 120  # seconds; only a failing test waits this long
SLOW_SVM = "/compare?data=flights&step1=sample&step1.percent=12&compare=SVM&SVM.degree=5"
UPLOAD = "uploaded_marker,g,c\n" + "".join(f"{n % 7},{'ab'[n % 2]},{'xy'[n % 7 > 2]}\n" for n in range(40))


def wait_until(is_met):
    deadline = time.monotonic() + TIMEOUT
    while not (result := is_met()):
        assert time.monotonic() < deadline, "The condition was never met."
        time.sleep(0.1)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    def __init__(self, process, port):
        self.process, self.port, self.url = process, port, f"http://127.0.0.1:{port}"

    def get_state(self):
        print(file=self.process.stdin, flush=True)
        return next(json.loads(line) for line in self.process.stdout if line.startswith("{"))

    def wait_for_workers(self):
        """Until one is inside the fit, just before which it lowers its priority."""

        def get_busy_workers():
            workers = psutil.Process(self.process.pid).children()
            return workers if any(worker.nice() == LOWEST_PRIORITY for worker in workers) else []

        return wait_until(get_busy_workers)

    def get_status(self, host):
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", "/_stcore/health", headers={"Host": host})
            return connection.getresponse().status

    def is_websocket_accepted(self, host, origin):
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            try:
                with connect(f"ws://{host}/_stcore/stream", sock=connection, origin=origin, proxy=None):
                    return True
            except InvalidStatus:
                return False


@contextmanager
def run_server(**environment):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    script = Path(__file__).with_name("instrumented_server.py")
    with subprocess.Popen(
        [sys.executable, script, "--no-browser", "--port", str(port)],
        env=os.environ
        | environment
        | {"PYTHONPATH": str(script.parents[2]), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            server = Server(process, port)
            assert process.stdout.readline() == f"GlassMine is at {server.url}\n"
            wait_until(lambda: is_listening(port))
            yield server
        finally:
            process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def server():
    with run_server() as server:
        yield server


@pytest.fixture
def page(browser, server):
    with browser.new_page(base_url=server.url) as page:
        page.set_default_timeout(TIMEOUT * 1000)
        yield page


def press_stop(page):
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()


def change_cost(page):
    page.get_by_role("button", name="Support vector machine").first.click()
    page.get_by_role("slider", name="Complexity").press("ArrowLeft")


def close_tab(page):
    page.close()


@pytest.mark.parametrize("interrupt", [press_stop, change_cost, close_tab])
def test_an_uninterruptible_fit_is_killed(interrupt, server, page):
    page.goto(SLOW_SVM)
    workers = server.wait_for_workers()
    interrupt(page)
    wait_until(lambda: all(map(has_ended, workers)))
    page.close()
    wait_until(lambda: not server.get_state()["job_threads"])
    assert psutil.Process(server.process.pid).children() == []


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_survives_the_server(signal_number, browser):
    with run_server() as server, browser.new_page() as page:
        page.goto(server.url + SLOW_SVM)
        workers = server.wait_for_workers()
        server.process.send_signal(signal_number)
        assert server.process.wait(TIMEOUT) != -signal.SIGSEGV
        wait_until(lambda: all(map(has_ended, workers)))


def upload_and_visit_every_page(server, page, upload, navigate):
    page.goto("/data")
    upload(page, "private.csv", UPLOAD)
    expect(page.locator(".gm-headline")).to_contain_text("private.csv")
    for entry in [*PAGES, next(entry for entry in PAGES if entry.url_path == "data")]:
        navigate(page, entry.title)
        page.wait_for_timeout(200)
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    assert server.get_state()["uploaded_tables"]


def test_a_closed_table_is_freed_while_its_session_is_idle(server, page, upload, navigate):
    upload_and_visit_every_page(server, page, upload, navigate)
    assert server.get_state()["stored_uploads"] == 0
    page.get_by_role("radio", name="File").click()
    page.get_by_role("button", name="Close this table").click()
    wait_until(lambda: not server.get_state()["uploaded_tables"])


def test_an_idle_server_frees_its_last_session(server, page, upload, navigate):
    upload_and_visit_every_page(server, page, upload, navigate)
    page.close()
    wait_until(lambda: not server.get_state()["uploaded_tables"])


@pytest.mark.parametrize(
    ("name", "is_local"),
    [
        ("localhost", True),
        ("127.0.0.1", True),
        ("[::1]", True),
        ("rebound.test", False),
        ("localhost.rebound.test", False),
    ],
)
def test_only_local_host_names_are_accepted(name, is_local, server):
    host = f"{name}:{server.port}"
    assert server.get_status(host) == (200 if is_local else 400)
    assert server.is_websocket_accepted(host, f"http://{host}") == is_local


def test_a_foreign_origin_is_rejected_without_any_lookup(server):
    assert not server.is_websocket_accepted(f"127.0.0.1:{server.port}", "http://foreign.test")
    assert server.get_state()["blocked_hosts"] == []


def test_the_server_answers_without_a_home_directory():
    with run_server(HOME=os.devnull) as server:
        assert server.get_status("localhost") == 200
