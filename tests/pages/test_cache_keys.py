"""A cached function must not read a part of the Setup that its key omits."""

import sys
import traceback
from dataclasses import fields, replace

import pytest

from core import progress
from core.setup import Setup
from core.study import session
from core.study.cache import cached
from core.study.result_cache import ResultCache
from core.study.source import built_in_source
from core.study.study import Study
from pages.widgets.site_map import PAGES

DATA_FIELDS = {"dataset", "target", "target_type", "left_out", "steps"}
OTHER_FIELDS = {field.name for field in fields(Setup)} - DATA_FIELDS
# Objects that are derived from a study have these in their own keys.
DERIVED_FIELDS = {"association", "clustering"}


@pytest.fixture
def unkeyed_reads(monkeypatch):
    reads = set()

    def get_attribute(setup, name):
        if name in OTHER_FIELDS:
            for frame, _ in traceback.walk_stack(sys._getframe(1)):
                if frame.f_code.co_name in ("replace", "_replace", "_build_key"):  # copying, or keying
                    break
                if frame.f_globals["__name__"] == progress.__name__:  # a progress bar also updates the link
                    break
                if frame.f_code.co_name == "get_or_compute":
                    owner, function = frame.f_locals["owner"], frame.f_locals["function"].__name__
                    is_keyed = name in DERIVED_FIELDS and not isinstance(owner, Study)
                    if not is_keyed:
                        reads.add((function, name))
                    break
        return object.__getattribute__(setup, name)

    monkeypatch.setattr(Setup, "__getattribute__", get_attribute)
    monkeypatch.setattr(session, "PUBLIC_CACHE", ResultCache(megabytes=50))
    return reads


@cached
def get_stale_seed(study):
    return study.setup.seed


def test_an_omitted_input_is_detected(unkeyed_reads):
    get_stale_seed(Study(Setup("weather"), built_in_source("weather")))
    assert unkeyed_reads == {("get_stale_seed", "seed")}


@pytest.mark.parametrize("url_path", [entry.url_path for entry in PAGES])
@pytest.mark.slow
def test_no_section_caches_a_result_that_its_key_does_not_determine(visit, unkeyed_reads, url_path):
    dashboard = visit("data", "weather-numeric").change(lambda setup: replace(setup, folds=2)).go(url_path)
    for section_id in dashboard.list_section_ids(url_path)[1:]:
        if section_id != "datasets":  # it evaluates seven more tables
            dashboard.set(f"view.section.{url_path}", section_id)
    assert unkeyed_reads == set()
