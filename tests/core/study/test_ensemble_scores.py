import pytest

from core.setup import ModelSetup, Setup, StepSetup
from core.study.ensembles import score_ensemble
from core.study.evaluator import cross_validate_model, get_fold_validation
from core.study.source import built_in_source
from core.study.study import Study
from core.study.tree_analysis import get_tree_metric


def create_study(dataset_id, **fields):
    return Study(Setup(dataset_id, folds=3, **fields), built_in_source(dataset_id))


@pytest.mark.parametrize(
    ("dataset_id", "kind", "steps"),
    [
        ("labor", "RandomForest", (StepSetup("discretise"),)),
        ("cpu", "RandomForestRegressor", ()),
        ("weather", "AdaBoost", ()),
    ],
)
def test_each_size_has_the_score_of_its_own_cross_validation(dataset_id, kind, steps):
    study = create_study(dataset_id, steps=steps)
    models = [ModelSetup(kind).with_settings(n_trees=count) for count in range(1, 5)]
    scores = score_ensemble(study, models[-1], get_fold_validation(study.setup))
    expected = [get_tree_metric(cross_validate_model(study, model)) for model in models]
    assert scores.stages == pytest.approx(expected)
    assert scores.members[0] == pytest.approx(expected[0])


@pytest.mark.parametrize("kind", ["Vote", "Stacking"])
def test_different_members_have_the_scores_of_their_own_cross_validations(kind):
    study = create_study("labor")
    scores = score_ensemble(study, ModelSetup(kind), get_fold_validation(study.setup))
    expected = [cross_validate_model(study, ModelSetup(key)).accuracy for key in ("J48", "NaiveBayes", kind)]
    assert [*scores.members, *scores.stages] == pytest.approx(expected)
