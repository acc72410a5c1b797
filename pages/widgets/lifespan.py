"""The server's background tasks: precompiling kernels, and releasing memory."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import pyarrow
import streamlit as st

from core.concurrency import is_serving
from core.study.precompile import precompile_kernels
from core.study.result_cache import has_tracking_caches, release_orphaned_results
from core.study.workspace import prune_histories
from core.worker import stop_workers
from pages.widgets import network
from pages.widgets.streamlit_internals import (
    close_expired_sessions,
    disable_address_lookups,
)

CLEANUP_INTERVAL_SECONDS = 20


@asynccontextmanager
async def manage_background_tasks(_: st.App) -> AsyncIterator[None]:
    """Start the background tasks when the server starts, and stop them when it shuts down."""
    disable_address_lookups()
    gc.freeze()  # objects created on import are permanent, so the collector can skip them
    is_serving.set()
    Thread(target=precompile_kernels, daemon=True).start()
    cleanup = asyncio.create_task(_release_memory_periodically())
    network.announce_server()
    yield
    cleanup.cancel()
    stop_workers()


async def release_memory() -> None:
    """Free expired sessions, closed tables and their results, and return the memory to the system."""
    may_hold_tables = has_tracking_caches()
    close_expired_sessions()
    prune_histories()
    if may_hold_tables:  # a full collection pauses every visitor, so it is only for their own tables
        gc.collect()
    if release_orphaned_results():
        gc.collect()
    await asyncio.to_thread(_trim_allocators)


async def _release_memory_periodically() -> None:
    while True:
        await asyncio.sleep(CLEANUP_INTERVAL_SECONDS)
        await release_memory()


def _trim_allocators() -> None:
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # it keeps freed blocks of up to 32 MB in each thread's arena
        ctypes.CDLL(None).malloc_trim(0)
