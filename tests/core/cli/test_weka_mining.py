"""The expected lines are those of Weka 3.9.7."""

import re

import pytest

import core
from core.cli.weka import associations, clusterers
from core.errors import InputError
from core.schemes import split_scheme

EXPLORER_OPTIONS = (
    "-init 0 -max-candidates 100 -periodic-pruning 10000 -min-density 2.0 -t1 -1.25 -t2 -1.0 -N 3 "
    '-A "weka.core.EuclideanDistance -R first-last" -I 500 -num-slots 1 -S 10'
)


@pytest.mark.parametrize(
    ("options", "iteration_count", "expected_error"),
    [
        (f"-t iris {EXPLORER_OPTIONS}", 3, 7.817456892309574),
        ("-t iris -N 5 -c last", 9, 5.130784647061167),
        ("-t iris -N 3 -A weka.core.ManhattanDistance", 3, 49.875),
        ("-t weather-numeric -I 1", 1, 16.310520297262155),
        ('-t weather-numeric -A "weka.core.EuclideanDistance -D"', 3, 864.2),
        ("-t credit-g", 5, 5665.9976202840735),
    ],
)
def test_simple_kmeans_matches_weka(options, iteration_count, expected_error):
    text = clusterers.run(*split_scheme(f"SimpleKMeans {options}"))
    match = re.search(r"iterations: (\d+)\n.*: (.*)", text)
    assert (int(match[1]), float(match[2])) == (iteration_count, pytest.approx(expected_error))


def test_classes_to_clusters_matches_weka():
    text = clusterers.run(*split_scheme("HierarchicalClusterer -t iris -N 3 -L COMPLETE -c last"))
    assert "  0 17 33 | Iris-virginica" in text and "instances :\t18.0\t 12      %" in text


def test_an_iteration_holds_means_and_modes():
    clustering = core.cluster([[0.0], [1.0], [9.0], [10.0]], "simplekmeans", scaled=False)
    assert sorted(clustering.iterations[-1].centroids.ravel()) == [0.5, 9.5] and clustering.cost == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            "",
            "humidity=high 3 ==> play=no 3    <conf:(1)> lift:(2.8) lev:(0.14) [1] conv:(1.93)",
        ),
        ("-T 1 -C 1.5 -N 12", "Minimum support: 0.25 (3 instances)"),
        ("-T 2 -C 0.1", " 3. humidity=high 7 ==> play=no 4    conf:(0.57) lift:(1.6) < lev:(0.11) [1]>"),
        ("-T 3 -C 1.2", "10. humidity=normal 7 ==> play=yes 6 "),
        ("-A -c 5 -N 12", " 6. outlook=sunny temperature=hot 2 ==> play=no 2    conf:(1)\n"),
        ("-N 5 -U 0.3 -D 0.1 -C 0.5", "5. temperature=mild 6 ==> humidity=high 4 "),
        ("-N 4 -I -C 0.7", "Large Itemsets L(3):\nhumidity=normal windy=FALSE play=yes 4\n"),
        ("-Z -N 5", "L(2): 18"),
    ],
)
def test_apriori_matches_weka(options, expected):
    assert expected in associations.run(*split_scheme(f"Apriori -t weather {options}"))


def test_fp_growth_matches_weka():
    text = associations.run(*split_scheme("FPGrowth -t vote"))
    assert "found 41 rules (displaying top 10)" in text
    assert "[el-salvador-aid=y]: 156   <conf:(0.97)> lift:(2) lev:(0.18) conv:(16.4)" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Apriori -t iris", "is numeric"),
        ("FPGrowth -t weather", "binary"),
        ("Apriori -t vote -C 2", "0 to 1"),
    ],
)
def test_unsuitable_input_is_rejected(line, message):
    with pytest.raises(InputError, match=message):
        associations.run(*split_scheme(line))
