import random

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pages.widgets.rerun_filter import RerunFilter
from pages.widgets.streamlit_internals import parse_server_message


def create_delta(path, **delta):
    return ForwardMsg(delta=delta, metadata={"delta_path": path}, hash=repr(delta))


def create_text(path, body):
    return create_delta(path, new_element={"text": {"body": body}})


def create_run(*deltas, page="trees", status=ForwardMsg.FINISHED_SUCCESSFULLY):
    return [
        ForwardMsg(new_session={"page_script_hash": page}),
        ForwardMsg(session_status_changed={"script_is_running": True}),
        *deltas,
        ForwardMsg(script_finished=status),
        ForwardMsg(session_status_changed={"script_is_running": False}),
    ]


def send(rerun_filter, messages):
    parsed = (parse_server_message(message.SerializeToString()) for message in messages)
    return [ForwardMsg.FromString(payload) for message in parsed for payload in rerun_filter.process(message)]


FIRST, SECOND = create_text([0, 0], "a"), create_text([0, 1], "b")


@pytest.fixture
def rerun_filter():
    rerun_filter = RerunFilter()
    assert send(rerun_filter, create_run(FIRST, SECOND)) == create_run(FIRST, SECOND)
    return rerun_filter


def test_only_the_changed_element_and_the_url_are_sent(rerun_filter):
    changed, url = create_text([0, 1], "c"), ForwardMsg(page_info_changed={"query_string": "data=iris"})
    assert send(rerun_filter, create_run(FIRST, changed, url)) == [url, changed]
    assert send(rerun_filter, create_run(FIRST, SECOND)) == [SECOND]


@pytest.mark.parametrize(
    "run",
    [
        create_run(FIRST),
        create_run(FIRST, SECOND, create_text([0, 2], "c")),
        create_run(FIRST, create_delta([0, 1], add_block={"allow_empty": True})),
        create_run(FIRST, SECOND, page="compare"),
        create_run(FIRST, SECOND, status=ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY),
        create_run(FIRST, SECOND, create_delta([2, 0], new_element={"toast": {"body": "Undone"}})),
    ],
)
def test_a_run_with_another_structure_is_sent_whole(rerun_filter, run):
    assert send(rerun_filter, run) == run


def test_a_widget_is_set_again_to_the_same_value(rerun_filter):
    slider = create_delta([0, 1], new_element={"slider": {"value": [2], "set_value": True}})
    assert [send(rerun_filter, create_run(FIRST, slider)) for _ in range(2)] == [[slider], [slider]]


def test_an_upload_is_answered_while_a_run_is_held(rerun_filter):
    answer = ForwardMsg(file_urls_response={"response_id": "1"})
    assert send(rerun_filter, [*create_run(FIRST)[:3], answer]) == [answer]


@pytest.mark.parametrize("seed", range(20))
def test_the_browser_ends_with_the_page_of_each_finished_run(seed):
    """Runs are quick, slow or interrupted at random. `page` follows the rules of Streamlit's frontend."""
    rng, rerun_filter = random.Random(seed), RerunFilter()
    page, fresh_paths, is_running = {}, set(), False
    for _ in range(40):
        expected = {(0, index): rng.choice("ab") for index in range(rng.choice([2, 2, 2, 3]))}
        run = create_run(*(create_text(path, body) for path, body in expected.items()))
        outcome, index = rng.choice(["quick", "quick", "slow", "interrupted"]), rng.randrange(1, len(run))
        received = send(rerun_filter, run[:index])
        received += map(ForwardMsg.FromString, rerun_filter.release() if outcome == "slow" else [])
        received += send(rerun_filter, [] if outcome == "interrupted" else run[index:])
        for message in received:
            match message.WhichOneof("type"):
                case "new_session":
                    fresh_paths = set()
                case "delta":
                    page[tuple(message.metadata.delta_path)] = message.delta.new_element.text.body
                    fresh_paths.add(tuple(message.metadata.delta_path))
                case "script_finished":
                    page = {path: page[path] for path in fresh_paths}
                case "session_status_changed":
                    is_running = message.session_status_changed.script_is_running
        if outcome != "interrupted":
            assert (page, is_running) == (expected, False)
