import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import core


def test_the_weather_example():
    table = core.load_dataset("weather-numeric")
    model = core.NaiveBayes(smoothing=0, numeric="textbook").fit(table.iloc[:, :-1], table["play"])
    breakdown = model.explain(pd.DataFrame([["sunny", 66, 90, "TRUE"]], columns=table.columns[:-1]))
    assert breakdown.factors[1].likelihoods[breakdown.classes.index("yes")] == pytest.approx(0.0340, abs=5e-5)
    assert breakdown.posterior[breakdown.classes.index("no")] == pytest.approx(0.7921, abs=5e-5)


@pytest.mark.parametrize("seed", range(5))
def test_likelihoods_are_scipys_density_of_pandas_moments(seed):
    rng = np.random.default_rng(seed)
    values = pd.Series(rng.normal(size=40).round(seed) * 10.0**seed).mask(rng.random(40) < 0.1)
    labels = rng.integers(0, 3, 40)
    model = core.NaiveBayes(numeric="textbook").fit(pd.DataFrame({"x": values}), labels)
    breakdown = model.explain(pd.DataFrame({"x": [0.37]}))
    moments = values.groupby(labels).agg(["mean", "std"]).loc[list(breakdown.classes)]
    assert breakdown.factors[0].likelihoods == pytest.approx(norm.pdf(0.37, moments["mean"], moments["std"]))


def test_a_class_with_zero_variance_is_predicted():
    X = pd.DataFrame({"x": [0.1, 0.1, 0.1, 5.0, 9.0, 10.0]})
    model = core.NaiveBayes(numeric="textbook").fit(X, list("aaabcc"))
    assert model.predict(X).tolist() == list("aaabcc")
    assert np.isfinite(model.predict_proba(pd.DataFrame({"x": [1e300]}))).all()
