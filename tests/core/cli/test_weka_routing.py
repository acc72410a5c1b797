import pytest

from core.cli.weka.routing import apply_weka_line
from core.errors import InputError
from core.setup import Setup, page_settings
from core.setup.ensemble_settings import ENSEMBLE
from core.study.association import RuleMining
from core.study.clustering import ClusterAnalysis
from core.study.session import Session


def apply_line(line, dataset="iris"):
    session = Session()
    session.setup = Setup(dataset)
    page = apply_weka_line(session, line)
    return page, session.build_study(session.setup, session.tables)


@pytest.mark.parametrize(
    ("line", "expected_page"),
    [
        ("Scheme:       weka.classifiers.trees.J48 -C 0.1 -M 2", "trees"),
        ("JRip -F 4", "rule-learners"),
        ("weka.classifiers.lazy.IBk -K 3", "neighbours"),
        ("SMO -C 2", "svm"),
        ('"weka.classifiers.trees.J48 -M 5"', "trees"),
        ("$ java weka.Run .J48 -t iris.arff > result.txt", "trees"),
        ("Random Forest -I 5", "ensembles"),
        ("J48 -p 0 -distribution", "compare"),
        ("NaiveBayes", "naive-bayes"),
        ("NaiveBayesMultinomial", "compare"),
        ("NaiveBayes -t spam.arff", "compare"),
        ("NaiveBayesMultinomial -t spam.arff", "naive-bayes"),
        ("ZeroR", "compare"),
        ("J48 -split-percentage 70", "compare"),
        ('meta.FilteredClassifier -F "weka.filters.supervised.attribute.Discretize" -W trees.J48', "compare"),
        ("weka.filters.unsupervised.attribute.Discretize -B 3", "prepare"),
        ("Normalize", "prepare"),
        ("InfoGainAttributeEval", "select-attributes"),
        (
            "Evaluator: weka.attributeSelection.CfsSubsetEval -P 1 Search: BestFirst -D 1 -N 5",
            "select-attributes",
        ),
        ("ReliefFAttributeEval -K 3", "prepare"),
        ("HierarchicalClusterer -L COMPLETE", "clusters"),
        ("Apriori -N 5", "rules"),
    ],
)
def test_a_line_opens_its_page(line, expected_page):
    assert apply_line(line)[0] == expected_page


def test_general_options_select_the_dataset_and_the_folds():
    line = (
        "java -cp weka.jar weka.classifiers.meta.Bagging -t data/weather.nominal.arff -x 5 -s 7 -I 4 -W J48"
    )
    page, study = apply_line(line)
    setup = study.setup
    assert (page, len(study.table), setup.folds, setup.seed) == ("ensembles", 14, 5, 7)
    assert setup.get_setting(ENSEMBLE) == "Bagging" and setup.model("Bagging").value("base").kind == "J48"


def test_a_clusterer_line_gives_wekas_error():
    _, study = apply_line("weka.clusterers.SimpleKMeans -t credit-g.arff -c last")
    assert study.setup.get_setting(page_settings.SECTION.at("clusters")) == "classes"
    assert ClusterAnalysis(study).clustering.cost == pytest.approx(5365.9976202840735)
    _, study = apply_line("weka.clusterers.SimpleKMeans -t credit-g.arff")
    assert ClusterAnalysis(study).clustering.cost == pytest.approx(5665.9976202840735)


def test_an_associator_line_gives_wekas_rules():
    _, study = apply_line(
        "Apriori -N 10 -T 0 -C 0.9 -D 0.05 -U 1.0 -M 0.1 -S -1.0 -c -1 -t weather.nominal.arff"
    )
    mining = RuleMining(study)
    assert mining.filter_rules().count.tolist() == [4, 4, 4, 3, 3, 3, 3, 3, 2, 2]
    assert (mining.best_rules.cycle_count, mining.find_itemsets().n_itemsets) == (17, 12 + 47 + 39 + 6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SimpleKMean", "nearest is weka.clusterers.SimpleKMeans"),
        ("weka.associations.Apriory", "nearest is weka.associations.Apriori"),
        ("weka.clusterers.EM", "EM .Gaussian mixture. on the Clusters page"),
        ("SimpleKMeans -t credit-g.arff -X 3", "flag '-X'"),
        ("J48 -t missing.arff", "missing.arff"),
        ("J48 -C0.25", "Separate the flag from its value: -C 0.25"),
        ("weka.attributeSelection.Ranker -N -1", "InfoGainAttributeEval Search: Ranker"),
        ("  ", "Paste a line"),
    ],
)
def test_a_rejected_line_changes_nothing(line, message):
    session = Session()
    before = session.setup
    with pytest.raises(InputError, match=message):
        apply_weka_line(session, line)
    assert session.setup == before and not session.setups_by_dataset
