import pytest

import core
from core.models.agreement import find_agreement
from core.models.catalogue import Agreement
from core.models.nested import NestedModel
from core.setup import ModelSetup


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (core.J48(0.1), Agreement.EQUAL),
        (core.J48(max_depth=2), Agreement.NONE),
        (core.Logistic(), Agreement.CLOSE),
        (core.CHAID(), Agreement.NONE),
        (core.CVParameterSelection(core.J48(), {"M": [2.0, 4.0]}), Agreement.EQUAL),
        (core.CVParameterSelection(core.KNN(), {"K": [1.0, 2.0]}), Agreement.CLOSE),
        (core.CostSensitiveClassifier(core.CHAID()), Agreement.NONE),
    ],
    ids=repr,
)
def test_agreement_depends_on_settings_and_base_models(model, expected):
    assert find_agreement(NestedModel(*ModelSetup.from_estimator(model).cache_key)) == expected
