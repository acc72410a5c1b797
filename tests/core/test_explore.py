import numpy as np
import pandas as pd
import pytest
from scipy import stats

import core
from core.explore.association import measure_association
from core.explore.attributes import Attribute, bin_by_quartiles, limit_categories
from core.explore.ranking import rank_by_separation
from core.explore.selection import Condition, compute_region_mask
from core.explore.statistics import compute_box, summarise_attribute
from core.figures.explore.mosaic import Mosaic, build_mosaic_plot, describe_mosaic
from core.figures.explore.scatter import MAX_POINTS, build_scatter_plot, parse_selected_box
from core.prepare.row_filters import FilterRows
from core.setup import ModelSetup, Setup, StepSetup
from core.study.error_analysis import select_labelled_row_as_instance
from core.study.evaluator import cross_validate_model
from core.study.exploration import Exploration
from core.study.source import built_in_source
from core.study.study import Study


def explore(dataset, *steps, is_prepared=False):
    return Exploration(Study(Setup(dataset=dataset, steps=steps), built_in_source(dataset)), is_prepared)


def create_attribute(values, name="x"):
    return Attribute.from_series(pd.Series(values, name=name))


def select_region(exploration, **values):
    return [Condition(exploration.get_attribute(name), value) for name, value in values.items()]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sepallength", (4.3, 7.9, 5.843, 0.828, 0, 35, 9)),
        ("sepalwidth", (2, 4.4, 3.054, 0.434, 0, 23, 5)),
        ("petallength", (1, 6.9, 3.759, 1.764, 0, 43, 10)),
        ("petalwidth", (0.1, 2.5, 1.199, 0.763, 0, 22, 2)),
    ],
)
def test_iris_statistics_equal_wekas(name, expected):
    summary = explore("iris").summarise(name)
    values = summary.minimum, summary.maximum, summary.mean, summary.standard_deviation
    counts = summary.missing_count, summary.distinct_count, summary.unique_count
    assert (*values, *counts) == pytest.approx(expected, abs=5e-4)


def test_statistics_by_class_equal_pandas_with_missing_values():
    exploration = explore("titanic")
    expected = exploration.table.groupby("Survived")["Age"].describe().to_numpy()
    for label, summary in exploration.summarise_by_group("Age").items():
        moments = summary.row_count - summary.missing_count, summary.mean, summary.standard_deviation
        assert (*moments, summary.minimum, *summary.quartiles, summary.maximum) == pytest.approx(
            expected[label]
        )
    assert exploration.summarise("Age").missing_count == 177


@pytest.mark.parametrize("seed", range(5))
def test_integer_weights_equal_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    weights = rng.integers(1, 5, 30)
    table = pd.DataFrame({"a": rng.normal(size=30), "b": rng.normal(size=30)})
    table = table.assign(c=rng.choice([*"uv"], 30), d=rng.choice([*"xyz"], 30))
    repeated = table.loc[table.index.repeat(weights)]
    summary = summarise_attribute(create_attribute(table.a), weights.astype(float))
    assert (summary.mean, summary.standard_deviation, *summary.quartiles) == pytest.approx(
        (repeated.a.mean(), repeated.a.std(), *repeated.a.quantile([0.25, 0.5, 0.75]))
    )
    f_statistic = stats.f_oneway(*(values for _, values in repeated.groupby("c").a)).statistic
    expected = {
        "ab": stats.pearsonr(repeated.a, repeated.b).statistic,
        "cd": stats.contingency.association(pd.crosstab(repeated.c.to_numpy(), repeated.d.to_numpy())),
        "ca": np.sqrt(f_statistic / (f_statistic + len(repeated) - 2)),
    }
    for pair, value in expected.items():
        weighted = measure_association(
            *(create_attribute(table[name]) for name in pair), weights.astype(float)
        )
        unweighted = measure_association(*(create_attribute(repeated[name]) for name in pair))
        assert (weighted.value, unweighted.value) == pytest.approx((value, value))


def test_statistics_of_huge_constant_and_empty_attributes():
    huge = create_attribute([1e200, 2e200, 3e200])
    assert summarise_attribute(huge).standard_deviation == pytest.approx(1e200)
    assert measure_association(huge, create_attribute([3, 2, 1])).value == pytest.approx(-1)
    assert np.isnan(measure_association(huge, create_attribute([5, 5, 5])).value)
    assert np.isnan(summarise_attribute(create_attribute([np.nan, np.inf])).mean)


def test_whiskers_end_at_the_furthest_value_inside_the_fences():
    box = compute_box(create_attribute([1, 2, 3, 4, 5, 6, 7, 8, 30, np.nan]))
    assert (box.quartiles, box.whiskers, box.outliers.tolist()) == ((3, 5, 7), (1, 8), [30])


def test_quartile_bins_and_merged_categories():
    bins = bin_by_quartiles(create_attribute([1, 2, 3, 4, 5, np.nan]))
    assert (bins.categories, bins.codes.tolist()) == (("≤ 2", "(2, 3]", "(3, 4]", "> 4"), [0, 0, 1, 2, 3, -1])
    merged = limit_categories(create_attribute([*"abbbccd", None]), 3)
    assert (merged.categories, merged.codes.tolist()) == (("b", "c", "2 others"), [2, 0, 0, 0, 1, 1, 2, -1])


def test_iris_opens_on_the_petals():
    assert explore("iris").get_default_pair() == ("petallength", "petalwidth")


def test_ranking_finds_an_interaction_and_ignores_an_identifier():
    values = np.random.default_rng(0).normal(size=(8, 400))
    attributes = [create_attribute(column, f"x{index}") for index, column in enumerate(values)]
    attributes.append(create_attribute([f"id{row}" for row in range(400)], "id"))
    assert rank_by_separation(attributes, (values[2] * values[5] > 0).astype(np.int32)).pair == ("x2", "x5")


