"""Results that a step's template variables, settings and views share."""

from core.errors import InputError
from core.lessons.schema import resolve_name
from core.models.bayes.explanation import Breakdown
from core.models.catalogue import MODELS
from core.setup import ModelSetup
from core.setup.page_settings import TREE_ALGORITHM
from core.study.cache import cached
from core.study.evaluator import fit_model
from core.study.instance import get_instance
from core.study.study import Study
from core.trees.base import TreeModel
from core.trees.explaining.explanation import TreeExplanation
from core.trees.explaining.nodes import NodeExplanation, Rival

TREES = [kind for kind, spec in MODELS.items() if issubclass(spec.estimator, TreeModel)]


def resolve_model(study: Study, kind: str) -> ModelSetup:
    return study.setup.model(resolve_name(kind, MODELS, "model"))


def resolve_class_index(study: Study, name: str) -> int:
    return study.classes.index(resolve_name(name, study.classes, "class"))


def get_tree_model(study: Study) -> ModelSetup:
    return study.setup.model(study.setup.get_setting(TREE_ALGORITHM) or "J48")


def explain_tree(study: Study) -> TreeExplanation:
    return _explain_tree(study, get_tree_model(study))


def explain_root(study: Study) -> NodeExplanation:
    """Return the explanation of the root node, before pruning."""
    return _explain_root(study, get_tree_model(study))


def get_root_splits(study: Study) -> dict[str, Rival]:
    """Return the candidate splits of the root by attribute name, best first."""
    candidates = {
        candidate.column: candidate
        for candidate in explain_root(study).rivals
        if candidate.branches and candidate.scores
    }
    if not candidates:
        raise InputError("No attribute can split these instances. Use other attributes or other settings.")
    return candidates


def explain_naive_bayes(study: Study) -> Breakdown:
    return fit_model(study, study.setup.model("NaiveBayes")).explain(get_instance(study).frame())


@cached
def _explain_tree(study: Study, model: ModelSetup) -> TreeExplanation:
    return fit_model(study, model).explain()


@cached
def _explain_root(study: Study, model: ModelSetup) -> NodeExplanation:
    return _explain_tree(study, model).grown_node(0)
