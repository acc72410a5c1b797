import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from core.figures.lessons.text import render_template
from core.lessons import navigation
from core.lessons.loader import find_lesson_files, read_lesson
from core.lessons.step_state import StepState
from core.lessons.template_variables import TEMPLATE_VARIABLES
from core.models.catalogue import MODELS
from core.parameters import Choice, Number
from core.setup import ModelSetup, Setup, StepSetup
from core.study.evaluator import get_cross_validation_key
from core.study.result_cache import ResultCache
from pages.views.lessons.vocabulary import SETTINGS, VIEWS

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
LESSONS = {key: read_lesson(path, VIEWS) for key, path in find_lesson_files().items()}
FLIGHTS = "best-algorithm", 2  # KStar is slow there, so the browser test draws it
STEPS = [
    (key, n + 1) for key, one in LESSONS.items() for n in range(len(one.steps)) if (key, n + 1) != FLIGHTS
]
NAMES_WITH_DIGITS = re.compile(r"\b(J48|ID3|2010 thesis)\b")  # names, and a year
SESSION_SETUP = Setup(
    "weather",
    "windy",
    ("humidity",),
    (StepSetup("fill_missing"),),
    models=(ModelSetup("J48", (("confidence", 0.1),), is_compared=True),),
    seed=7,
    view=(("trees.algorithm", "CART"), ("compare.threshold", 0.9), ("rules.level", 2)),
)

# From hand arithmetic, counts of the files, and Weka.
EXPECTED_TEXTS = {
    ("naive-bayes", 1): ["Of 10 earlier visitors, 5 bought", "probability is 50.0%"],
    ("naive-bayes", 2): ["4 of the 5 buyers", "0.192 for yes and 0.048 for no", "that he buys is 0.8 "],
    ("naive-bayes", 3): ["0.0288 for yes and 0.1008 for no, and so predicts no", "3 mistakes"],
    ("naive-bayes", 4): ["that he buys is 0 ,", "no yes instance has age = >45"],
    ("naive-bayes", 5): ["gets 0.7353", "yes 0.8 0.7353 0.7353"],
    ("first-question", 1): ["15 made-up applicants, 6 were refused and 9 approved", "it is 0.971"],
    ("first-question", 2): [
        "gives 0.888",
        "only 0.083",
        "misclassify 5 instances",
        "young 5 3 2",
        "old 5 1 4",
    ],
    ("first-question", 3): [
        "entropy of 0.551",
        "gain of 0.420",
        "misclassify 3 instances",
        "owns a house first",
    ],
    ("first-question", 4): ["it is 0.480", "again owns a house , which gains 0.213"],
    ("first-question", 5): ["681 different tickets", "ID3 puts Ticket first"],
    ("first-question", 6): ["so Sex wins", "J48 puts Sex first"],
    ("titanic", 1): ["891 passengers and 12 attributes", "missing in 177 instances"],
    ("titanic", 2): ["714 of the 891 instances"],
    ("titanic", 3): ["on sex first", "9 leaves", "558 correctly, against 424", "only 46.1%"],
    ("titanic", 4): ["560 of the 714 instances correctly, and the tree 558", "predicts survived = yes"],
    ("titanic", 5): ["confidence of 96.5%", "died with 85.0%", "82/85"],
    ("titanic", 6): ["40.5% of them chose it, against 16.9%", "on age first"],
    ("titanic", 7): ["Of 11 old passengers, 1 survived", "all 11 were men"],
    ("overfitting", 1): ["for 286 patients", "accuracy is 97.9%", "68.5% , less than the 70.3%"],
    ("overfitting", 2): ["Only 4 leaves", "falls to 75.9%", "rises to 75.5%"],
    ("overfitting", 3): ["24 leaves become 9", "Estimated errors", "47 errors in 102 instances"],
    ("overfitting", 4): ["2,837 other patients", "growing to 297 does not help"],
    ("overfitting", 5): ["70.3% and its cross-validated accuracy 70.3%", "No split is worth keeping"],
    ("best-algorithm", 1): ["not the thesis's data", "2,837 patients", "Here J48 comes first too"],
    ("best-algorithm", 3): ["753 died early", "accuracy of 73.5%", "finds 34.9%", "but finds 40.4%"],
    ("best-algorithm", 4): ["finds 24.6%", "recall of 24.6% and a precision of 60.9%"],
    ("best-algorithm", 5): ["J48 gets 76.8% and Logistic 75.8%", "p = 0.48 : the lead may well be luck"],
    ("baskets", 1): ["169 kinds of item in 9,835 transactions", "in 2,513 , so its support is 25.6%"],
    ("baskets", 2): ["support, here 3%", "296 of 9,835"],
    ("baskets", 3): ["Of 545 transactions with butter, 271", "confidence is 49.7%", "only 10.8%"],
    ("baskets", 4): ["23.0% of the transactions with soda, but in 25.6%", "support: 0.90", "it is 1.95"],
    ("baskets", 5): ["only 33.1% , but a lift of 3.04", "The best: butter → whole milk"],
    ("baskets", 6): ["lift of 8.19 , but a support of only 0.224%", "popcorn → salty snack"],
}


