"""Weka's filter lines, as commands and in FilteredClassifier. The expected values are Weka 3.9.7's."""

import io

import numpy as np
import pytest

import core
from core.cli.weka import run_weka
from core.export.tables import to_arff
from core.models.nested import NestedModel
from core.models.weka_schemes import format_scheme, parse_model
from core.prepare.catalogue import STEPS
from core.prepare.weka_filters import FILTERS
from core.schemes import split_scheme
from core.setup import ModelSetup, Setup
from core.sharing.redaction import PrivateTexts

WEATHER = """@relation weather
@attribute outlook {sunny,overcast,rainy}
@attribute temperature numeric
@attribute humidity numeric
@attribute windy {TRUE,FALSE}
@attribute play {yes,no}
@data
sunny,85,85,FALSE,no sunny,80,90,TRUE,no overcast,83,86,FALSE,yes rainy,70,96,FALSE,yes rainy,68,80,FALSE,yes
rainy,65,70,TRUE,no overcast,64,65,TRUE,yes sunny,72,95,FALSE,no sunny,69,70,FALSE,yes rainy,75,80,FALSE,yes
sunny,75,70,TRUE,yes overcast,72,90,TRUE,yes overcast,81,75,FALSE,yes rainy,71,91,TRUE,no
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    header, rows = WEATHER.split("@data\n")
    (tmp_path / "w.arff").write_text(header + "@data\n" + "\n".join(rows.split()))
    monkeypatch.chdir(tmp_path)

    def run_filter(line):
        run_weka([f"weka.filters.{line} -i w.arff"])
        output = capsys.readouterr().out
        return core.read_table(io.BytesIO(output.encode())) if output else None

    return run_filter


@pytest.mark.parametrize(
    ("line", "first_row"),
    [
        ("Remove -V -R 2,5 -c last", [85, "no"]),
        ("Remove -R 2-4 -c first", ["sunny", "no"]),
        ("Discretize -B 3", ["sunny", "'(78-inf)'", "'(75.333333-85.666667]'", "FALSE", "no"]),
        ("Discretize -B 3 -D -R 2", ["sunny", "'(71-inf)'", "'(78-inf)'", 85, "FALSE", "no"]),
        ("Discretize -B 3 -Y -V -R 2", ["sunny", 85, "'B2of3'", "FALSE", "no"]),
        ("Reorder -R last-first", ["no", "FALSE", 85, 85, "sunny"]),
        ("NominalToBinary -c last", [1, 0, 0, 85, 85, 1, "no"]),
        ("NominalToBinary -N -c last", ["t", "f", "f", 85, 85, "FALSE", "no"]),
        ("AddExpression -E -a2^2+2^3^2/a3 -c last", ["sunny", 85, 85, "FALSE", "no", -7218.976471]),
    ],
)
def test_attribute_filters(run, line, first_row):
    assert run(f"unsupervised.attribute.{line}").iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("line", "temperatures"),
    [
        ("unsupervised.instance.RemovePercentage -P 25 -V", [85, 80, 83, 70]),
        ("unsupervised.instance.RemoveRange -R 2-4,last", [85, 68, 65, 64, 72, 69, 75, 75, 72, 81]),
        (
            "unsupervised.instance.RemoveWithValues -C 1 -L 1,3 -V -H",
            [85, 80, 70, 68, 65, 72, 69, 75, 75, 71],
        ),
        ("unsupervised.instance.RemoveWithValues -C 2 -S 70 -V -M", [68, 65, 64, 69]),
        ("unsupervised.instance.Resample -Z 60 -no-replacement", [80, 83, 75, 68, 69, 72, 85, 72]),
        ("unsupervised.instance.Resample -Z 60 -no-replacement -V", [81, 64, 71, 70, 75, 65]),
        ("supervised.instance.Resample -B 0.5 -Z 70 -no-replacement", [69, 64, 70, 83, 75, 65, 72, 80, 71]),
    ],
)
def test_instance_filters(run, line, temperatures):
    assert run(f"{line} -c last")["temperature"].tolist() == temperatures


def test_batch_mode_uses_the_first_files_range(run, tmp_path):
    second = core.read_table("w.arff")[:2].assign(temperature=[106, 64])
    (tmp_path / "t.arff").write_bytes(to_arff(second))
    assert run("unsupervised.attribute.Normalize -b -o a.arff -r t.arff -s b.arff -c last") is None
    assert core.read_table("b.arff")["temperature"].tolist() == [2, 0]
    assert len(core.read_table("a.arff")) == 14


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("unsupervised.attribute.Normalise", "nearest is weka.filters.unsupervised.attribute.Normalize"),
        ("unsupervised.attribute.Remove -R 9", "1 to 5"),
        ("unsupervised.attribute.Remove -R x", "needs positions"),
        ("unsupervised.attribute.Normalize -o w.arff", "would overwrite"),
        ("unsupervised.attribute.Normalize -b", "Batch mode"),
        ("supervised.attribute.Discretize", "-c last"),
        ("supervised.instance.Resample", "-c last"),
        ("supervised.attribute.AddClassification -classification -W J48 -c 2", "needs a nominal target"),
    ],
)
def test_errors(run, line, message):
    with pytest.raises(core.InputError, match=message):
        run(line)


def test_the_menu_shows_the_name_of_each_filter():
    assert [entry.name for entry in FILTERS if entry.name not in STEPS[entry.key].menu_label] == []


def test_a_filtered_classifier_has_wekas_score():
    table = core.load_dataset("iris")
    model = core.from_weka('FilteredClassifier -F "supervised.attribute.Discretize -R first-last" -W J48')
    assert core.cross_validate(model, table.iloc[:, :-1], table.iloc[:, -1]).n_correct == 140


def test_a_multi_filter_equals_its_steps_and_is_written_back():
    line = r'FilteredClassifier -F "MultiFilter -F \"Remove -V -R 3-5\" -F \"Discretize -B 3\"" -W NaiveBayes'
    model, table = parse_model(*split_scheme(line)), core.load_dataset("iris")
    assert parse_model(*split_scheme(format_scheme(model))) == model
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    binned = STEPS["discretise"].step(bins=3).fit_transform(X.iloc[:, 2:])
    expected = core.NaiveBayes().fit(binned, y).predict_proba(binned)
    np.testing.assert_allclose(model.build().fit(X, y).predict_proba(X), expected)


def test_positions_count_a_class_that_is_not_last(run, capsys):
    run_weka(['meta.FilteredClassifier -t w.arff -c first -no-cv -F "Remove -R 2,3,5" -W rules.OneR'])
    assert "windy:" in capsys.readouterr().out


def test_a_link_omits_a_models_steps_that_name_private_columns():
    steps = ("normalise", ("choose_columns", {"columns": ["salary"]}))
    setup, texts = Setup(models=(ModelSetup("FilteredClassifier", (("steps", steps),)),)), PrivateTexts()
    texts.record(setup)
    assert [step.kind for step in texts.redact(setup, None).models[0].value("steps")] == ["normalise"]


def test_the_exported_constructor_rebuilds_the_model():
    model = ModelSetup.from_estimator(core.FilteredClassifier([("add_prediction", {"classifier": "OneR"})]))
    source = repr(NestedModel(model.kind, model.settings))
    assert ModelSetup.from_estimator(eval(source, {"core": core})) == model
