import pytest

from core import InputError
from core.lessons import navigation
from core.lessons.baskets import parse_rule
from core.lessons.mistakes import MISTAKES
from core.lessons.template_variables import TEMPLATE_VARIABLES
from core.setup import Setup, page_settings
from core.study.source import SourceFile, built_in_source, read_file_source
from core.study.study import Study


def evaluate_variable(setup, name, *arguments):
    return TEMPLATE_VARIABLES[name].compute(Study(setup, built_in_source(setup.dataset)), *arguments)


@pytest.mark.parametrize(
    ("corrected", "yes", "no"),
    [
        ((), 0.6 * 0.4 * 0.3 * 0.4, 0.4 * 0.6 * 0.7 * 0.6),
        (["priors"], 0.5 * 0.4 * 0.3 * 0.4, 0.5 * 0.6 * 0.7 * 0.6),
        (["denominators"], 0.6 * 0.8 * 0.6 * 0.8, 0.4 * 0.2 * 0.4 * 0.2),
        (["complements"], 0.6 * 0.4 * 0.3 * 0.4, 0.4 * 0.2 * 0.2 * 0.3),
        (MISTAKES, 0.192, 0.048),
    ],
)
def test_each_mistake_is_applied_and_corrected_independently(corrected, yes, no):
    setup = Setup(
        "course", view=tuple((page_settings.LESSON_CORRECTION.at(mistake).key, True) for mistake in corrected)
    )
    assert [evaluate_variable(setup, "mistaken product", label) for label in ("yes", "no")] == pytest.approx(
        [yes, no]
    )
    assert evaluate_variable(setup, "mistaken verdict") == ("yes" if yes > no else "no")


@pytest.mark.parametrize(
    ("dataset", "mention", "cause"),
    [
        ("iris", ["mistaken verdict"], "need two classes"),
        ("weather", ["rows", "outlook"], "not a condition"),
        ("weather", ["rows", "outlook = suny"], "Did you mean 'sunny'"),
        ("weather", ["gini gain", "outlook"], "J48 has no such score"),
        ("weather", ["p", "J48", "OneR"], "List both"),
        ("cpu", ["accuracy", "J48"], "predicts classes"),
    ],
)
def test_an_uncomputable_variable_reports_the_cause(dataset, mention, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_variable(Setup(dataset), *mention)


def test_a_condition_matches_a_number_as_it_is_typed():
    assert evaluate_variable(Setup("titanic"), "rows", "Pclass = 1") == 216


def test_a_rule_is_counted_whatever_its_support():
    baskets = SourceFile("shop.basket", b"a,b,c\na,b\nc\nd\na\n", layout="lines")
    rule = parse_rule(Study(Setup("own:shop"), read_file_source(baskets)), "a + b", "c")
    assert (rule.support[0], rule.confidence[0], rule.lift[0]) == (1 / 5, 1 / 2, 5 / 4)


def test_adopting_a_step_drops_only_the_choices_that_would_change_its_page():
    retained = {"present": True, "lesson": "baskets", "compare.threshold": 0.3}
    user_setup = Setup("vote", view=(*retained.items(), ("trees.unfold", True), ("section.trees", "text")))
    step_setup = Setup("iris", view=(("section.trees", "steps"), ("lesson.split", "petalwidth")))
    adopted = navigation.adopt_step_setup(user_setup, step_setup, "trees")
    assert (adopted.dataset, dict(adopted.view)) == ("iris", retained | {"section.trees": "steps"})
