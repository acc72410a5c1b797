import pytest

from core.prepare.catalogue import STEPS, make_step


def _list_variants():
    for key, kind in STEPS.items():
        methods = [
            option.value
            for parameter in kind.step.parameters
            if parameter.name == "method"
            for option in parameter.options
        ]
        yield from [pytest.param((key, {"method": method}), id=f"{key}-{method}") for method in methods]
        if not methods:
            yield pytest.param((key, {}), id=key)


@pytest.fixture(params=list(_list_variants()))
def any_step(request):
    """Each method of each step, with everything else at its default."""
    return make_step(*request.param)
