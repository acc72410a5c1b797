"""Whatever runs in a worker process gives the same result there, and whatever stays can be cancelled."""

from concurrent.futures import CancelledError

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.base import clone
from sklearn.svm import SVC

import core
from core import worker
from core.clustering.catalogue import METHODS
from core.models.catalogue import MODELS, REGRESSORS
from core.models.support_vectors import svm
from core.prepare.catalogue import STEPS
from core.prepare.preparation import Preparation
from core.progress import progress_callback

BUILT_STEPS = [
    kind.step(**settings)
    for kind in STEPS.values()
    for settings in (
        [
            {"method": option.value}
            for parameter in kind.step.parameters
            if parameter.name == "method"
            for option in parameter.options
        ]
        or [{}]
    )
]


@pytest.fixture(scope="module")
def iris():
    yield core.load_dataset("iris")
    worker.stop_workers()


@pytest.fixture
def run_in_workers(monkeypatch):
    def run(compute):
        with monkeypatch.context() as patch:
            for module in worker, svm:
                patch.setattr(module, "MAX_UNINTERRUPTED_SECONDS", -1)
            return compute()

    return run


@pytest.mark.parametrize("kind", (MODELS | REGRESSORS).values(), ids=lambda kind: kind.key)
@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.slow
def test_a_model_is_the_same_from_a_worker(kind, iris, run_in_workers):
    X, y = iris.iloc[:, 1:4], iris.iloc[:, 0 if kind.key in REGRESSORS else -1]

    def predict():
        model = kind.estimator().fit(X, y)
        return model.predict(X) if kind.key in REGRESSORS else model.predict_proba(X)

    assert run_in_workers(predict) == pytest.approx(predict())


@pytest.mark.parametrize("method", METHODS)
def test_clusters_are_the_same_from_a_worker(method, iris, run_in_workers):
    def get_labels():
        return core.cluster(iris.iloc[:, :-1], method).labels.tolist()

    assert run_in_workers(get_labels) == get_labels()


@pytest.mark.parametrize(
    "step", BUILT_STEPS, ids=lambda step: f"{type(step).__name__}{vars(step).get('method', '')}"
)
def test_a_step_is_the_same_from_a_worker(step, iris, run_in_workers):
    table = iris.copy()
    table.iloc[::9, 1] = np.nan

    def prepare():
        try:
            return Preparation([clone(step)], table, table.columns[-1], {"other": iris[:5]}).result.table
        except core.InputError as error:
            return pd.DataFrame([str(error)])

    pd.testing.assert_frame_equal(run_in_workers(prepare), prepare())


@pytest.mark.parametrize("kind", MODELS.values(), ids=lambda kind: kind.key)
def test_a_quick_fit_starts_no_process(kind, monkeypatch):
    monkeypatch.setattr(worker._pool, "acquire", lambda _: pytest.fail("A worker was requested."))
    table = core.load_dataset("credit-g")
    assert len(kind.estimator().fit(table.iloc[:, :-1], table.iloc[:, -1]).predict(table[:3])) == 3


@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_an_svm_past_its_iteration_limit_is_fitted_to_the_end(monkeypatch):
    X = np.random.default_rng(0).random((200, 2))
    X[:2], y = [[0, 0], [1, 1]], np.arange(200) % 2  # the range is already 0 to 1
    monkeypatch.setattr(svm, "ITERATION_SECONDS_PER_ROW", 1)
    expected = SVC(gamma=1.0).fit(X, y).decision_function(X)
    assert core.SVM("rbf").fit(X, y).machines_.compute_decisions(X)[:, 0] == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_a_slow_svm_on_a_small_table_is_killed():
    X, pids = np.random.default_rng(0).random((600, 4)), set()

    def cancel_once_in_a_worker(_):
        pids.update(busy.process.pid for busy in worker._pool._busy)
        if pids:
            raise CancelledError

    with progress_callback(cancel_once_in_a_worker), pytest.raises(CancelledError):
        core.SVM(cost=10_000, degree=5).fit(X, np.arange(600) % 2)
    assert not any(map(psutil.pid_exists, pids))
