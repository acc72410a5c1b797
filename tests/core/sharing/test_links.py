import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.models.catalogue import MODELS, REGRESSORS
from core.models.meta.cost_matrix import CostMatrixParameter
from core.models.meta.parameter_grid import GridParameter
from core.models.nested import ModelListParameter, ModelParameter
from core.parameters import Choice, Number, Switch
from core.playground.shapes import generate_shape
from core.prepare import parameters as kinds
from core.prepare.catalogue import STEPS, make_step
from core.prepare.nested import StepListParameter
from core.setup import ModelSetup, Setup, StepSetup, page_settings, playground, registry
from core.sharing.json_values import to_hashable
from core.sharing.links import encode_query, read_link, write_link
from core.sharing.setup_file import read_setup_file, write_setup_file
from core.sharing.validation import validate_against_tables
from core.study.source import built_in_source

quick = settings(max_examples=150, derandomize=True, deadline=None)
texts = st.text(max_size=6) | st.sampled_from(
    ["1", "true", "null", "NaN", '"a"', "[1]", "a&b=c", " 2", "1e999"]
)
scalars = (
    texts | st.none() | st.booleans() | st.integers(-9, 9) | st.floats(allow_nan=False, allow_infinity=False)
)


def generate_tuples(items, max_size=3):
    return st.lists(items, max_size=max_size).map(tuple)


def generate_pairs(values):
    return st.dictionaries(texts, values, max_size=3).map(lambda overrides: tuple(overrides.items()))


def generate_parameter_values(parameter):
    if isinstance(parameter, Number):
        is_integer = parameter.is_integer
        return (
            st.integers(int(parameter.low), int(parameter.high))
            if is_integer
            else st.floats(parameter.low, parameter.high)
        )
    if isinstance(parameter, Choice):
        return st.sampled_from([option.value for option in parameter.options])
    if isinstance(parameter, ModelParameter | ModelListParameter):
        kinds_and_settings = (
            ["LinearRegression"] if parameter.is_numeric else ["OneR", ("J48", (("min_leaf", 5),))]
        )
        model = st.sampled_from(kinds_and_settings)
        return model if isinstance(parameter, ModelParameter) else st.lists(model, min_size=1, max_size=3)
    by_kind = {
        CostMatrixParameter: st.sampled_from([(), ((0.0,),), ((0.0, 1.5), (5.0, 0.0))]),
        GridParameter: st.sampled_from([(), (("k", (1, 3)),), (("C", (0.1,)), ("pruned", (True, False)))]),
        StepListParameter: st.sampled_from([(), ("smote", ("discretise", {"columns": ["a&b"], "bins": 3}))]),
        Switch: st.booleans(),
        kinds.Renaming: generate_pairs(texts),
        kinds.PickSeveral: generate_tuples(texts, 14),
        kinds.Texts: generate_tuples(texts.filter(str.strip)),
        kinds.Numbers: generate_tuples(st.floats(-9, 9)),
        kinds.Text | kinds.PickOne: texts,
    }
    priors = generate_pairs(st.floats(0.1, 9)).filter(bool)
    return next(
        (strategy for kind, strategy in by_kind.items() if isinstance(parameter, kind)),
        priors | generate_tuples(priors),
    )


def get_parameters(kind):
    return (make_step(kind) if kind in STEPS else ModelSetup(kind)).parameters


def generate_components(make, names):
    def generate_component(kind):
        overrides = st.fixed_dictionaries(
            {},
            optional={
                parameter.name: generate_parameter_values(parameter) for parameter in get_parameters(kind)
            },
        )
        return st.builds(
            make, st.just(kind), overrides.map(lambda values: tuple(values.items())), st.booleans()
        )

    return st.one_of(*map(generate_component, names))


