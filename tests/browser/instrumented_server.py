"""The real dashboard. It answers each line on stdin with its state as JSON. It reaches no other host."""

import gc
import json
import sys
import threading

import pandas as pd
from streamlit.runtime import get_instance

from core.cli import main
from core.data.encoding import EncodedTable
from core.study import workspace
from pages.widgets import lifespan

MARKER_COLUMN = "uploaded_marker"
LOCAL_HOSTS = {None, "127.0.0.1", "localhost", "::1"}

blocked_hosts = []


def block_outside_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOCAL_HOSTS:
        blocked_hosts.append(host)
        raise OSError(f"The test blocks {host}.")


def is_uploaded_table(item):
    if type(item) is EncodedTable:
        return any(column.name == MARKER_COLUMN for column in getattr(item, "columns", ()))
    return type(item) is pd.DataFrame and MARKER_COLUMN in getattr(item, "columns", ())


def get_state():
    names = [thread.name for thread in threading.enumerate()]
    return {
        "job_threads": sum("scriptThread" in name or "run_pending" in name for name in names),
        "uploaded_tables": sum(map(is_uploaded_table, gc.get_objects())),
        "stored_uploads": sum(map(len, list(get_instance()._uploaded_file_mgr.file_storage.values()))),
        "blocked_hosts": blocked_hosts,
    }


def answer_requests():
    for _ in sys.stdin:
        print(json.dumps(get_state()), flush=True)


if __name__ == "__main__":
    sys.addaudithook(block_outside_hosts)
    lifespan.CLEANUP_INTERVAL_SECONDS = 0.5
    workspace.RECENT_SECONDS = workspace.MAX_RETAINED_BYTES = 0
    threading.Thread(target=answer_requests, daemon=True).start()
    sys.exit(main(sys.argv[1:]))
