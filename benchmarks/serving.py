"""Starting a Streamlit server on this machine, for the length of a benchmark."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from core.paths import APP_DIRECTORY

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}"

    def get_memory(self) -> int:
        """Resident bytes of the server and its worker processes."""
        process, byte_count = psutil.Process(self.pid), 0
        for member in process, *process.children():
            with suppress(psutil.NoSuchProcess):
                byte_count += member.memory_info().rss
        return byte_count


@contextmanager
def serving(script: Path = APP_DIRECTORY / "app.py", *flags: str) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    settings = [f"--server.port={port}", f"--server.address={HOST}", "--server.headless=true"]
    logging_flags = ["--browser.gatherUsageStats=false", "--logger.level=error"]
    command = [sys.executable, "-m", "streamlit", "run", str(script), *settings, *logging_flags, *flags]
    with subprocess.Popen(command, cwd=script.parent, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not _is_listening(port):
                time.sleep(0.02)
            yield Server(port, process.pid)
        finally:
            process.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