def generate_typed_values(parameter):
    if parameter is playground.POINTS.parameter:
        return st.builds(lambda seed: generate_shape("moons", 20, 10, seed).code, st.integers(0, 9))
    if parameter is playground.PLANE.parameter:
        return st.just(("x", 0.0, 1.5, "a&b", -2.0, 2.0, "class", "A", "B", "C", "D", 0))
    if isinstance(parameter, registry.ListOf):
        return generate_tuples(generate_typed_values(parameter.item))
    if isinstance(parameter, registry.Record):
        return st.tuples(*map(generate_typed_values, parameter.fields))
    by_type = {
        registry.Identifier: st.sampled_from(["J48-2", "k", "7"]),
        registry.Text: texts,
        registry.Index: st.integers(0, 99),
        registry.Scalar: scalars.filter(lambda value: value is not None),
    }
    return by_type[type(parameter)] if type(parameter) in by_type else generate_parameter_values(parameter)


page_values = st.one_of(
    st.tuples(
        st.just(f"{key}.x" if setting.is_family else key),
        generate_typed_values(setting.parameter).map(setting.parameter.validate),
    )
    for key, setting in registry.REGISTRY.items()
    if setting
    not in (page_settings.BAYES_PRIORS_TARGET, page_settings.BAYES_PRIORS_ASIDE)  # Setup derives them
)
models = generate_components(ModelSetup, [*MODELS, *REGRESSORS]) | generate_components(
    ModelSetup, ["J48", "NaiveBayes"]
)
setups = st.builds(
    Setup,
    dataset=texts,
    target=st.none() | texts,
    left_out=st.none() | generate_tuples(texts, 14),
    steps=generate_tuples(generate_components(StepSetup, STEPS)),
    case_row=st.none() | st.integers(1, 99),
    case=generate_pairs(scalars),
    models=generate_tuples(models, 5) | generate_tuples(models).map(lambda more: Setup().models + more),
    folds=st.integers(2, 20),
    seed=st.integers(0, 99),
    view=st.lists(page_values, max_size=4).map(lambda overrides: tuple(dict(overrides).items())),
    validation=st.sampled_from(["folds", "repeated", "split"]),
    repeats=st.integers(2, 10),
    train_percent=st.integers(10, 90),
    test_table=st.none() | texts,
)


def open_link(text):
    return read_link(parse_qs(text, keep_blank_values=True))


@quick
@given(setups)
def test_any_setup_round_trips_through_its_link_and_its_file(setup):
    for shared in (
        open_link(encode_query(write_link(setup))),
        read_setup_file(write_setup_file(setup, {})).shared,
    ):
        assert repr(shared.setup) == repr(setup)  # which tells 1 from True and 1.0
        assert not shared.dropped
        assert not shared.notices


def test_a_link_stores_only_overrides():
    assert encode_query(write_link(Setup("iris"))) == "data=iris&v=3"
    setup = Setup("iris", folds=5).with_model(Setup().model("J48").with_settings(min_leaf=5))
    assert encode_query(write_link(setup)) == "data=iris&folds=5&J48.min_leaf=5&v=3"
    assert open_link("data=iris&utm_source=mail").setup == Setup("iris")


def test_setups_of_other_datasets_round_trip():
    weather = Setup("weather", "windy", steps=(StepSetup("duplicates"),))
    assert open_link(encode_query(write_link(Setup("iris"), [weather]))).setups_by_dataset == {
        "weather": weather
    }


def test_an_invalid_link_keeps_valid_fields_and_reports_each_dropped_field():
    shared = open_link(
        "data=iris&target=gone&folds=1&seed=7&J48.min_leaf=4&J48.confidence=high&J49.x=1&step1=wash&"
        "step2=discretise&step2.bins=-1&case.petalwidth=wide&view.a={}&view.b=1e999&colour=red"
    )
    validate_against_tables(shared, built_in_source)
    j48 = Setup().model("J48").with_settings(min_leaf=4)
    assert shared.setup == Setup(
        "iris", seed=7, steps=(StepSetup("discretise"),), case=(("petalwidth", "wide"),)
    ).with_model(j48)
    lost = {"target", "folds", "J48.confidence", "J49", "step1", "step2.bins", "view.a", "view.b", "colour"}
    assert set(shared.dropped) == lost


