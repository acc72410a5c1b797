"""Every model that the pages, the command line and `from_weka` offer."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from core.association.cba import CBA
from core.association.genetic import GeneticRules
from core.covering.jrip import JRip
from core.covering.prism import Prism
from core.data.encoding import EncodedTable
from core.data.size import ProblemSize
from core.estimator import Estimator
from core.models import runtime_estimates
from core.models.baselines.one_r import OneR
from core.models.baselines.zero_r import MeanBaseline, ZeroR
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.multinomial import NaiveBayesMultinomial
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.ensembles import runtime_estimates as ensemble_estimates
from core.models.ensembles.adaboost import AdaBoost
from core.models.ensembles.bagging import Bagging, BaggingRegressor
from core.models.ensembles.forest import RandomForest, RandomForestRegressor
from core.models.ensembles.stacking import Stacking, StackingRegressor
from core.models.ensembles.vote import Vote, VoteRegressor
from core.models.linear.logistic import Logistic
from core.models.linear.regression import LinearRegression, MultiResponse
from core.models.meta.attribute_selected import (
    AttributeSelectedClassifier,
    AttributeSelectedRegressor,
    estimate_attribute_selected,
)
from core.models.meta.cost_sensitive import CostSensitiveClassifier, estimate_cost_sensitive
from core.models.meta.filtered import FilteredClassifier, FilteredRegressor, estimate_filtered
from core.models.meta.parameter_search import (
    CVParameterSelection,
    CVParameterSelectionRegressor,
    estimate_parameter_search,
)
from core.models.neighbours.knn import KNN
from core.models.neighbours.knn_regressor import KNNRegressor
from core.models.neighbours.kstar import KStar
from core.models.nested import NestedModel
from core.models.network import parameters as network_parameters
from core.models.network.neural_network import NeuralNetwork, NeuralNetworkRegressor
from core.models.sklearn_wrappers.discriminants import LDA, QDA
from core.models.support_vectors import parameters as svm_parameters
from core.models.support_vectors.svm import SVM
from core.schemes import FlagParser
from core.trees.boosted import BoostedTrees
from core.trees.cart import CART, CARTRegressor
from core.trees.chaid import CHAID
from core.trees.decision_stump import DecisionStump, DecisionStumpRegressor
from core.trees.id3 import ID3
from core.trees.j48 import J48
from core.trees.m5p import M5P
from core.trees.part import PART
from core.trees.quest import QUEST
from core.trees.random_tree import RandomTree, RandomTreeRegressor
from core.trees.rep_tree import REPTree, REPTreeRegressor
from core.trees.rule_set import RuleSet
from core.trees.sliq import SLIQ


class Agreement(StrEnum):
    """How a model's results, with Weka's settings, compare with those of its `scheme` in Weka."""

    EQUAL = "equal"
    CLOSE = "close"  # deterministic, but a few instances can differ, as with another optimiser
    DEFAULT_RULE = "default_rule"  # the same rules, and a default for what Weka leaves unclassified
    RANDOM = "random"  # the same algorithm with other random numbers
    NONE = "none"  # Weka has no counterpart


@dataclass(frozen=True)
class ModelKind:
    """A catalogue entry: an `estimator` class, its `title`, its Weka names and its runtime estimate."""

    estimator: type[Estimator]
    title: str
    scheme: str = ""  # Weka's class name without "weka.classifiers.", or "sklearn.<key>", or empty
    estimate_runtime: runtime_estimates.RuntimeEstimator = runtime_estimates.estimate_tree
    implied_flags: tuple[str, ...] = ()  # Weka's default settings that have no parameter here
    weka_defaults: tuple[tuple[str, Any], ...] = ()  # parameter values that `scheme` implies in Weka
    flag_parsers: tuple[FlagParser, ...] = ()  # for Weka's flags that set several parameters
    agreement: Agreement = Agreement.NONE
    similar_scheme: str = ""  # a similar Weka scheme whose results differ
    is_lazy: bool = False  # whether fitting only stores the rows, so that prediction dominates the time
    key: str = ""  # the stable identifier in links and files; by default, the class name
    menu_label: str = ""  # the textbook's name and Weka's, so that a search finds either; by default `title`

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", self.key or self.estimator.__name__)
        object.__setattr__(self, "menu_label", self.menu_label or self.title)

    def seconds(self, table: EncodedTable, n_classes: int = 1, model: Estimator | None = None) -> float:
        """Estimate the seconds that one core takes to fit on nine tenths of `table` and predict the rest.

        `n_classes` is 1 for regression. `model` supplies the parameters; without it, the defaults apply. The
        result is 0 if the fit would be rejected for its memory use.
        """
        model, size = self.estimator() if model is None else model, ProblemSize.from_table(table, n_classes)
        is_rejected = isinstance(model, Estimator) and model.exceeds_memory_budget(
            replace(size, rows=size.rows * 9 // 10)
        )
        return 0.0 if is_rejected else self.estimate_runtime(size, model)


def _create_sklearn_entry(
    estimator: type[Estimator],
    title: str,
    cost: runtime_estimates.RuntimeEstimator,
    similar_scheme: str,
    key: str,
) -> ModelKind:
    weka_name = similar_scheme.partition(".")[2]
    label = title if weka_name.lower() == title.replace(" ", "").lower() else f"{title} (like {weka_name})"
    return ModelKind(
        estimator, title, f"sklearn.{key}", cost, similar_scheme=similar_scheme, key=key, menu_label=label
    )


_NETWORK = ModelKind(
    NeuralNetwork,
    "Neural network",
    "functions.MultilayerPerceptron",
    runtime_estimates.estimate_network,
    implied_flags=("-V 0", "-E *"),  # -E applies only to the validation set of another -V
    weka_defaults=network_parameters.WEKA_DEFAULTS,
    agreement=Agreement.EQUAL,
    key="NeuralNetwork",
    menu_label="Neural network (Adam or MultilayerPerceptron)",
)
_KNN = ModelKind(
    KNN,
    "IBk",
    "lazy.IBk",
    runtime_estimates.estimate_knn,
    is_lazy=True,
    implied_flags=("-W 0", "-A weka.core.neighboursearch.LinearNNSearch", "-R first-last"),
    key="KNN",
    agreement=Agreement.CLOSE,
    menu_label="k-nearest neighbours (IBk)",
)
_PARAMETER_SEARCH = ModelKind(
    CVParameterSelection,
    "Parameter search",
    "meta.CVParameterSelection",
    estimate_parameter_search,
    weka_defaults=(("base", "ZeroR"), ("grid", ())),
    agreement=Agreement.EQUAL,
    menu_label="Parameter search (CVParameterSelection)",
)
_FILTERED = ModelKind(
    FilteredClassifier,
    "Filtered model",
    "meta.FilteredClassifier",
    estimate_filtered,
    implied_flags=("-S 1", "-doNotCheckForModifiedClassAttribute"),
    agreement=Agreement.CLOSE,
    menu_label="Model with its own steps (FilteredClassifier)",
)
_ATTRIBUTE_SELECTED = ModelKind(
    AttributeSelectedClassifier,
    "Model on selected attributes",
    "meta.AttributeSelectedClassifier",
    estimate_attribute_selected,
    agreement=Agreement.CLOSE,
    menu_label="Model on selected attributes (AttributeSelectedClassifier)",
)
_STUMP = ModelKind(
    DecisionStump,
    "Decision stump",
    "trees.DecisionStump",
    runtime_estimates.estimate_stump,
    agreement=Agreement.EQUAL,
    key="DecisionStump",
    menu_label="Decision stump (DecisionStump)",
)
_REP_TREE = ModelKind(REPTree, "REPTree", "trees.REPTree", agreement=Agreement.CLOSE, key="REPTree")
_RANDOM_TREE = ModelKind(
    RandomTree,
    "Random tree",
    "trees.RandomTree",
    ensemble_estimates.estimate_random_tree,
    implied_flags=("-V 0.001", "-N 0", "-B"),  # ties always go to the attribute that was drawn first
    agreement=Agreement.RANDOM,
    key="RandomTree",
)
_FOREST = ModelKind(
    RandomForest,
    "Random forest",
    "trees.RandomForest",
    ensemble_estimates.estimate_bagging,
    implied_flags=(*_RANDOM_TREE.implied_flags, "-attribute-importance"),
    agreement=Agreement.RANDOM,
    key="RandomForest",
)
_BAGGING = ModelKind(
    Bagging,
    "Bagging",
    "meta.Bagging",
    ensemble_estimates.estimate_bagging,
    weka_defaults=(("base", NestedModel("REPTree")),),
    agreement=Agreement.RANDOM,
    key="Bagging",
)
_VOTE = ModelKind(
    Vote,
    "Vote",
    "meta.Vote",
    ensemble_estimates.estimate_vote,
    implied_flags=("-S *",),
    weka_defaults=(("members", (NestedModel("ZeroR"),)),),
    agreement=Agreement.EQUAL,
    key="Vote",
)
_STACKING = ModelKind(
    Stacking,
    "Stacking",
    "meta.Stacking",
    ensemble_estimates.estimate_stacking,
    weka_defaults=(*_VOTE.weka_defaults, ("meta", NestedModel("ZeroR"))),
    agreement=Agreement.CLOSE,
    key="Stacking",
)
_MEAN_MEMBERS = ("members", (NestedModel("MeanBaseline"),))
MODELS = {
    kind.key: kind
    for kind in (
        ModelKind(J48, "J48", "trees.J48", key="J48", agreement=Agreement.EQUAL, menu_label="J48 (C4.5)"),
        ModelKind(ID3, "ID3", "trees.Id3", key="ID3", agreement=Agreement.EQUAL),
        ModelKind(
            CART,
            "CART",
            "trees.SimpleCart",
            runtime_estimates.estimate_validated_tree,
            key="CART",
            agreement=Agreement.CLOSE,
        ),
        ModelKind(CHAID, "CHAID", key="CHAID"),
        ModelKind(QUEST, "QUEST", estimate_runtime=runtime_estimates.estimate_validated_tree, key="QUEST"),
        ModelKind(SLIQ, "SLIQ", key="SLIQ"),
        _REP_TREE,
        _STUMP,
        ModelKind(
            BoostedTrees,
            "Boosted C4.5 trees",
            estimate_runtime=ensemble_estimates.estimate_boosting,
            key="BoostedTrees",
        ),
        ModelKind(RuleSet, "C4.5 rule set", key="RuleSet"),
        ModelKind(
            PART,
            "PART",
            "rules.PART",
            runtime_estimates.estimate_part,
            implied_flags=("-Q *",),  # the seed of -R, which is not offered
            agreement=Agreement.EQUAL,
            key="PART",
        ),
        ModelKind(
            JRip,
            "JRip",
            "rules.JRip",
            runtime_estimates.estimate_jrip,
            agreement=Agreement.RANDOM,
            key="JRip",
            menu_label="JRip (RIPPER)",
        ),
        ModelKind(
            Prism,
            "Prism",
            "rules.Prism",
            runtime_estimates.estimate_prism,
            agreement=Agreement.DEFAULT_RULE,
            key="Prism",
        ),
        ModelKind(
            NaiveBayes,
            "Naive Bayes",
            "bayes.NaiveBayes",
            runtime_estimates.estimate_naive_bayes,
            key="NaiveBayes",
            agreement=Agreement.EQUAL,
        ),
        ModelKind(
            NaiveBayesMultinomial,
            "Multinomial Naive Bayes",
            "bayes.NaiveBayesMultinomial",
            runtime_estimates.estimate_counting,
            agreement=Agreement.EQUAL,
            menu_label="Multinomial Naive Bayes (for text)",
        ),
        ModelKind(
            BayesNet,
            "Bayesian network",
            "bayes.BayesNet",
            runtime_estimates.estimate_bayes_net,
            implied_flags=("-D", "-E weka.classifiers.bayes.net.estimate.SimpleEstimator"),
            weka_defaults=(("structure", "naive"),),
            key="BayesNet",
            agreement=Agreement.CLOSE,
            menu_label="Bayesian network (BayesNet)",
        ),
        ModelKind(
            Logistic,
            "Logistic",
            "functions.Logistic",
            runtime_estimates.estimate_logistic,
            key="Logistic",
            agreement=Agreement.CLOSE,
            menu_label="Logistic regression",
        ),
        ModelKind(
            MultiResponse,
            "Multi-response regression",
            estimate_runtime=runtime_estimates.estimate_least_squares,
            key="MultiResponse",
        ),
        ModelKind(
            KStar,
            "KStar",
            "lazy.KStar",
            runtime_estimates.estimate_kstar,
            is_lazy=True,
            key="KStar",
            agreement=Agreement.EQUAL,
        ),
        _KNN,
        ModelKind(
            SVM,
            "Support vector machine",
            "functions.SMO",
            runtime_estimates.estimate_svm,
            implied_flags=svm_parameters.IMPLIED_FLAGS,
            weka_defaults=svm_parameters.WEKA_DEFAULTS,
            flag_parsers=(svm_parameters.parse_kernel_flag, svm_parameters.parse_calibrator_flag),
            agreement=Agreement.CLOSE,
            key="SVM",
            menu_label="Support vector machine (SMO)",
        ),
        _NETWORK,
        _create_sklearn_entry(
            LDA, "Linear discriminant", runtime_estimates.estimate_discriminant, "functions.LDA", key="LDA"
        ),
        _create_sklearn_entry(
            QDA, "Quadratic discriminant", runtime_estimates.estimate_discriminant, "functions.QDA", key="QDA"
        ),
        _BAGGING,
        ModelKind(
            AdaBoost,
            "AdaBoost",
            "meta.AdaBoostM1",
            ensemble_estimates.estimate_boosting,
            implied_flags=("-P 100",),
            weka_defaults=(("base", NestedModel("DecisionStump")), ("algorithm", "m1")),
            agreement=Agreement.CLOSE,
            key="AdaBoost",
            menu_label="AdaBoost (AdaBoostM1)",
        ),
        _FOREST,
        _RANDOM_TREE,
        _VOTE,
        _STACKING,
        ModelKind(CBA, "Association rules (CBA)", estimate_runtime=runtime_estimates.estimate_cba, key="CBA"),
        ModelKind(
            GeneticRules,
            "Evolved rules",
            estimate_runtime=runtime_estimates.estimate_genetic_rules,
            key="GeneticRules",
        ),
        ModelKind(
            CostSensitiveClassifier,
            "Cost-sensitive",
            "meta.CostSensitiveClassifier",
            estimate_cost_sensitive,
            weka_defaults=(("base", "ZeroR"),),
            agreement=Agreement.CLOSE,
            menu_label="Cost-sensitive (CostSensitiveClassifier)",
        ),
        _PARAMETER_SEARCH,
        _FILTERED,
        _ATTRIBUTE_SELECTED,
        ModelKind(
            OneR,
            "OneR",
            "rules.OneR",
            runtime_estimates.estimate_counting,
            key="OneR",
            agreement=Agreement.EQUAL,
            menu_label="OneR (1R)",
        ),
        ModelKind(
            ZeroR,
            "ZeroR",
            "rules.ZeroR",
            runtime_estimates.estimate_counting,
            key="ZeroR",
            agreement=Agreement.EQUAL,
            menu_label="ZeroR (majority class)",
        ),
    )
}
REGRESSORS = {
    kind.key: kind
    for kind in (
        ModelKind(
            LinearRegression,
            "Linear regression",
            "functions.LinearRegression",
            runtime_estimates.estimate_least_squares,
            implied_flags=("-C",),
            key="LinearRegression",
            agreement=Agreement.CLOSE,
        ),
        ModelKind(
            CARTRegressor,
            "Regression tree (CART)",
            estimate_runtime=runtime_estimates.estimate_validated_tree,
            key="CARTRegressor",
        ),
        ModelKind(
            M5P,
            "M5P",
            "trees.M5P",
            runtime_estimates.estimate_model_tree,
            implied_flags=("-L",),  # keeps the instances for Weka's viewer
            agreement=Agreement.CLOSE,
            key="M5P",
            menu_label="Model tree (M5P)",
        ),
        replace(_REP_TREE, estimator=REPTreeRegressor, key="REPTreeRegressor"),
        replace(_STUMP, estimator=DecisionStumpRegressor, key="DecisionStumpRegressor"),
        replace(_NETWORK, estimator=NeuralNetworkRegressor, key="NeuralNetworkRegressor"),
        replace(_KNN, estimator=KNNRegressor, key="KNNRegressor"),
        replace(
            _PARAMETER_SEARCH,
            estimator=CVParameterSelectionRegressor,
            weka_defaults=(("base", "MeanBaseline"), ("grid", ())),
            key="CVParameterSelectionRegressor",
        ),
        replace(_FILTERED, estimator=FilteredRegressor, key="FilteredRegressor"),
        replace(_ATTRIBUTE_SELECTED, estimator=AttributeSelectedRegressor, key="AttributeSelectedRegressor"),
        replace(_RANDOM_TREE, estimator=RandomTreeRegressor, key="RandomTreeRegressor"),
        replace(_FOREST, estimator=RandomForestRegressor, key="RandomForestRegressor"),
        replace(
            _BAGGING,
            estimator=BaggingRegressor,
            key="BaggingRegressor",
            weka_defaults=(("base", NestedModel("REPTreeRegressor")),),
        ),
        replace(_VOTE, estimator=VoteRegressor, key="VoteRegressor", weka_defaults=(_MEAN_MEMBERS,)),
        replace(
            _STACKING,
            estimator=StackingRegressor,
            key="StackingRegressor",
            weka_defaults=(_MEAN_MEMBERS, ("meta", NestedModel("MeanBaseline"))),
        ),
        ModelKind(
            MeanBaseline,
            "Mean",
            "rules.ZeroR",
            agreement=Agreement.EQUAL,
            estimate_runtime=runtime_estimates.estimate_counting,
            key="MeanBaseline",
            menu_label="ZeroR (mean)",
        ),
    )
}
BASELINE = "ZeroR"
REGRESSION_BASELINE = "MeanBaseline"
COMPARED_BY_DEFAULT = ("J48", "NaiveBayes", "Logistic", "KStar")
REGRESSORS_COMPARED_BY_DEFAULT = ("LinearRegression", "CARTRegressor")


def get_menu_labels(is_numeric: bool) -> dict[str, str]:
    """Return the menu label, by key, of every regressor if `is_numeric`, or else of every classifier."""
    return {key: kind.menu_label for key, kind in (REGRESSORS if is_numeric else MODELS).items()}


def get_model_kind(key: str) -> ModelKind:
    """Return the entry of the classifier or regressor `key`."""
    return MODELS.get(key) or REGRESSORS[key]


def find_model_kind(estimator_type: type) -> ModelKind | None:
    """Return the catalogue entry for exactly the class `estimator_type`, or None."""
    return next((kind for kind in (MODELS | REGRESSORS).values() if kind.estimator is estimator_type), None)
