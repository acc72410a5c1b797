"""Expected figures are those of Weka 3.9.7."""

import os
import sys
import threading
import time
from math import nan

import numpy as np
import pytest
from numba.core.compiler_lock import global_compiler_lock
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from threadpoolctl import threadpool_info, threadpool_limits

import core
from core import concurrency
from core.evaluation.dataset import EncodedDataset
from core.evaluation.parallel import run_concurrently
from core.evaluation.split_evaluator import SplitEvaluator
from core.evaluation.splits import create_k_fold_splits
from core.progress import progress_callback, progress_section, report_progress


def split_target(name):
    table = core.load_dataset(name)
    return table.iloc[:, :-1], table.iloc[:, -1]


@pytest.mark.parametrize(
    ("dataset", "scheme", "expected"),
    [
        ("iris", "J48", [144, 0.94, 0.034980, 0.158559, 0.960131, 0.9676]),
        ("glass", "J48", [143, 0.549981, 0.102599, 0.289730, 0.667616, 0.807068]),
        ("vote", "NaiveBayes", [392, 0.794895, 0.099504, 0.297690, 0.901833, 0.972557]),
        ("labor", "KStar", [51, 0.779070, 0.094775, 0.274221, 0.896514, 0.975676]),
        ("diabetes", "ZeroR", [500, 0, 0.454506, 0.476644, nan, 0.497015]),
    ],
)
def test_measures_are_wekas(dataset, scheme, expected):
    result = core.cross_validate(core.from_weka(scheme), *split_target(dataset))
    names = "n_correct", "kappa", "mean_absolute_error", "root_mean_squared_error", "f_measure", "roc_area"
    assert [getattr(result, name) for name in names] == pytest.approx(expected, abs=2e-6, nan_ok=True)


def test_folds_are_wekas():
    result = core.cross_validate(core.ZeroR(), *split_target("weather"))
    assert result.fold_of_row.tolist() == [4, 2, 7, 2, 9, 0, 6, 3, 0, 8, 5, 3, 1, 1]


def test_a_numeric_target_has_wekas_errors():
    result = core.cross_validate(core.LinearRegression(), *split_target("cpu"))
    results = [result.correlation, result.mean_absolute_error, result.root_mean_squared_error]
    assert results == pytest.approx([0.9012, 41.0886, 69.556], abs=1e-4)


def test_a_scikit_learn_model_gets_the_same_folds():
    (X, y), model = split_target("iris"), LogisticRegression(max_iter=500)
    result = core.cross_validate(model, X, y, folds=3)
    expected = cross_val_predict(model, X, y, cv=PredefinedSplit(result.fold_of_row), method="predict_proba")
    assert result.proba == pytest.approx(expected)


def test_time_spent_on_the_compiler_is_not_the_models():
    class Compiling(core.ZeroR):
        def _learn(self, *arguments):
            with global_compiler_lock:
                time.sleep(0.3)
            super()._learn(*arguments)

    assert core.cross_validate(Compiling(), *split_target("weather"), folds=2).seconds < 0.15


def test_cached_splits_are_not_run_again():
    encoded, fits, stored = EncodedDataset.from_data(*split_target("iris")), [], {}

    class Counted(core.J48):
        def _learn(self, *arguments):
            fits.append(1)
            super()._learn(*arguments)

    def get_or_compute(split, compute):
        return stored[split] if split in stored else stored.setdefault(split, compute())

    evaluator = SplitEvaluator(encoded, encoded, create_k_fold_splits(encoded.target, 10, 1))
    evaluator.evaluate(Counted(), get_or_compute)
    del stored[3], stored[7]
    assert evaluator.evaluate(Counted(), get_or_compute).n_correct == 144
    assert len(fits) == 12


@pytest.mark.parametrize(("min_cells", "expected"), [(601, 1), (600, 2)])
def test_folds_share_threads_from_the_models_size_up_with_the_same_result(min_cells, expected, monkeypatch):
    monkeypatch.setattr("core.evaluation.split_evaluator.N_THREADS", 2)
    monkeypatch.setattr(core.J48, "min_cells_for_threads", min_cells)
    encoded = EncodedDataset.from_data(*split_target("iris"))
    evaluator = SplitEvaluator(encoded, encoded, create_k_fold_splits(encoded.target, 10, 1))
    assert evaluator.count_threads(core.J48()) == expected
    assert evaluator.evaluate(core.J48()).n_correct == 144


def test_a_progress_callback_that_raises_cancels_the_tasks():
    ended = threading.Event()

    def run_until_cancelled():
        try:
            while not ended.wait(0.01):
                report_progress(0.5)
        finally:
            ended.set()

    def raise_interrupt(_):
        raise KeyboardInterrupt

    with progress_callback(raise_interrupt), pytest.raises(KeyboardInterrupt):
        run_concurrently([run_until_cancelled])
    was_stopped = ended.wait(10)
    ended.set()
    assert was_stopped


def test_blas_has_one_thread_inside_the_folds_and_is_restored_after():
    def get_thread_counts():
        return [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]

    inside = []
    with threadpool_limits(2):
        run_concurrently([lambda: inside.extend(get_thread_counts())] * 4)
        assert set(inside) <= {1} and set(get_thread_counts()) <= {2}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux gives each thread a priority.")
@pytest.mark.parametrize(
    ("is_serving", "long_work", "is_priority_lowered"),
    [(True, 0, True), (True, 1000, False), (False, 0, False)],
)
def test_only_a_servers_long_jobs_get_lower_priority(is_serving, long_work, is_priority_lowered, monkeypatch):
    def get_priority():
        return os.getpriority(os.PRIO_PROCESS, threading.get_native_id())

    monkeypatch.setattr(concurrency.is_serving, "is_set", lambda: is_serving)
    monkeypatch.setattr(concurrency, "LONG_RUNNING_SECONDS", long_work)
    initial_priority, inside = get_priority(), []
    run_concurrently([lambda: inside.append(get_priority())])
    assert inside == [19 if is_priority_lowered else initial_priority]
    assert get_priority() == initial_priority


def test_sections_divide_the_progress_equally():
    reports = []
    with progress_callback(reports.append), progress_section(1, 4), progress_section(1, 2):
        report_progress(0.5)
    assert np.allclose(reports, [0.25, 0.375, 0.4375])
