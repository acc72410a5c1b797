import re

import pytest

from core.setup import page_settings
from core.setup.registry import REGISTRY


def apply_settings(page, **choices):
    def edit(setup):
        for name, value in choices.items():
            setup = setup.with_setting(
                page_settings.SECTION.at(name) if name == "lessons" else REGISTRY[f"exercises.{name}"], value
            )
        return setup

    return page.change(edit)


@pytest.fixture
def exercises(visit):
    return lambda dataset="weather", **choices: apply_settings(
        visit("lessons", dataset), lessons="exercises", **choices
    )


def get_answer_fields(page):
    return [field for field in page.app.text_input if (field.key or "").startswith("exercise ")]


def submit_answers(page, *texts):
    for field, text in zip(get_answer_fields(page), texts, strict=True):
        field.set_value(text)
    return page.click("Check")


def test_a_mistake_is_identified_and_the_solution_is_shown(exercises):
    page = exercises()
    assert re.findall(r"\w+ = \w+", page.headline) == ["humidity = high", "windy = TRUE", "play = no"]
    assert "Product" not in page.text
    before = page.setup
    submit_answers(page, "6/35")
    assert page.text.index("forgetting to normalise") < page.text.index("= Product 0.071429 0.17143")
    assert "Right. The probability is 12/17 = 0.7059." in submit_answers(page, "70,6%").text
    assert page.setup == before


def test_an_invalid_answer_does_not_reveal_the_solution(exercises):
    page = submit_answers(exercises(), "1/0")
    assert "divides by zero" in page.messages and "0.7059" not in page.text
    assert get_answer_fields(page)[0].value == "1/0"


def test_the_next_question_resets_the_form(exercises):
    page = submit_answers(exercises(), "0.5").click("Next question")
    assert page.setup.get_setting(page_settings.EXERCISE_NUMBER) == 2
    assert get_answer_fields(page)[0].value == "" and "0.247" not in page.text
    assert "Gain = 0.940 − 0.694 = 0.247" in page.click("Show the calculation").text


def test_the_solution_is_hidden_until_both_parts_are_answered(exercises):
    page = submit_answers(exercises(number=3), "3/5", "")
    assert "swapping precision and recall" in page.text and "TP + FN" not in page.text
    assert (
        "Right. The recall is 3/5 = 0.6." in submit_answers(page, "3/5", "60%").text
        and "TP + FN" in page.text
    )


def test_invalid_page_settings_fall_back_to_defaults(exercises):
    page = exercises()
    expected, damaged = page.headline, {"view.exercises.kind": "essay", "view.exercises.number": "1000000"}
    assert (
        page.follow_link({"data": "weather", "view.section.lessons": "exercises", **damaged}).headline
        == expected
    )


def test_baskets_support_rule_questions_and_reject_other_kinds(exercises):
    page = exercises("groceries")
    assert (
        "confidence of the rule" in page.headline and "also had B" in page.click("Show the calculation").text
    )
    assert "holds transactions" in apply_settings(page, kind="gain").messages


def test_an_upload_with_too_few_questions_suggests_the_first_question(exercises):
    page = exercises(kind="confidence", number=20)
    page.upload("few.csv", "a,y\np,<b>x\np,<b>x\np,<b>x\np,z\nq,<b>x\nq,<b>x\nq,z\n")
    assert "different question" in page.messages
    assert "confidence of the rule" in page.click("Go back to the first").headline
    assert "<b>x" in page.text