def test_ranking_finds_the_informative_pair_among_many_attributes():
    values = np.random.default_rng(0).normal(size=(300, 300))
    attributes = [create_attribute(column, f"x{index}") for index, column in enumerate(values)]
    labels = (values[70] + values[290] > 0).astype(np.int32)
    assert rank_by_separation(attributes, labels).pair == ("x70", "x290")


def test_thinning_keeps_proportions_and_outliers_and_a_selection_covers_all_rows():
    values = np.random.default_rng(0).uniform(size=(2, 20_000))
    values[:, 7], values[0, 8] = 50, np.nan
    x, y = map(create_attribute, values)
    groups = create_attribute(pd.Categorical(np.where(np.arange(20_000) % 10, "common", "rare")))
    plot = build_scatter_plot(x, y, groups, np.arange(20_000))
    common, rare = plot.figure.data
    assert len(common.x) + len(rare.x) == plot.drawn_count <= MAX_POINTS
    assert len(rare.x) / plot.drawn_count == pytest.approx(0.1, abs=0.02)
    assert common.x.max() == 50
    assert "of 19,999 points" in plot.describe_omissions() and "1 instance with" in plot.describe_omissions()
    assert compute_region_mask(parse_selected_box(x, y, {"x": [2, -1], "y": [-1, 2]})).sum() == 19_998


def test_a_box_selects_whole_categories_and_parses_dates():
    nominal = create_attribute(pd.Categorical([*"abc"]))
    dates = create_attribute(pd.to_datetime(["2024-01-01", "2024-02-01", "2024-03-01"]))
    conditions = parse_selected_box(
        nominal, dates, {"x": [0.2, 1.6], "y": ["2024-01-15 03:00:00.5", "2025-01-01"]}
    )
    assert conditions[0].values == ("a", "b")
    assert compute_region_mask(conditions).tolist() == [False, True, False]
    assert Condition.from_axis_range(create_attribute([1, 2, 3]), 1.1, 1.8).values == (1, 2)
    assert Condition.from_axis_range(nominal, -0.5, -0.4).values == ()


@pytest.mark.parametrize("action", ["keep", "drop"])
def test_the_filter_step_applies_to_exactly_the_selected_rows(action):
    exploration = explore("titanic")
    setup = exploration.add_filter(select_region(exploration, Age=(20, 30), Sex=("female",)), action)
    table = exploration.table
    is_selected = table.Age.between(20, 30) & (table.Sex == "female")
    assert exploration.study.with_setup(setup).table.index.equals(
        table.index[is_selected == (action == "keep")]
    )


def test_a_second_condition_is_ignored_until_it_is_switched_on():
    table = pd.DataFrame({"a": [1.0, 2, 3, np.nan], "b": [*"uvuv"]})
    step = FilterRows(column="a", comparison="between", number=2, second_column="b", second_categories=["u"])
    assert step.fit_transform(table).a.tolist() == [2, 3]
    assert step.set_params(has_second_condition=True).fit_transform(table).a.tolist() == [3]


def test_a_filter_goes_before_a_learned_step_unless_that_step_changed_its_attributes():
    exploration = explore("iris", StepSetup("normalise", (("columns", ("sepalwidth",)),)), is_prepared=True)
    setup = exploration.add_filter(select_region(exploration, petallength=(0, 2), petalwidth=(0, 9)), "drop")
    assert [step.kind for step in setup.steps] == ["filter", "normalise"]
    with pytest.raises(core.InputError, match="select in the raw table"):
        exploration.add_filter(select_region(exploration, petallength=(0, 2), sepalwidth=(0, 1)), "drop")


def test_errors_and_instances_follow_their_rows_through_a_filter():
    exploration = explore("iris", StepSetup("filter", (("column", "petallength"), ("number", 2))))
    predictions = exploration.align_predictions(
        cross_validate_model(exploration.study, ModelSetup("NaiveBayes"))
    )
    assert predictions.predicted.isna().tolist() == [True] * 50 + [False] * 100
    is_wrong = predictions.predicted.astype(object) != exploration.table["class"].astype(object)
    assert predictions.is_error.tolist() == [False] * 50 + is_wrong[50:].tolist()
    assert 0 < predictions.is_error.sum() < 15
    assert select_labelled_row_as_instance(exploration.study, 60).case_row == 11
    assert dict(select_labelled_row_as_instance(exploration.study, 0).case)["sepallength"] == 5.1


def test_mosaic_counts_equal_a_crosstab():
    exploration = explore("titanic")
    mosaic = Mosaic.from_attributes(
        *map(exploration.get_attribute, ("Pclass", "Sex")), exploration.groups, None
    )
    expected = exploration.table.groupby(["Pclass", "Sex", "Survived"], observed=False).size()
    assert mosaic.counts[:, :, :-1].ravel().tolist() == expected.tolist()
    assert (
        describe_mosaic(mosaic)
        == "With Pclass = 1 and Sex = female, 97% have Survived = yes, against 38% overall."
    )


def test_a_mosaic_with_the_target_on_an_axis_describes_its_largest_tile():
    exploration = explore("titanic")
    mosaic = Mosaic.from_attributes(
        *map(exploration.get_attribute, ("Survived", "Sex")), exploration.groups, None
    )
    expected = "The largest tile is Survived = no and Sex = male, with 53% of the instances."  # 468 of 891
    assert describe_mosaic(mosaic) == expected
    assert "<b>male, </b>n = 468" in str(build_mosaic_plot(mosaic))
