"""Which Host names the server accepts, and at which URLs it can be reached. Nothing here sends a packet."""

import socket
import webbrowser
from ipaddress import ip_address
from threading import Thread

import psutil
import streamlit as st
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp

LOCAL_HOSTS = ("localhost", "127.0.0.1", "[::1]")
WILDCARD_ADDRESSES = ("", "0.0.0.0", "::")


def get_allowed_hosts(address: str, configured_hosts: list[str]) -> list[str]:
    """On loopback, a foreign Host name means DNS rebinding. On a network, the machine's names are unknown."""
    if configured_hosts:
        return [_format_host(host.strip().rstrip(".")) for host in configured_hosts]
    return [*LOCAL_HOSTS, _format_host(address)] if _is_loopback(address) else ["*"]


def get_urls(address: str, port: int, scheme: str = "http", path: str = "") -> list[str]:
    """The URL for this machine, then one for each network interface if `address` is a wildcard."""
    hosts = ["localhost", *_list_network_addresses()] if address in WILDCARD_ADDRESSES else [address]
    return [f"{scheme}://{_format_host(host)}:{port}/{path.strip('/')}".rstrip("/") for host in hosts]


def announce_server() -> None:
    """Print the URLs, and open the first in a browser unless `server.headless` is set."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    local_url, *network_urls = get_urls(
        _get_address(), st.get_option("server.port"), scheme, st.get_option("server.baseUrlPath")
    )
    lines = [f"GlassMine is at {local_url}", *(f"On the network: {url}" for url in network_urls)]
    print(*lines, "Press Ctrl-C to stop it.", sep="\n", flush=True)
    if not st.get_option("server.headless"):
        Thread(target=webbrowser.open, args=(local_url,), daemon=True).start()


def restrict_hosts(app: ASGIApp) -> ASGIApp:
    """Streamlit's own check covers only the WebSocket, and only if `server.allowedHosts` is set."""
    hosts = get_allowed_hosts(_get_address(), st.get_option("server.allowedHosts"))
    return TrustedHostMiddleware(app, hosts, www_redirect=False)


def _get_address() -> str:
    return st.get_option("server.address") or ""


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return address.lower() == "localhost"


def _format_host(host: str) -> str:
    return f"[{host}]" if ":" in host and not host.startswith("[") else host


def _list_network_addresses() -> list[str]:
    entries = (entry for interface in psutil.net_if_addrs().values() for entry in interface)
    addresses = (ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET)
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
