"""The models that are lists of rules: their covering steps, and the rules that an instance meets."""

from dataclasses import dataclass

import numpy as np

from core.covering.derivation import Derivation
from core.covering.jrip import JRip
from core.covering.prism import Prism
from core.data.encoding import FloatArray
from core.estimator import Classifier
from core.models.baselines.one_r import OneR
from core.models.baselines.one_r_list import OneRList
from core.setup import ModelSetup
from core.setup.rule_learner_settings import LEARNER
from core.study.cache import cached, is_cached
from core.study.evaluator import fit_model
from core.study.instance import Instance
from core.study.study import Study
from core.trees.decision_list import (
    CoveringDetail,
    CoveringStep,
    DecisionListClassifier,
    EncodedRules,
    compute_covered_fractions,
)
from core.trees.explaining.rules import Rule

LEARNER_KINDS = "JRip", "PART", "Prism", "OneR", "RuleSet", "CBA", "GeneticRules"
MAX_FAILED_RULES = 6  # the rules before the one that fires, whose conditions are reported
MAX_FIRING_RULES = 20  # PART divides an instance with missing values among several


@dataclass(frozen=True, eq=False)
class RuleMatch:
    """How an instance meets the `rule` at `index`."""

    index: int
    rule: Rule
    condition_fractions: tuple[
        float, ...
    ]  # 1 if a condition holds, 0 if it fails; PART's missing values vary
    fraction: float  # of the instance, that this rule predicts


@dataclass(frozen=True, eq=False)
class RuleTrace:
    """The rules that fire for an instance and the last that fail before them, and its class probabilities."""

    matches: list[RuleMatch]
    proba: FloatArray

    @property
    def firing(self) -> list[RuleMatch]:
        return [match for match in self.matches if match.fraction > 0]


def get_selected_learner(study: Study) -> ModelSetup:
    """Return the rule learner that `study` selects, or else the first."""
    kind = study.setup.get_setting(LEARNER)
    return study.setup.model(kind if kind in LEARNER_KINDS else LEARNER_KINDS[0])


def get_decision_list(study: Study, model: ModelSetup) -> DecisionListClassifier:
    """Return the rule learner `model`, fitted on `study`, as a decision list."""
    fitted = fit_model(study, model)
    if isinstance(fitted, OneR):
        return _fit_one_r_list(study, fitted.min_bucket)
    assert isinstance(fitted, DecisionListClassifier)
    return fitted


def estimate_fit_seconds(study: Study, model: ModelSetup) -> float:
    """Estimate the time of `fit_model(study, model)`. It is 0 if the result is cached."""
    if is_cached(fit_model, study, model):
        return 0.0
    return model.spec.seconds(study.encoded_dataset.table, len(study.classes), model.build())


@cached
def list_covering_steps(study: Study, model: ModelSetup) -> list[CoveringStep]:
    """Return what each rule of `model` covers of the training set of `study`."""
    return get_decision_list(study, model).list_covering_steps()


@cached
def explain_rule(study: Study, model: ModelSetup, rule_index: int) -> Derivation | CoveringDetail | None:
    """Return how `model` found the rule at `rule_index` on `study`, if the learner records that."""
    fitted = get_decision_list(study, model)
    if isinstance(fitted, JRip | Prism):
        return fitted.explain_rule(rule_index) if fitted.rules_[rule_index].conditions else None
    return fitted.explain_covering_step(rule_index) if model.kind == "PART" else None


@cached
def trace_instance(study: Study, model: ModelSetup, instance: Instance) -> RuleTrace:
    """Pass `instance` down the list of `model`, fitted on `study`."""
    decision_list, fitted = get_decision_list(study, model), fit_model(study, model)
    assert isinstance(fitted, Classifier)
    table = decision_list.encode(instance.frame())
    rows = table.get_all_rows()
    fractions = decision_list.match_rules(table, rows).toarray()[0]
    firing = np.sort(
        np.argsort(-fractions, kind="stable")[: min(np.count_nonzero(fractions), MAX_FIRING_RULES)]
    )
    matches = []
    for index in [*range(max(firing[0] - MAX_FAILED_RULES, 0), firing[0]), *firing.tolist()]:
        rule = decision_list.rules_[index]
        records = EncodedRules.from_rules([rule], decision_list.columns_).conditions
        condition_fractions = tuple(
            float(compute_covered_fractions(records[start : start + 1], table.cells, rows)[0])
            for start in range(len(records))
        )
        matches.append(RuleMatch(index, rule, condition_fractions, float(fractions[index])))
    return RuleTrace(matches, fitted.proba_of_rows(table, rows)[0])


@cached
def _fit_one_r_list(study: Study, min_bucket: int) -> OneRList:
    dataset = study.encoded_dataset
    fitted = dataset.fit(OneRList(min_bucket), dataset.target.get_labelled_rows())
    assert isinstance(fitted, OneRList)
    return fitted
