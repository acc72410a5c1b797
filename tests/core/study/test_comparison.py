import numpy as np
import pytest
from joblib import parallel_config

import core
from core.export import results
from core.figures.compare.measures import build_results_grid
from core.setup import ModelSetup
from core.study import validation_curves
from core.study.api import compare, compare_datasets
from core.study.comparison import index_by_label


def test_two_models_of_one_kind_get_distinct_labels():
    models = [core.J48(), core.J48(min_leaf=5, pruned=False), core.J48(), core.KStar(blend=60)]
    names = list(index_by_label([ModelSetup.from_estimator(model) for model in models]))
    assert names == ["J48", "J48 (min leaf 5, pruned off)", "J48 #2", "KStar (blend 60)"]


def test_every_export_labels_a_single_model_with_its_changed_settings():
    comparison = compare(core.load_dataset("iris"), [core.from_weka("J48 -M 40")])
    assert "J48 (min leaf 40) & " in results.to_latex(build_results_grid(comparison))
    assert results.build_predictions_table(comparison)["model"][0] == "J48 (min leaf 40)"
    assert results.build_fold_scores_table(comparison)["model"][0] == "J48 (min leaf 40)"
    assert "J48 (min leaf 40) leads" in results.summary(comparison)


def test_failing_models_do_not_affect_the_others(monkeypatch):
    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr(core.OneR, "_learn", run_out)
    comparison = compare(core.load_dataset("iris"), [core.OneR(), core.LinearRegression(), core.J48()])
    assert [(entry.name, entry.result.n_correct) for entry in comparison.entries] == [("J48", 144)]
    assert "MemoryError" in comparison.failures["OneR"]
    assert "predicts numbers" in comparison.failures["Linear regression"]


def test_a_learning_curve_ends_at_the_full_result():
    study = compare(core.load_dataset("iris"), []).study
    points = validation_curves.plan_learning_curve(study, ModelSetup("J48"))
    losses = [loss.weka for loss in validation_curves.compute_losses(study, points)]
    assert [point.x for point in points] == [7, 14, 27, 54, 81, 108, 135]
    assert losses[0] > 0.15 and losses[-1] == pytest.approx(6 / 150)
    assert validation_curves.estimate_curve_seconds(study, points) == 0


def test_a_sweep_passes_through_the_current_value_and_keeps_the_other_settings():
    table, model = (
        core.load_dataset("diabetes"),
        ModelSetup.from_estimator(core.J48(confidence=0.1, min_leaf=37)),
    )
    study = compare(table, []).study
    points = validation_curves.plan_validation_curve(
        model, model.parameters[1], study.setup.selected_validation
    )
    losses = dict(
        zip((point.x for point in points), validation_curves.compute_losses(study, points), strict=True)
    )
    for min_leaf in 2, 37:
        alone = core.cross_validate(
            core.J48(confidence=0.1, min_leaf=min_leaf), table.iloc[:, :-1], table["class"]
        )
        assert losses[min_leaf].weka == pytest.approx(alone.error_rate)


@pytest.mark.parametrize("backend", ["sequential", "loky"])
@pytest.mark.slow
def test_several_datasets_give_wekas_counts_also_in_other_processes(backend):
    tables = {name: core.load_dataset(name) for name in ("iris", "cpu", "vote")}
    with parallel_config(backend=backend, n_jobs=2):
        tournament = compare_datasets(tables, [core.J48(), core.NaiveBayes()])
    assert np.allclose(1 - tournament.losses.loc[["iris", "vote"]], [[0.96, 0.96], [419 / 435, 392 / 435]])
    assert list(tournament.failures) == [("cpu", "J48"), ("cpu", "Naive Bayes")]
    assert tournament.ranking.mean_ranks.tolist() == [1.25, 1.75]
