import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.lessons.loader import find_lesson_files, read_lesson
from core.lessons.schema import Placeholder
from core.lessons.template import parse_template

TOP = 'title = "T"\ndataset = "weather"\n'
STEP = '[[step]]\nquestion = "Q"\nview = "tree"\n'


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "mine.lesson.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_lesson(path, ["tree"])

    return read


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ('[[step]]\nview = "tree"', "'question' is missing"),
        (STEP.replace("tree", "tre"), "no view called 'tre'. Did you mean 'tree'"),
        (STEP + 'notise = "x"', "no key called 'notise'. Did you mean 'notice'"),
        (STEP + "notice = 3", "'notice' should be text"),
        (STEP + 'notice = "{acuracy: J48}"', "notice: There is no fact called 'acuracy'"),
        (STEP + 'try = "{recall: J48}"', "Write it as {recall: MODEL; CLASS}"),
        (STEP + 'now = "a { b"', "now: A { has no partner"),
        (STEP + 'dataset = "../weather"', "no dataset called"),
        (STEP + 'compare = ["J49"]', "no model called 'J49'"),
        (STEP + "controls = [3]", "should be a table with 'name'"),
        (STEP + 'controls = ["seed", "seed"]', "listed twice"),
        (STEP + 'prepare = ["fill_missing"]', "needs a kind"),
        (STEP + 'prepare = [{ kind = "fill_missing", how = 1 }]', "no setting named 'how'"),
    ],
)
def test_an_error_names_the_file_the_step_and_the_cause(read, rest, cause):
    with pytest.raises(InputError, match=r"^mine\.lesson\.toml: step 2: ") as error:
        read(TOP + STEP + rest)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TOP + "[[step]\n", "not valid TOML.*line 3"),
        (TOP, "'step' is missing"),
        (TOP + STEP.replace("[[step]]", "[step]"), "'step' should be a list"),
        (TOP + STEP * 13, "more than 12 steps"),
        ("#" * 200_001, "larger than"),
        ((TOP + STEP).encode("utf-16"), "not UTF-8"),
    ],
    ids=range(6),
)
def test_a_file_level_error_names_the_file(read, content, cause):
    with pytest.raises(InputError, match=rf"^mine\.lesson\.toml: .*{cause}"):
        read(content)


def test_a_file_from_notepad_reads_as_a_clean_one(read):
    assert read((TOP + STEP).replace("\n", "\r\n").encode("utf-8-sig")).steps[0].question == ("Q",)


def test_a_step_inherits_from_the_top_unless_it_has_another_dataset(read):
    top = TOP + 'target = "windy"\nset.J48 = { pruned = false, min_leaf = 3 }\n'
    same, other = read(top + STEP + "set.J48.min_leaf = 1\n" + STEP + 'dataset = "iris"').steps
    assert (same.data.target, same.settings) == ("windy", {"J48.pruned": False, "J48.min_leaf": 1})
    assert (other.data.target, other.settings) == (None, {})


def test_directory_lessons_are_listed_first_and_replace_no_built_in_lesson(tmp_path, monkeypatch):
    for name in "titanic.lesson.toml", ".hidden.lesson.toml", "notes.toml":
        (tmp_path / name).touch()
    shipped = list(find_lesson_files())
    monkeypatch.setenv("GLASSMINE_DATASETS", str(tmp_path))
    assert list(find_lesson_files()) == ["titanic.lesson.toml", *shipped]
    assert shipped[2] == "titanic"


def test_text_is_parsed_into_literals_and_placeholders():
    assert parse_template("{{a}} { rows :a = 1 ;\n b = 2 }") == (
        *"{a} ",
        Placeholder("rows", ("a = 1", "b = 2")),
    )


@pytest.mark.parametrize("text", ["{rows.__class__}", "{rows[0]}", "{0}", "{}", "{rows!r}", "{1 + 1}"])
def test_a_placeholder_accepts_only_a_template_variable(text):
    with pytest.raises(InputError, match="no fact called"):
        parse_template(text)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("{}:;a \n"))
def test_doubling_its_braces_makes_any_text_literal(text):
    assert "".join(parse_template(text.replace("{", "{{").replace("}", "}}"))) == text.strip()
