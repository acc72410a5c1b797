import gc
from dataclasses import dataclass, replace

import numpy as np
import pytest

from core.setup import ModelSetup, Setup, StepSetup
from core.study.cache import cached, get_cache_key, is_cached
from core.study.result_cache import release_orphaned_results
from core.study.source import SourceFile, built_in_source, read_file_source
from core.study.study import Study


@cached
def create_result(study, first=None, *, second=0):
    return []


@cached
def create_other_result(study, first=None, *, second=0):
    return []


@dataclass
class Derived:
    study: Study
    size: int
    cache = property(lambda self: self.study.cache)
    cache_key = property(lambda self: (self.study.cache_key, self.size))

    @cached
    def create_result(self, first):
        return []


@pytest.fixture
def study():
    return Study(Setup("weather"), built_in_source("weather"))


def test_equal_calls_share_a_result_however_they_are_written(study):
    result = create_result(study)
    assert create_result(study, None, second=0) is result
    assert create_result(study.with_setup(replace(study.setup, folds=3)), first=None) is result
    assert create_result(study, ModelSetup("J48")) is create_result(
        study, ModelSetup("J48", is_compared=True)
    )
    assert create_result(study, {"a": [1, {2}]}) is create_result(study, {"a": [1, {2}]})


def test_the_function_the_data_and_every_argument_are_in_the_key(study):
    setups = [{"target": "outlook"}, {"left_out": ("windy",)}, {"steps": (StepSetup("normalise"),)}]
    results = [
        create_result(study),
        create_other_result(study),
        create_result(study, 1),
        create_result(study, second=1),
        create_result(study, ModelSetup("J48")),
        create_result(study, ModelSetup("J48").with_settings(min_leaf=5)),
        create_result(study, built_in_source("iris")),
        create_result(study, create_result),
        create_result(replace(study, source=built_in_source("iris"))),
        *(create_result(study.with_setup(replace(study.setup, **changes))) for changes in setups),
    ]
    assert len(set(map(id, results))) == len(results)


def test_a_method_is_keyed_by_its_object(study):
    assert not is_cached(Derived(study, 1).create_result, "a")
    assert Derived(study, 1).create_result("a") is Derived(study, 1).create_result("a")
    assert is_cached(Derived(study, 1).create_result, "a")
    assert not is_cached(Derived(study, 2).create_result, "a")
    assert get_cache_key(Derived(study, 1).create_result, first="a") in study.cache


@pytest.mark.parametrize("argument", [np.zeros(2), object(), lambda: 1, Setup().with_target])
def test_an_argument_without_a_stable_key_is_rejected(study, argument):
    with pytest.raises(TypeError, match="needs a cache_key"):
        create_result(study, argument)


def test_a_closure_is_rejected():
    def nested(study): ...

    with pytest.raises(TypeError, match="nested"):
        cached(nested)


def test_a_result_is_released_with_a_table_among_its_arguments(study):
    with_test_set = replace(study, test=read_file_source(SourceFile("test.csv", b"a,b\n1,x\n2,y\n")))
    create_result(with_test_set, with_test_set.test)
    key = get_cache_key(create_result, with_test_set, with_test_set.test)
    release_orphaned_results()
    assert key in study.cache
    del with_test_set
    gc.collect()
    release_orphaned_results()
    assert key not in study.cache
