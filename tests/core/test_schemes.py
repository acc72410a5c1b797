from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.models.catalogue import MODELS, REGRESSORS
from core.parameters import Number, Switch
from core.schemes import format_options, join_options, parse_options, split_options, split_scheme

quick = settings(max_examples=100, derandomize=True, deadline=None)
SIZE = Number(name="size", label="Size", help="", default=1, low=0, high=9, flag="-N")
SCALED = Switch(name="scaled", label="Scaled", help="", default=False, flag="-I")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r'-A "a -B \"b -C \\\"c d\\\"\""', ["-A", r'a -B "b -C \"c d\""']),
        (r'-delimiters " \r\n\t.\'\"" -x', ["-delimiters", " \r\n\t.'\"", "-x"]),
        ("-t C:\\data\\new.arff \\\n -E ''", ["-t", "C:\\data\\new.arff", "-E", ""]),
        ("\u2013P \u201cC 0.1 0.5 5\u201d", ["-P", "C 0.1 0.5 5"]),
    ],
)
def test_options_are_split_at_one_level(line, expected):
    assert split_options(line) == expected


@pytest.mark.parametrize("prefix", ["", "Scheme:       ", "Scheme:", "java -Xmx1g -cp weka.jar "])
def test_a_prefix_is_skipped(prefix):
    assert split_scheme(f"{prefix}weka.classifiers.trees.J48 -U") == ("weka.classifiers.trees.J48", ["-U"])


@quick
@given(st.lists(st.text("ab -\"'\\\nt%", max_size=6), max_size=4))
def test_joined_options_split_into_the_same_tokens(tokens):
    assert split_options(join_options(tokens)) == tokens


def test_flags_are_relative_to_wekas_defaults():
    parameters, defaults = (SIZE, SCALED), {"size": 5, "scaled": True}
    assert parse_options("X", parameters, [], defaults=defaults) == defaults
    assert parse_options("X", parameters, ["-I"], defaults=defaults) == {"size": 5, "scaled": False}
    assert format_options(parameters, {}, defaults) == ["-N", "1.0", "-I"]


def test_implied_flags_match_numbers_by_value_and_wildcards():
    assert parse_options("X", (), ["-L", "1.0E-3", "-V", "7"], ("-L 0.001", "-V *")) == {}
    with pytest.raises(core.InputError, match=r"Use -L 0\.001"):
        parse_options("X", (), ["-L", "0.1"], ("-L 0.001",))


KINDS = [*MODELS.values(), *REGRESSORS.values()]
NAMES = [kind.scheme or kind.key for kind in KINDS]
FLAGS = sorted({flag for kind in KINDS for item in kind.estimator.parameters for flag in item.list_flags()})
FRAGMENTS = ["--", '"', '\\"', "'", "1", "-1", "0.5", "nan", "1e999", "[0 1; 1 0]", '"C 0.1 0.5 5"', '""']


@quick
@given(
    st.sampled_from(NAMES),
    st.lists(st.one_of(*map(st.sampled_from, (NAMES, FLAGS, FRAGMENTS)), st.text(max_size=3)), max_size=6),
)
def test_any_line_gives_a_valid_model_or_an_input_error(name, fragments):
    model = None
    with suppress(core.InputError):
        model = core.from_weka(" ".join([name, *fragments]))
    assert model is None or model.check_parameters() is None
