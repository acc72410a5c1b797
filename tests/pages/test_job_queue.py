from streamlit.testing.v1 import AppTest


def run_page():
    from functools import partial

    import streamlit as st

    from pages.widgets.job_queue import JobQueue, QueuedJob

    events = st.session_state.setdefault("events", [])
    queue = JobQueue("test", max_inline_seconds=1)
    for name, seconds in st.session_state.estimates.items():
        queue.submit(QueuedJob(name, name, partial(events.append, name), seconds))
    events.append(sorted(queue.results))
    queue.run_deferred()


def start_page(**estimates):
    app = AppTest.from_function(run_page, default_timeout=60)
    app.session_state["estimates"] = estimates
    return app.run()


def test_quick_jobs_run_before_the_page_and_slow_ones_after_it_shortest_first():
    events = start_page(c=9, b=5, a=0.1).session_state["events"]
    assert events == ["a", ["a"], "b", ["a", "b"], "c", ["a", "b", "c"]]


def test_a_job_that_awaits_approval_does_not_block_the_others():
    app = start_page(long=600, slow=5)
    assert app.session_state["events"] == [[], "slow", ["slow"]]
    assert app.button[0].click().run().session_state["events"][-1] == ["long", "slow"]


def test_a_result_that_is_no_longer_requested_is_dropped():
    app = start_page(a=0, b=0)
    app.session_state["estimates"] = {"b": 0}
    assert list(app.run().session_state["test results"]) == ["b"]
    assert app.session_state["events"].count("b") == 1
