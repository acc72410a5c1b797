import pandas as pd
import pytest

import core
from core.evaluation.schema_alignment import UnseenValue
from core.what_if.scoring import score_cases

X = pd.DataFrame({"renk": pd.Categorical(["mavi"] * 4 + ["sari"] * 2)})
Y = ["evet"] * 4 + ["hayir"] * 2


def score(**columns):
    return score_cases(core.J48().fit(X, Y), pd.DataFrame(columns), X, "al")


def test_values_are_matched_by_name_whatever_their_order():
    scored = score(
        al=pd.Categorical(["hayir", "evet"], ["hayir", "evet"]),
        renk=pd.Categorical(["sari", "mavi"], ["sari", "mavi"]),
    )
    assert (scored.n_correct, scored.n_known, scored.unseen) == (2, 2, ())


def test_an_unseen_value_counts_as_missing_and_is_reported():
    scored = score(renk=["yesil", "yesil", None], al=["belki", "evet", None])
    assert scored.answers.proba["evet"].tolist() == pytest.approx([2 / 3] * 3)
    assert scored.unseen == (UnseenValue("renk", "yesil", 2), UnseenValue("al", "belki", 1))
    assert (scored.n_correct, scored.n_known) == (1, 2)


def test_capitals_and_spaces_do_not_matter():
    scored = score(**{" Renk": ["SARI ", "Mavi"], "note": [1, 2]})
    assert scored.answers.verdicts.tolist() == ["hayir", "evet"]
    assert (scored.unseen, scored.unused, scored.actual) == ((), ("note",), None)


@pytest.mark.parametrize(
    ("training_values", "new_values"),
    [
        (["1", "2"], [2.0, 1.0]),
        ([1, 2], ["2", "1"]),
        (["TRUE", "FALSE"], [False, True]),
        (["Aa", "aa"], ["aa", "Aa"]),
        (["01", "1"], ["1", "01"]),
    ],
)
def test_a_category_is_found_however_its_file_was_typed(training_values, new_values):
    reference = pd.DataFrame({"code": pd.Categorical(training_values)})
    model = core.KNN().fit(reference, ["first", "second"])
    assert score_cases(model, pd.DataFrame({"code": new_values}), reference).answers.verdicts.tolist() == [
        "second",
        "first",
    ]


def test_the_download_keeps_the_instances_and_overwrites_no_column():
    table = score(renk=["sari"], prediction=["mine"]).table()
    assert table.iloc[0].to_dict() == {
        "renk": "sari",
        "prediction": "mine",
        "prediction_": "hayir",
        "P(evet)": 0,
        "P(hayir)": 1,
    }


def test_an_absent_column_is_rejected_with_its_closest_match():
    with pytest.raises(core.InputError, match=r"no column 'renk'.*'renkk'"):
        score(renkk=["mavi"])


def test_text_among_numbers_is_rejected_with_its_row():
    reference = pd.DataFrame({"age": [1, 2]})
    with pytest.raises(core.InputError, match="'ten' in row 2"):
        score_cases(core.KNN().fit(reference, [0, 1]), pd.DataFrame({"age": ["3", "ten"]}), reference)


def test_short_names_match_in_any_case_and_long_codes_only_as_written():
    reference = pd.DataFrame(
        {"x": pd.Categorical(["m", "f"]), "id": pd.Categorical(["12345678901234567", "7"])}
    )
    cases = pd.DataFrame({"X": ["F"], "ID": ["12345678901234568"]})
    scored = score_cases(core.KNN().fit(reference, ["first", "second"]), cases, reference)
    assert scored.answers.verdicts.tolist() == ["second"]
    assert scored.unseen == (UnseenValue("id", "12345678901234568", 1),)
