import pytest
from sklearn.metrics import accuracy_score

import core
from core.export import results
from core.study.api import compare


def test_fold_scores_follow_from_the_predictions():
    comparison = compare(core.load_dataset("iris"), [core.J48()], validation="repeated", folds=3, repeats=2)
    predictions, folds = (
        results.build_predictions_table(comparison),
        results.build_fold_scores_table(comparison),
    )
    assert (len(predictions), len(folds)) == (2 * 2 * 150, 2 * 2 * 3)
    assert folds.fold.tolist()[:6] == [1, 2, 3, 1, 2, 3]
    scores = folds.set_index(["model", "repeat", "fold"]).accuracy
    for key, part in predictions.groupby(["model", "repeat", "fold"]):
        assert scores[key] == pytest.approx(accuracy_score(part.actual, part.predicted))


def test_predictions_name_the_rows_of_the_table_as_it_was_opened():
    table = core.load_dataset("iris")
    steps = [("filter", {"column": "sepallength", "number": 7.7})]
    table.loc[131, "class"] = "Iris-setosa"
    predictions = results.build_predictions_table(compare(table, [], steps=steps, folds=2))
    assert predictions.row.tolist() == [118, 119, 123, 132, 136]
    assert predictions.actual[3] == "Iris-setosa"


def test_users_text_stays_text_in_latex_and_markdown():
    grid = [["Dataset", "J48"], ["[a]_b & \\input{c}|<i>\nd", "96.0%"]]
    assert results.to_latex(grid).splitlines()[4] == (
        r"{[}a{]}\_b \& \textbackslash{}input\{c\}\textbar{}\textless{}i\textgreater{} d & 96.0\% \\"
    )
    assert results.to_markdown(grid).splitlines() == [
        "| Dataset | J48 |",
        "| :-- | --: |",
        r"| \[a\]\_b \& \\input{c}\|\<i\> d | 96.0% |",
    ]
