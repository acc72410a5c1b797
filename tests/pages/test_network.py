import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from core.paths import APP_DIRECTORY
from pages.widgets import network

LOCAL_HOSTS = {"localhost", "127.0.0.1", "[::1]"}

# Streamlit prints its URLs before it imports the app, so only the configuration can prevent the lookups.
BANNER_SCRIPT = """
from streamlit import net_util
from streamlit.web import bootstrap
net_util.get_internal_ip = net_util.get_external_ip = lambda: print("lookup")
bootstrap.load_config_options({"server_address": "0.0.0.0", "server_headless": True})
bootstrap._print_url(is_running_hello=False)
"""


@pytest.mark.parametrize(
    ("address", "configured", "expected"),
    [
        ("127.0.0.1", [], LOCAL_HOSTS),
        ("::1", [], LOCAL_HOSTS),
        ("localhost", [], LOCAL_HOSTS),
        ("127.0.0.5", [], {*LOCAL_HOSTS, "127.0.0.5"}),
        ("127.0.0.1", ["mining.example", "::1"], {"mining.example", "[::1]"}),
        ("0.0.0.0", [], {"*"}),
        ("192.0.2.7", [], {"*"}),
        ("", [], {"*"}),
    ],
)
def test_allowed_hosts_follow_the_address(address, configured, expected):
    assert set(network.get_allowed_hosts(address, configured)) == expected


def test_a_wildcard_address_lists_the_urls_for_a_class(monkeypatch):
    interfaces = {
        name: [SimpleNamespace(family=family, address=address)]
        for name, family, address in [
            ("lo", socket.AF_INET, "127.0.0.1"),
            ("wifi", socket.AF_INET, "192.0.2.7"),
            ("tunnel", socket.AF_INET6, "2001:db8::1"),
        ]
    }
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: interfaces)
    assert network.get_urls("0.0.0.0", 8501) == ["http://localhost:8501", "http://192.0.2.7:8501"]
    assert network.get_urls("::1", 443, "https", "/mining/") == ["https://[::1]:443/mining"]


def test_streamlit_looks_up_no_address_for_its_banner(tmp_path):
    def run_in(directory):
        command = [sys.executable, "-c", BANNER_SCRIPT]
        return subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True).stdout

    assert "lookup" in run_in(tmp_path)
    assert run_in(APP_DIRECTORY) == ""
