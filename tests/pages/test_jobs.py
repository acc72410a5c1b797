from threading import Event, Thread

import pytest

from core.progress import WAITING, report_progress
from pages.widgets import jobs
from pages.widgets.scheduler import SHORT_JOB_SECONDS, RunQueue, Scheduler, Ticket


class Clock:
    def __init__(self):
        self.now = 0.0

    def advance(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(jobs, "perf_counter", lambda: clock.now)
    monkeypatch.setattr(jobs, "sleep", clock.advance)
    return clock


@pytest.fixture
def scheduler(monkeypatch):
    monkeypatch.setattr(jobs, "_scheduler", Scheduler(slot_count=1))
    return jobs._scheduler


def run_with_bar(work):
    return jobs.run_job("Job", "identity", work)


def run_with_caption(work):
    with jobs.show_spinner():
        return work()


def run_as_page(work):
    with jobs.run_as_job():
        return work()


every_job = pytest.mark.parametrize(
    ("run", "job_class"),
    [(run_with_bar, jobs._JobWithBar), (run_with_caption, jobs._JobWithCaption), (run_as_page, jobs._Job)],
)


def test_a_short_job_runs_whatever_is_queued():
    scheduler = Scheduler(slot_count=2)
    assert [scheduler.request_slot(Ticket(2)) for _ in range(3)] == [True, True, False]
    assert scheduler.request_slot(Ticket(SHORT_JOB_SECONDS))


def test_a_newer_job_displaces_the_longest_until_it_has_run_as_long():
    scheduler, longest, long, new = Scheduler(slot_count=2), Ticket(500), Ticket(100), Ticket(2)
    assert [scheduler.request_slot(ticket) for ticket in (longest, long, new)] == [True, True, True]
    assert [scheduler.request_slot(ticket) for ticket in (longest, long, new)] == [False, True, True]
    new.run_seconds = 500
    assert [scheduler.request_slot(ticket) for ticket in (longest, long, new)] == [True, True, False]
    scheduler.remove_ticket(long)
    assert scheduler.request_slot(new)


@every_job
def test_a_preempted_job_reports_its_status_and_resumes_when_a_slot_is_free(
    run, job_class, scheduler, clock, monkeypatch
):
    statuses, other_ticket = [], Ticket(2)

    def draw(job, share, status):
        statuses.append(status)
        scheduler.remove_ticket(other_ticket)
        clock.advance(jobs.REDRAW_INTERVAL_SECONDS)

    monkeypatch.setattr(job_class, "_draw", draw)
    scheduler.request_slot(other_ticket)
    assert run(lambda: clock.advance(8) or report_progress(0.5) or "done") == "done"
    assert statuses == ["waiting for other visitors' long jobs", "about 8.0 s left"]
    assert scheduler.request_slot(Ticket(1000))


@every_job
def test_an_outdated_job_ends_while_it_waits_and_leaves_the_queue(
    run, job_class, scheduler, clock, monkeypatch
):
    other_ticket = Ticket(2)
    monkeypatch.setattr(jobs, "raise_if_run_is_outdated", lambda: clock.now > 9 and 1 / 0)
    scheduler.request_slot(other_ticket)
    with pytest.raises(ZeroDivisionError):
        run(lambda: clock.advance(8) or report_progress(0.5))
    scheduler.remove_ticket(other_ticket)
    assert scheduler.request_slot(Ticket(1000))


def test_a_job_that_waits_for_shared_work_frees_its_slot(scheduler, clock):
    with jobs.run_as_job():
        clock.advance(2)
        report_progress(0.5)
        assert not scheduler.request_slot(other := Ticket(1000))
        report_progress(WAITING)
        assert scheduler.request_slot(other)


def test_a_job_does_not_wait_for_the_slot_of_its_own_page(scheduler, clock, monkeypatch):
    monkeypatch.setattr(jobs, "sleep", lambda _: pytest.fail("The job was paused."))
    with jobs.run_as_job():
        clock.advance(2)
        report_progress(0.5)
        assert run_with_bar(lambda: clock.advance(100) or report_progress(0.5) or "done") == "done"


def test_an_unchanged_status_is_not_drawn_again(clock, monkeypatch):
    shares = []
    monkeypatch.setattr(jobs._Job, "_draw", lambda job, share, status: shares.append(share))
    with jobs.run_as_job():
        for share in 0, 0, 0, 0.5:
            clock.advance(1)
            report_progress(share)
    assert shares == [0, 0.5]


def test_a_run_waits_for_the_previous_one_only_for_its_exclusive_time(monkeypatch):
    queue, has_started = RunQueue(), Event()

    def start_run():
        with queue.wait_for_turn():
            has_started.set()

    monkeypatch.setattr("pages.widgets.scheduler.EXCLUSIVE_SECONDS", 600)
    with queue.wait_for_turn():
        Thread(target=start_run, daemon=True).start()
        assert not has_started.wait(0.05)
    assert has_started.wait(60)

    has_started.clear()
    monkeypatch.setattr("pages.widgets.scheduler.EXCLUSIVE_SECONDS", 0)
    with queue.wait_for_turn():
        Thread(target=start_run, daemon=True).start()
        assert has_started.wait(60)
