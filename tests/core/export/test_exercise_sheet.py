import re
from dataclasses import replace

from core.exercises.grading import Mistake
from core.exercises.sheet import Sheet
from core.export.exercise_sheet import answer_key, question_sheet
from core.figures.exercises.marks import MISTAKE_TEXTS
from core.setup import Setup
from core.study.source import built_in_source
from core.study.study import Study

WEATHER = built_in_source("weather")


def create_sheet(source=WEATHER):
    return Sheet(Study(Setup(), source))


def extract_text(page):
    return " ".join(re.sub("<[^>]*>", " ", page.partition("<body>")[2]).split())


def test_the_key_answers_the_sheets_questions_and_the_sheet_has_no_answers():
    sheet, key = question_sheet(create_sheet(), 4), answer_key(create_sheet(), 4)
    questions = re.findall("<h2>(.*?)</h2>", sheet)
    assert len(questions) == 4 and questions == re.findall("<h2>(.*?)</h2>", key)
    assert questions[1] == "2. What is the information gain about play from a split on outlook?"
    for answer in "12/17 = 0.7059", "Gain: 0.2467", "Recall: 3/5 = 0.6", "0.812 forgetting the prior":
        assert answer in extract_text(key)
    assert not re.search(r"\d\.\d\d|\d/\d", extract_text(sheet).partition("Made with")[0])
    assert "seed 1, 4 questions" in extract_text(sheet) and WEATHER.dataset.credit[:10] in extract_text(sheet)


def test_the_same_data_and_seed_give_the_same_file():
    assert answer_key(create_sheet()) == answer_key(create_sheet())


def test_names_stay_text_and_nothing_is_fetched():
    table = WEATHER.table.apply(lambda column: column.cat.rename_categories("<img src=//{}>".format))
    table = table.rename(columns="<script>{}".format)
    source = replace(WEATHER, title="</title><script>", table=table, target="<script>play")
    for page in question_sheet(create_sheet(source)), answer_key(create_sheet(source)):
        assert "&lt;img src=//sunny&gt;" in page
        assert not re.search(r"<(script|img|link)|url\(|@import", page)


def test_the_stylesheet_does_not_hide_the_requested_measures():
    key = answer_key(create_sheet(), 4)
    assert re.findall('row">(\\w+)', key.partition('gm-formulas">')[2])[:3] == [
        "Accuracy",
        "Precision",
        "Recall",
    ]
    measures = key.partition('gm-rule-calculation">')[2].partition('<table class="gm-table gm-left">')[2]
    assert re.findall('row">(\\w+)', measures)[:2] == ["Support", "Confidence"]


def test_every_mistake_has_a_description():
    assert MISTAKE_TEXTS.keys() == set(Mistake)
