import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import core
from core.models.bayes.likelihoods import NormalDensities

STUDENT = pd.DataFrame({"student": ["yes"], "age": ["18-25"], "gender": ["male"]})


def index_by_class(breakdown, values):
    return dict(zip(breakdown.classes, values, strict=True))


@pytest.mark.parametrize(
    ("smoothing", "factors", "product", "posterior"),
    [(0, [4 / 5, 3 / 5, 4 / 5], 0.192, 0.8), (1, [5 / 7, 4 / 9, 5 / 7], 50 / 441, 25 / 34)],
)
def test_course_example_matches_hand_arithmetic(dataset, smoothing, factors, product, posterior):
    breakdown = core.NaiveBayes(smoothing).fit(*dataset("course")).explain(STUDENT)
    yes = breakdown.classes.index("yes")
    assert [factor.likelihoods[yes] for factor in breakdown.factors] == pytest.approx(factors)
    assert np.exp(breakdown.log_products[yes]) == pytest.approx(product)
    assert breakdown.posterior[yes] == pytest.approx(posterior)


@pytest.mark.parametrize(
    ("settings", "wind", "expected"),
    [
        ({"smoothing": 0}, "var", 3 / 7),
        ({}, "var", 200 / 389),
        ({"smooth_prior": False}, "var", 80 / 143),
        ({}, None, 0.70423),
    ],
)
def test_smoothing_conventions(settings, wind, expected):
    X = pd.DataFrame(
        {
            "hava": ["acik", "acik", "acik", "bulut", "yagmur", "acik"],
            "ruzgar": ["yok", "yok", "var", "yok", "var", "var"],
        }
    )
    model = core.NaiveBayes(**settings).fit(X, ["evet"] * 4 + ["hayir"] * 2)
    query = pd.DataFrame({"hava": ["acik"], "ruzgar": [wind]})
    assert model.predict_proba(query)[0, 0] == pytest.approx(expected, abs=1e-5)
    assert (model.explain(query).factors[1].likelihoods is None) == (wind is None)


def test_priors_can_be_overridden(dataset):
    model = core.NaiveBayes(0, priors={"yes": 1, "no": 9}).fit(*dataset("course"))
    breakdown = model.explain(STUDENT)
    assert index_by_class(breakdown, breakdown.priors) == pytest.approx({"yes": 0.1, "no": 0.9})
    assert index_by_class(breakdown, breakdown.posterior)["yes"] == pytest.approx(0.0384 / (0.0384 + 0.0864))


@pytest.mark.parametrize(
    "priors", [{"yes": 1}, {"yes": 0, "no": 0}, {"yes": -1, "no": 2}, {"yes": "x", "no": 1}, [0.5, 0.5]]
)
def test_invalid_priors_are_rejected(dataset, priors):
    with pytest.raises(core.InputError, match="prior"):
        core.NaiveBayes(priors=priors).fit(*dataset("course"))


def test_zero_counts_are_reported_even_if_every_product_is_zero():
    model = core.NaiveBayes(0).fit(pd.DataFrame({"u": list("aab"), "v": list("ccd")}), list("xxy"))
    one_zero = model.explain(pd.DataFrame({"u": ["a"], "v": ["c"]}))
    assert one_zero.ruled_out.tolist() == [False, True]
    assert not one_zero.all_ruled_out
    two_zeros = model.explain(pd.DataFrame({"u": ["a"], "v": ["d"]}))
    assert [factor.rules_out.tolist() for factor in two_zeros.factors] == [[False, True], [True, False]]
    assert two_zeros.all_ruled_out
    assert two_zeros.posterior == pytest.approx([2 / 3, 1 / 3])


def test_normal_distributions_match_weka(dataset):
    temperature = core.NaiveBayes().fit(*dataset("weather-numeric")).likelihoods_[1]
    assert temperature.means == pytest.approx([72.9697, 74.8364], abs=1e-4)
    assert temperature.deviations == pytest.approx([5.2304, 7.384], abs=1e-4)
    assert temperature.precision == pytest.approx(1.9091, abs=1e-4)


def test_the_far_upper_tail_is_as_accurate_as_the_lower():
    distribution = (
        core.NaiveBayes().fit(pd.DataFrame({"x": [-1, 0, 1, -1, 0, 1]}), list("aaabbb")).likelihoods_[0]
    )
    expected = norm.sf(9.5, scale=(2 / 3) ** 0.5) - norm.sf(10.5, scale=(2 / 3) ** 0.5)
    assert distribution.compute_log_likelihoods(np.array([-10.0, 10.0]))[:, 0] == pytest.approx(
        [np.log(expected)] * 2, abs=1e-9
    )


