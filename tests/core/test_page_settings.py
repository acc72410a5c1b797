import pytest

from core.errors import InputError
from core.setup import Setup, page_settings
from core.setup.registry import REGISTRY, Index, PageSetting, Scope, Text, declare, validate_setting


def test_a_setting_has_its_default_until_it_is_set_and_after_it_is_unset():
    setup = Setup().with_setting(page_settings.THRESHOLD, 0.2)
    assert (Setup().get_setting(page_settings.THRESHOLD), setup.get_setting(page_settings.THRESHOLD)) == (
        0.5,
        0.2,
    )
    assert setup.with_setting(page_settings.THRESHOLD, None) == Setup()


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("compare.threshold", 2),
        ("trees.phase", "Growing"),
        ("trees.round", True),
        ("section.trees", "Step by step"),
        ("section", "rules"),
        ("data.column", ("a", "b")),
        ("bayes.factor", ("iris", "class", 0, None, 0)),
        ("undeclared", 1),
    ],
)
def test_a_value_outside_the_declaration_is_rejected(key, value):
    with pytest.raises(InputError):
        validate_setting(key, value)


def test_a_key_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="already declared"):
        declare("present", Index())


@pytest.mark.parametrize(
    ("scope", "on_other_data", "with_other_target"),
    [(Scope.SESSION, "x", "x"), (Scope.DATASET, None, "x"), (Scope.TARGET, None, None)],
)
def test_the_scope_decides_how_long_a_value_lasts(monkeypatch, scope, on_other_data, with_other_target):
    setting = PageSetting("probe", Text(), scope=scope)
    monkeypatch.setitem(REGISTRY, setting.key, setting)
    setup = Setup("iris").with_setting(setting, "x")
    elsewhere = setup.with_data_of(Setup("vote"))
    assert elsewhere.get_setting(setting) == on_other_data
    assert elsewhere.with_data_of(setup).get_setting(setting) == "x"
    assert setup.with_target("petalwidth").get_setting(setting) == with_other_target
