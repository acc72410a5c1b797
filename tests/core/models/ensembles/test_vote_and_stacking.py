import numpy as np
import pandas as pd
import pytest

import core

MEMBERS = '-B "weka.classifiers.trees.J48" -B "weka.classifiers.bayes.NaiveBayes"'


@pytest.mark.parametrize(
    ("line", "mean_error"),
    [
        (f"meta.Vote {MEMBERS} -R AVG", 0.2999),
        (f"meta.Vote {MEMBERS} -R PROD", 0.2629),
        (f"meta.Vote {MEMBERS} -R MAJ", 0.25),
        (f"meta.Vote {MEMBERS} -R MIN", 0.2845),
        (f"meta.Vote {MEMBERS} -R MAX", 0.3152),
        (f"meta.Stacking {MEMBERS} -M weka.classifiers.trees.J48", 0.3522),
    ],
)
def test_matches_weka_on_diabetes(dataset, line, mean_error):
    result = core.cross_validate(core.from_weka(line), *dataset("diabetes"))
    assert (result.n_correct, result.mean_absolute_error) == (576, pytest.approx(mean_error, abs=5e-5))


def test_wekas_default_member_is_zero_r(dataset):
    text = core.from_weka("meta.Vote").fit(*dataset("weather")).to_text()
    assert (
        "using the 'Average' combination rule \n\nAll the models:\n\nZeroR predicts class value: yes" in text
    )


@pytest.mark.parametrize("rule", ["product", "minimum"])
def test_members_that_veto_every_class_are_averaged(rule):
    X = pd.DataFrame({"a": list("uuvvvv"), "b": list("uuvvvv"), "c": list("uuvvvv")})
    model = core.Vote([core.OneR(), core.KNN(scaled=False), core.RandomTree(3)], rule).fit(X, list("xxyyyy"))
    model.members_[0] = core.OneR().fit(X, list("yyxxxx"))
    average = np.mean([member.predict_proba(X) for member in model.members_], axis=0)
    assert model.predict_proba(X) == pytest.approx(average)


@pytest.mark.parametrize(
    ("rule", "combine"), [("average", np.mean), ("median", np.median), ("maximum", np.max)]
)
def test_a_numeric_vote_combines_the_predictions(dataset, rule, combine):
    X, y = dataset("cpu")
    members = [core.LinearRegression(), core.MeanBaseline(), core.REPTreeRegressor()]
    predictions = core.VoteRegressor(members, rule).fit(X, y).predict(X)
    assert predictions == pytest.approx(combine([member.fit(X, y).predict(X) for member in members], axis=0))


@pytest.mark.parametrize("is_bagged", [False, True])
def test_the_meta_model_does_not_trust_a_member_that_memorises(is_bagged):
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 2)), rng.integers(0, 2, 300)
    stacking = core.Stacking([core.KNN()])
    fitted = core.Bagging(1, base=stacking).fit(X, y).members_[0] if is_bagged else stacking.fit(X, y)
    assert fitted.predict_proba(X).max() < 0.7


def test_a_member_must_suit_the_target(dataset):
    with pytest.raises(core.InputError, match="members must be one of GlassMine's classifiers"):
        core.Vote([core.LinearRegression()]).fit(*dataset("weather"))


def test_instance_weights_reach_the_members_and_the_meta_model(dataset):
    X, y = dataset("weather")
    model = core.Stacking(folds=2).fit(X, y, np.where(y == "yes", 0.5, 3))
    for fitted in (*model.members_, model.meta_):
        assert dict(zip(fitted.class_names_, fitted.class_weights_, strict=True)) == {"yes": 4.5, "no": 15}