def test_an_instance_that_is_invalid_for_the_table_is_reported():
    shared = open_link("data=course&case.age=99&case.height=2&case.gender=male&row=50")
    validate_against_tables(shared, built_in_source)
    assert set(shared.dropped) == {"case.age", "case.height", "row"}
    assert shared.setup.case == (("gender", "male"),)


NAMES = [
    "data",
    "target",
    "left_out",
    "row",
    "folds",
    "validation",
    "test",
    "compare",
    "models",
    "v",
    "step1",
]
NAMES += ["step1.names", "step1.columns", "step1.cuts", "step1-off", "J48.pruned", "NaiveBayes.priors"]
NAMES += [
    "NaiveBayes.numeric",
    "case.Age",
    "case.Sex",
    "view.x",
    "view.compare model",
    "view.compare parameter",
    "view.compare figure",
    "view.trees.node",
    "view.bayes.pick",
    "view.compare datasets",
    "view.trees",
    "on.iris/target",
    "on./on./on./x",
]
anything = st.recursive(
    scalars | st.floats() | st.just(10**400),
    lambda inner: st.lists(inner) | st.dictionaries(texts, inner),
    max_leaves=5,
)
words = (
    anything.map(json.dumps)
    | texts
    | st.sampled_from(["rename", "own_cuts", "J48", "J48 (seed 2) #2", "1 to 40", '"\\ud800"'])
)


@quick
@given(st.dictionaries(st.sampled_from(NAMES) | texts, st.lists(words, min_size=1, max_size=2)))
def test_any_query_gives_a_setup_that_can_be_hashed_and_shared_again(query):
    shared = read_link(query)
    validate_against_tables(shared, built_in_source)
    assert hash(open_link(encode_query(write_link(shared.setup))).setup) == hash(shared.setup)


@pytest.mark.parametrize("query", [{"view.a": ["x" * 20_000]}, {"left_out": ["a"] * 901}])
def test_a_huge_link_is_rejected(query):
    with pytest.raises(InputError, match="over the limit"):
        read_link(query)


@pytest.mark.parametrize("depth", [50, 2000])
def test_deep_nesting_is_dropped(depth):
    assert "nested" in read_link({"view.a": ["[" * depth + "]" * depth]}).dropped["view.a"]


@pytest.mark.parametrize("name", ["../data/iris.arff", __file__, "iris.arff", "own:grades.csv"])
def test_a_link_cannot_name_a_path_or_an_uploaded_table(name):
    for field in "data", "test":
        shared = read_link({field: [name]})
        validate_against_tables(shared, built_in_source)
        assert shared.setup == Setup()
        assert "not here" in shared.dropped[field]


def test_a_link_from_a_later_release_is_reported():
    assert "newer" in open_link("data=iris&v=4").notices[0]


def test_the_names_and_defaults_of_version_1_still_hold():
    """A stored link leaves defaults out. If this fails, read version 1 as before and write a version 2."""
    recorded = json.loads((Path(__file__).parent / "samples/names-v1.json").read_text(encoding="utf-8"))
    for kind, settings_of_kind in recorded.items():
        parameters = {parameter.name: parameter for parameter in get_parameters(kind)}
        for name, (default, *options) in settings_of_kind.items():
            assert parameters[name].default == to_hashable(default), (kind, name)
            assert [parameters[name].validate(option) for option in options] == options
    defaults = tuple(
        ModelSetup(kind, is_compared=True) for kind in ("J48", "NaiveBayes", "Logistic", "KStar")
    )
    assert replace(open_link("v=1").setup, view=()) == Setup(
        "titanic", models=defaults, folds=10, seed=1, validation="folds", repeats=10, train_percent=66
    ).with_clustering(method="kmeans")