@pytest.mark.parametrize("step", [1e-4, 0.003, 0.02, 0.05, 1])
def test_a_likelihood_is_the_mean_density_over_the_rounding_interval(step):
    values = step * np.rint(np.linspace(0, 15, 61) / step)
    distribution = NormalDensities(step, np.zeros(1), np.ones(1), np.ones(1))
    areas = norm.sf(values - step / 2) - norm.sf(values + step / 2)
    assert distribution.compute_log_likelihoods(values)[:, 0] == pytest.approx(np.log(areas / step), abs=2e-9)


def test_merged_kernels_stay_close_to_the_full_sum():
    values = np.random.default_rng(0).exponential(size=4000)
    distribution = core.NaiveBayes(numeric="kernel").fit(values[:, None], [0] * 4000).likelihoods_[0]
    points = np.linspace(0, 6, 25)
    expected = norm.pdf(points[:, None], values, np.ptp(values) / 4000**0.5).mean(axis=1)
    assert len(distribution.centres[0]) < 2000
    assert distribution.compute_density(points)[:, 0] == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("numeric", ["normal", "kernel"])
def test_plotted_densities_integrate_to_one_and_include_the_query(dataset, numeric):
    X, y = dataset("iris")
    factor = core.NaiveBayes(numeric=numeric).fit(X, y).explain(X.assign(sepallength=12)).factors[0]
    values, densities = factor.curves()
    assert values.max() == 12
    assert np.trapezoid(densities, values, axis=0) == pytest.approx(1, abs=0.01)


def test_hundreds_of_columns_do_not_underflow():
    X = pd.DataFrame(np.tile([["a"], ["b"]], (1, 2000)))
    assert core.NaiveBayes().fit(X, ["x", "y"]).predict(X).tolist() == ["x", "y"]


@pytest.mark.parametrize(
    "model",
    [core.NaiveBayes(numeric=numeric) for numeric in ("normal", "kernel", "bins")]
    + [core.NaiveBayes(0), core.BayesNet(), core.BayesNet(smoothing=0)],
    ids=repr,
)
def test_the_factors_multiply_out_to_predict_proba(explain_queries, model):
    for breakdown, proba in explain_queries(model):
        likelihoods = [factor.likelihoods for factor in breakdown.factors if factor.likelihoods is not None]
        products = np.prod([breakdown.priors, *likelihoods], axis=0)
        assert proba == pytest.approx(products / products.sum() if products.any() else breakdown.priors)
        assert proba == pytest.approx(breakdown.posterior)


@pytest.mark.parametrize("model", [core.NaiveBayes(numeric="bins"), core.BayesNet(smoothing=1)], ids=repr)
def test_the_counted_rows_give_each_factor(explain_queries, mixed_dataset, model):
    X, y, _ = mixed_dataset
    breakdown, _ = explain_queries(model)[0]
    for factor in (factor for factor in breakdown.factors if factor.likelihoods is not None):
        for label, likelihood in index_by_class(breakdown, factor.likelihoods).items():
            rows = factor.counted_rows(X, y, label)
            assert likelihood == pytest.approx(
                (rows.numerator.sum() + 1) / (rows.denominator.sum() + len(factor.model.counts))
            )


@pytest.mark.parametrize("numeric", ["normal", "kernel"])
def test_an_empty_class_is_never_predicted_from_a_density(numeric):
    y = pd.Series(pd.Categorical(list("aaabbb"), ["ghost", "a", "b"]))
    model = core.NaiveBayes(numeric=numeric).fit(pd.DataFrame({"x": [10, 11, 12, 20, 21, 22]}), y)
    queries = pd.DataFrame({"x": [0, 1, -1e6, 1e6, None]})
    assert "ghost" not in model.predict(queries)
    assert model.explain(queries).posterior == pytest.approx(model.declared_proba(queries)[0])
    assert model.declared_proba(queries)[-1] == pytest.approx([1 / 9, 4 / 9, 4 / 9])  # as in Weka


def test_only_the_set_of_priors_that_matches_the_classes_is_used(dataset):
    sets = [{"red": 1, "green": 1}, {"yes": 1, "no": 3}]
    model = core.NaiveBayes(priors=sets).fit(*dataset("course"))
    assert dict(zip(model.class_names_, model.priors_, strict=True)) == {"yes": 0.25, "no": 0.75}
    assert core.NaiveBayes(priors=sets).fit(*dataset("iris")).priors_ == pytest.approx([1 / 3] * 3)


def test_the_deviation_of_huge_numbers_does_not_overflow():
    X = pd.DataFrame({"x": np.array([1, 3, 2, 4]) * 1e300})
    distribution = core.NaiveBayes().fit(X, list("aabb")).likelihoods_[0]
    assert distribution.deviations == pytest.approx([1e300, 1e300])
