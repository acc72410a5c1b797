import tracemalloc

import numpy as np
import pandas as pd
import pytest

import core
from core.cli import main
from core.data.size import ProblemSize
from core.evaluation import split_evaluator
from core.evaluation.dataset import EncodedDataset
from core.evaluation.splits import create_k_fold_splits
from core.memory import BUDGET_VARIABLE, MemoryBudgetError
from core.models.catalogue import BASELINE, MODELS, REGRESSION_BASELINE, REGRESSORS

MODEL_KINDS = [
    kind for key, kind in (MODELS | REGRESSORS).items() if key not in (BASELINE, REGRESSION_BASELINE)
]


def make_table(row_count, category_count, class_count):
    generator = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "code": pd.Categorical([f"c{index % category_count}" for index in range(row_count)]),
            "x": generator.random(row_count),
            "kind": pd.Categorical(
                [f"k{label}" for label in generator.integers(class_count, size=row_count)]
            ),
        }
    )


@pytest.fixture(scope="module")
def many_categories():
    return make_table(60_000, 29_000, 200)


def test_logistic_rejects_millions_of_coefficients_before_allocating_them(many_categories):
    tracemalloc.start()
    try:
        with pytest.raises(
            MemoryBudgetError, match=r"budget is 2,000 MB\. Leave out 'code', which has 29,000"
        ):
            core.Logistic().fit(many_categories[["code"]], many_categories["kind"])
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 29_000 * 200 * 8  # less than one copy of the coefficients
    table = EncodedDataset.from_data(many_categories[["code"]], many_categories["kind"]).table
    assert MODELS["Logistic"].seconds(table, 200) == 0  # so that no page asks for approval first


@pytest.mark.parametrize("kind", MODEL_KINDS, ids=lambda kind: kind.key)
def test_every_model_checks_the_budget_before_fitting(kind, many_categories, monkeypatch):
    monkeypatch.setenv(BUDGET_VARIABLE, "1")
    model = kind.estimator()
    # A model with steps of its own leaves the check to its base model, as the steps change the table's size.
    checked_type = type(model.get_base().build()) if "steps" in model.get_params() else kind.estimator
    monkeypatch.setattr(checked_type, "_learn", lambda *_: pytest.fail("The fit began."))
    y = many_categories["x" if kind.key in REGRESSORS else "kind"]
    with pytest.raises(MemoryBudgetError, match=f"{checked_type.__name__} on 60,000 rows.*budget is 1 MB"):
        model.fit(many_categories[["code", "x"]], y)


@pytest.mark.parametrize(
    "model",
    [core.Logistic(max_iterations=12), core.LDA(), core.QDA(), core.NaiveBayes(), core.MultiResponse()],
    ids=repr,
)
@pytest.mark.filterwarnings("ignore:lbfgs failed to converge")
def test_an_estimate_is_near_the_traced_peak(model):
    table = make_table(6000, 3000, 30)
    problem = EncodedDataset.from_data(table[["code", "x"]], table["kind"])
    problem.fit(model, problem.table.get_all_rows()[:100])  # imports and compiles
    tracemalloc.start()
    try:
        problem.fit(model, problem.table.get_all_rows())
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0.7 < model.estimate_memory(ProblemSize.from_table(problem.table, 30)) / peak_bytes < 5


def test_boosted_trees_are_rejected_once_their_size_is_known(monkeypatch):
    monkeypatch.setenv(BUDGET_VARIABLE, "10")
    table = make_table(3000, 3, 2)
    with pytest.raises(MemoryBudgetError, match="500 rounds"):
        core.BoostedTrees(500).fit(table[["code", "x"]], table["kind"])
    with pytest.raises(MemoryBudgetError, match="2,000 rounds"):
        core.AdaBoost(2000, depth=12).fit(table[["code", "x"]], table["kind"])


@pytest.mark.parametrize(("budget_mb", "expected"), [(300, 1), (700, 2), (9000, 8)])
def test_folds_that_run_together_share_the_budget(budget_mb, expected, many_categories, monkeypatch):
    monkeypatch.setenv(BUDGET_VARIABLE, str(budget_mb))
    monkeypatch.setattr(split_evaluator, "N_THREADS", 8)
    monkeypatch.setattr(core.J48, "estimate_memory", lambda *_: 300 << 20)
    problem = EncodedDataset.from_data(many_categories[["x"]], many_categories["x"] > 0.5)
    assert (
        split_evaluator.SplitEvaluator(
            problem, problem, create_k_fold_splits(problem.target, 10, 1)
        ).count_threads(core.J48())
        == expected
    )


def test_the_command_line_reports_an_exceeded_budget(tmp_path, monkeypatch, capsys):
    make_table(3000, 1000, 50).to_csv(path := tmp_path / "table.csv", index=False)
    monkeypatch.setenv(BUDGET_VARIABLE, "10")
    main(["compare", str(path), "--model", "Logistic"])
    assert "the memory budget is 10 MB" in " ".join("".join(capsys.readouterr()).split())


@pytest.mark.parametrize("text", ["2GB", "0", "-5", "1.5"])
def test_a_malformed_budget_is_named(text, monkeypatch):
    monkeypatch.setenv(BUDGET_VARIABLE, text)
    with pytest.raises(core.InputError, match=f"{BUDGET_VARIABLE} is '{text}'"):
        core.ZeroR().fit([[0], [1]], [0, 1])