def open_step(page, key, number=1):
    return page.change(lambda setup: navigation.go_to_step(setup, key, number))


def set_control(page, control, value):
    return page.set(f"view.lesson.control.{control}", value)


def get_notice(page):
    return next(html.value for html in page.app.html if 'class="gm-lesson"' in html.value)


def get_extreme_value(parameter):
    if isinstance(parameter, Choice):
        return next(one.value for one in reversed(parameter.options) if one.value != parameter.default)
    if isinstance(parameter, Number):
        slider_values = parameter.slider_values or (parameter.default + 1,)
        return next(value for value in reversed(slider_values) if value != parameter.default)
    return not parameter.default


def find_literal_numbers(path):
    top = tomllib.loads(path.read_text(encoding="utf-8"))
    tables = [top, *top["step"], *(one for step in top["step"] for one in step.get("controls", ()))]
    keys = "title", "about", "question", "notice", "answer", "try", "now", "label"
    text = " ".join(table.get(key, "") for table in tables if isinstance(table, dict) for key in keys)
    return re.findall(r"\S*\d\S*", NAMES_WITH_DIGITS.sub("", re.sub(r"\{[^{}]*\}", "", text)))


@pytest.fixture
def open_custom_lesson(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("GLASSMINE_DATASETS", str(tmp_path))

    def write(text):
        (tmp_path / "mine.lesson.toml").write_text(text, encoding="utf-8")
        return visit("lessons")

    return write


@pytest.mark.parametrize("key", LESSONS)
def test_lesson_text_has_no_hard_coded_number(key):
    assert find_literal_numbers(find_lesson_files()[key]) == []


def test_a_hard_coded_number_is_detected(tmp_path):
    (path := tmp_path / "typed.toml").write_text('[[step]]\nnotice = "J48 gets 558 of {rows: age = 18}"')
    assert find_literal_numbers(path) == ["558"]


@pytest.mark.parametrize("key", LESSONS)
@pytest.mark.slow
def test_every_step_shows_its_values_and_preserves_the_sessions_setup(visit, key):
    page = visit("lessons").change(lambda _: SESSION_SETUP)
    for number in (number for lesson, number in STEPS if lesson == key):
        open_step(page, key, number)
        assert [expected for expected in EXPECTED_TEXTS[key, number] if expected not in page.text] == [], (
            page.text
        )
        state = StepState.from_step(LESSONS[key].steps[number - 1], SETTINGS, ResultCache(50), Setup())
        expected = get_notice(page)
        for name, setting in state.controls.items():
            set_control(page, name, get_extreme_value(setting.parameter))
            assert (get_notice(page), page.messages) == (expected, "")
            assert "at the starting settings" in page.text
    assert page.click("All lessons").setup == SESSION_SETUP


@pytest.mark.parametrize("key", LESSONS)
@pytest.mark.slow
def test_every_step_opens_in_its_page_with_the_same_setup(visit, key):
    page = visit()
    for number in (number for lesson, number in STEPS if lesson == key):
        step = LESSONS[key].steps[number - 1]
        page.session.setup = navigation.go_to_step(SESSION_SETUP, key, number)
        page.go("lessons")
        next(button for button in page.app.button if button.label.startswith("Open in")).click()
        page.run()
        start = StepState.from_step(step, SETTINGS, ResultCache(50), Setup()).start.setup
        assert replace(page.setup, view=()) == replace(start, view=())
        assert page.headline and "Try it." not in page.text and not page.messages
        assert page.session.setups_by_dataset["weather"].steps == SESSION_SETUP.steps


def test_the_full_page_receives_the_modified_control_values(visit):
    page = set_control(open_step(visit("lessons"), "naive-bayes", 2), "case.student", "no")
    assert "bought = no, with posterior probability 0.6." in page.text  # 0.048 against 0.072
    assert "bought = no, with posterior probability 0.6." in page.click("Open in Naive Bayes").headline


def test_correcting_every_mistake_yields_the_expected_products(visit):
    page = open_step(visit("lessons"), "naive-bayes", 3)
    for mistake in "priors", "denominators", "complements":
        set_control(page, f"mend.{mistake}", True)
    assert "Product 0.048 0.192" in page.text and "bought = yes. It has no mistake left." in page.text
    assert "Product 0.1008 0.0288" in page.click("Start again").text


def test_the_flights_step_quotes_no_slow_model():
    step = LESSONS[FLIGHTS[0]].steps[FLIGHTS[1] - 1]
    study = StepState.from_step(step, SETTINGS, ResultCache(200), Setup()).start
    expected = render_template(step.notice, study)
    assert "204,949" in expected and "not the thesis&#x27;s data" in expected
    assert not any(get_cross_validation_key(study, model) in study.cache for model in study.setup.models)


def test_a_lesson_uses_the_original_of_an_edited_table(visit):
    page = visit("lessons", "course")
    original = StepState.from_step(
        LESSONS["naive-bayes"].steps[0], SETTINGS, ResultCache(50), Setup()
    ).start.source
    page.session.tables["course"] = original.with_edited_table(original.table.head(4))
    assert "Of 10 earlier visitors" in open_step(page, "naive-bayes").text
    assert len(page.session.tables["course"].table) == 4


@pytest.mark.parametrize("invalid_value", [[1], "x", -3, 99, None, True])
def test_invalid_page_settings_fall_back_to_defaults(visit, invalid_value):
    page = visit("lessons").change(
        lambda setup: replace(setup, view=(("lesson", "titanic"), ("lesson.step", invalid_value)))
    )
    assert page.headline == "What is in the raw file?"
    open_step(page, "titanic", 3).change(
        lambda setup: replace(setup, view=(*setup.view, ("lesson.control.J48.confidence", invalid_value)))
    )
    assert page.metrics["Leaves"] == "9"
    assert page.change(lambda setup: replace(setup, view=(("lesson", invalid_value),))).headline.startswith(
        "Pick a question"
    )


def test_the_documented_example_loads_from_the_dataset_directory(open_custom_lesson):
    page = open_custom_lesson(MANUAL.split("```toml")[1].split("```")[0])
    assert "Shall we play? A first tree, from 14 days." in page.text
    assert "entropy is 0.940 . Splitting on outlook gains 0.247" in page.click("Start: 2 steps").text
    assert "Leaves: 5 . Cross-validated accuracy: 50.0%" in page.click("Next").text
    assert "Leaves: 5" not in set_control(page, "J48.min_leaf", 5).text


def test_the_docs_list_every_template_variable_view_and_setting():
    assert [name for name in TEMPLATE_VARIABLES if not re.search(rf"`\{{{name}[:}}]", MANUAL)] == []
    assert [
        name for name in (*VIEWS, *SETTINGS.keys() - MODELS) if not re.search(rf"`{name}[.`]", MANUAL)
    ] == []


@pytest.mark.parametrize("dataset", ["mine.csv", "iris", "cpu", "labor", "groceries"])
@pytest.mark.slow
def test_every_view_gives_a_result_or_a_message_on_other_data(open_custom_lesson, tmp_path, dataset):
    (tmp_path / "mine.csv").write_text("<b>a</b>,b,y\n" + "<i>p,,u\nq,,v\n" * 6)
    page = open_custom_lesson("")
    for view in VIEWS:
        text = f'title = "T"\ndataset = "{dataset}"\n[[step]]\nquestion = "<b>Q</b>"\nview = "{view}"'
        (tmp_path / "mine.lesson.toml").write_text(text)
        open_step(page, "mine.lesson.toml")
        has_result = any('class="gm-lesson-result"' in html.value for html in page.app.html)
        assert has_result or page.messages.startswith("mine.lesson.toml: step 1: "), view
        assert page.headline in ("", "<b>Q</b>")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('notice = "{gain: outlok}"', "{gain: outlok}: There is no split called 'outlok'"),
        (
            "set.J48.confidence = 2",
            "set J48.confidence: confidence must be a number from 1e-09 to 0.5; got 2",
        ),
        ('controls = ["J48.depth"]', "control J48.depth: There is no setting of J48 called 'depth'"),
        ('controls = [{ name = "seed", options = [1] }]', "Its only option"),
        ('target = "pay"', "no target column called 'pay'"),
        ('dataset = "groceries"', "needs a table"),
        ('now = "{nothing}"', "no fact called 'nothing'"),
    ],
)
def test_a_broken_step_names_its_file_its_number_and_the_cause(open_custom_lesson, line, cause):
    step = '[[step]]\nquestion = "Q"\nview = "tree"\n'
    page = open_custom_lesson(f'title = "T"\ndataset = "weather"\n{step}{step}{line}')
    assert "Who survived the Titanic?" in page.text
    open_step(page, "mine.lesson.toml", 2)
    assert page.messages.startswith("mine.lesson.toml: step 2: ") and cause in page.messages
