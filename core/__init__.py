"""GlassMine's data mining, usable without the dashboard."""

lazy from core.association.api import association_rules, frequent_itemsets
lazy from core.association.cba import CBA
lazy from core.association.genetic import GeneticRules
lazy from core.clustering.catalogue import cluster
lazy from core.clustering.dbscan import DBSCAN
lazy from core.clustering.hierarchy import Hierarchical
lazy from core.clustering.kmeans import KMeans
lazy from core.clustering.kmedoids import KMedoids
lazy from core.clustering.mixture import EM
lazy from core.clustering.simple_kmeans import SimpleKMeans
lazy from core.covering.jrip import JRip
lazy from core.covering.prism import Prism
lazy from core.data.catalogue import load_dataset
lazy from core.data.reading import ReadingWarning, read_table
lazy from core.diagnostics import DataWarning, Diagnostic
lazy from core.errors import InputError
lazy from core.evaluation.cross_validation import cross_validate
lazy from core.models.baselines.one_r import OneR
lazy from core.models.baselines.zero_r import MeanBaseline, ZeroR
lazy from core.models.bayes.bayes_net import BayesNet
lazy from core.models.bayes.multinomial import NaiveBayesMultinomial
lazy from core.models.bayes.naive_bayes import NaiveBayes
lazy from core.models.ensembles.adaboost import AdaBoost
lazy from core.models.ensembles.bagging import Bagging, BaggingRegressor
lazy from core.models.ensembles.forest import RandomForest, RandomForestRegressor
lazy from core.models.ensembles.stacking import Stacking, StackingRegressor
lazy from core.models.ensembles.vote import Vote, VoteRegressor
lazy from core.models.linear.logistic import Logistic
lazy from core.models.linear.regression import LinearRegression, MultiResponse
lazy from core.models.meta.attribute_selected import AttributeSelectedClassifier, AttributeSelectedRegressor
lazy from core.models.meta.cost_sensitive import CostSensitiveClassifier
lazy from core.models.meta.filtered import FilteredClassifier, FilteredRegressor
lazy from core.models.meta.parameter_search import CVParameterSelection, CVParameterSelectionRegressor
lazy from core.models.neighbours.knn import KNN
lazy from core.models.neighbours.knn_regressor import KNNRegressor
lazy from core.models.neighbours.kstar import KStar
lazy from core.models.network.neural_network import NeuralNetwork, NeuralNetworkRegressor
lazy from core.models.sklearn_wrappers.discriminants import LDA, QDA
lazy from core.models.support_vectors.svm import SVM
lazy from core.models.weka_schemes import from_weka
lazy from core.selection.api import select_attributes
lazy from core.study.api import compare, compare_datasets
lazy from core.trees.boosted import BoostedTrees
lazy from core.trees.cart import CART, CARTRegressor
lazy from core.trees.chaid import CHAID
lazy from core.trees.decision_stump import DecisionStump, DecisionStumpRegressor
lazy from core.trees.id3 import ID3
lazy from core.trees.j48 import J48
lazy from core.trees.m5p import M5P
lazy from core.trees.part import PART
lazy from core.trees.quest import QUEST
lazy from core.trees.random_tree import RandomTree, RandomTreeRegressor
lazy from core.trees.rep_tree import REPTree, REPTreeRegressor
lazy from core.trees.rule_set import RuleSet
lazy from core.trees.sliq import SLIQ

__all__ = [
    "CART",
    "CBA",
    "CHAID",
    "DBSCAN",
    "EM",
    "ID3",
    "J48",
    "KNN",
    "LDA",
    "M5P",
    "PART",
    "QDA",
    "QUEST",
    "SLIQ",
    "SVM",
    "AdaBoost",
    "AttributeSelectedClassifier",
    "AttributeSelectedRegressor",
    "Bagging",
    "BaggingRegressor",
    "BayesNet",
    "BoostedTrees",
    "CARTRegressor",
    "CVParameterSelection",
    "CVParameterSelectionRegressor",
    "CostSensitiveClassifier",
    "DataWarning",
    "DecisionStump",
    "DecisionStumpRegressor",
    "Diagnostic",
    "FilteredClassifier",
    "FilteredRegressor",
    "GeneticRules",
    "Hierarchical",
    "InputError",
    "JRip",
    "KMeans",
    "KMedoids",
    "KNNRegressor",
    "KStar",
    "LinearRegression",
    "Logistic",
    "MeanBaseline",
    "MultiResponse",
    "NaiveBayes",
    "NaiveBayesMultinomial",
    "NeuralNetwork",
    "NeuralNetworkRegressor",
    "OneR",
    "Prism",
    "REPTree",
    "REPTreeRegressor",
    "RandomForest",
    "RandomForestRegressor",
    "RandomTree",
    "RandomTreeRegressor",
    "ReadingWarning",
    "RuleSet",
    "SimpleKMeans",
    "Stacking",
    "StackingRegressor",
    "Vote",
    "VoteRegressor",
    "ZeroR",
    "association_rules",
    "cluster",
    "compare",
    "compare_datasets",
    "cross_validate",
    "frequent_itemsets",
    "from_weka",
    "load_dataset",
    "read_table",
    "select_attributes",
]
