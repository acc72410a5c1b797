import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

import core
from core.models.catalogue import MODELS, ModelKind
from core.models.nested import ModelListParameter, ModelParameter, NestedModel
from core.models.weka_schemes import format_scheme
from core.setup import ModelSetup, Setup
from core.sharing.links import read_link, write_link
from core.sharing.redaction import PrivateTexts
from core.study.comparison import label_model

BASE = ModelParameter(name="base", label="Base", help="", default=NestedModel("OneR"), flag="-W")
MEMBERS = ModelListParameter(
    name="members", label="Members", help="", default=(NestedModel("ZeroR"),), flag="-B"
)


class Wrapper(core.ZeroR):
    parameters = (BASE, MEMBERS)

    def __init__(self, base=None, members=None):
        self.base = base
        self.members = members


@pytest.fixture(autouse=True)
def register_wrapper(monkeypatch):
    monkeypatch.setitem(MODELS, "Wrapper", ModelKind(Wrapper, "Wrapper", "meta.Wrapper"))


def create_nested_model():
    return Wrapper(Wrapper(core.J48(min_leaf=5)), [core.KNN(3), Wrapper(members=[core.OneR(3)])])


def test_a_nested_line_is_parsed_and_formatted():
    line = r'meta.Wrapper -B "lazy.IBk -K 3" -W meta.Wrapper -B "Wrapper -B \"OneR -B 3\"" -- -W J48 -- -M 5'
    setup = ModelSetup.from_estimator(core.from_weka(line))
    assert setup == ModelSetup.from_estimator(create_nested_model())
    formatted = format_scheme(NestedModel(setup.kind, setup.settings))
    assert ModelSetup.from_estimator(core.from_weka(formatted)) == setup


def test_trailing_options_without_a_class_go_to_the_default_base():
    assert core.from_weka("Wrapper -- -B 3").base.get_params() == core.OneR(3).get_params()


def test_a_link_restores_nested_models():
    setup = Setup().with_compared_model(ModelSetup.from_estimator(create_nested_model()))
    decoded = read_link(write_link(setup))
    assert (decoded.setup, decoded.dropped) == (setup, {})


def test_private_priors_of_a_base_model_are_redacted():
    bayes = core.NaiveBayes(priors={"secret": 1, "other": 2})
    setup, texts = Setup(models=(ModelSetup.from_estimator(Wrapper(bayes, [bayes])),)), PrivateTexts()
    texts.record(setup)
    assert "secret" in str(write_link(setup))
    assert "secret" not in str(write_link(texts.redact(setup, None)))


def test_a_built_model_exposes_nested_parameters_to_scikit_learn():
    model = clone(ModelSetup.from_estimator(create_nested_model()).build())
    assert model.get_params()["base__base__min_leaf"] == 5


def test_labels_and_scripts_name_the_base_model():
    setup = ModelSetup.from_estimator(Wrapper(core.J48(min_leaf=5)))
    assert label_model(setup) == "Wrapper (base J48 (min leaf 5))"
    assert repr(setup.value("base")) == "core.J48(min_leaf=5)"
    assert ModelSetup.from_estimator(Wrapper(core.OneR())).settings == ()


@pytest.mark.parametrize(
    "value", ["LMT", 3, core.J48, core.LinearRegression(), LogisticRegression(), ("J48", (1,)), core.J48(7)]
)
def test_invalid_base_models_are_rejected(value):
    with pytest.raises(core.InputError, match="must be"):
        Wrapper(value).check_parameters()


def test_nesting_is_limited():
    model = Wrapper()
    model.base = model
    with pytest.raises(core.InputError, match="levels deep"):
        model.check_parameters()
    with pytest.raises(core.InputError, match="levels deep"):
        core.from_weka("Wrapper" + " -W Wrapper --" * 500)
