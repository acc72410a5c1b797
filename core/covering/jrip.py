"""JRip: Cohen's RIPPER (1995), as a decision list.

for each class but the most frequent, from the rarest:
    learn rules that separate it from the remaining instances      ripper.py
    remove the instances that they cover
predict the most frequent class otherwise
"""

from dataclasses import replace
from typing import Self

import numpy as np

from core.covering import foil
from core.covering.derivation import MAX_CANDIDATES, Candidate, Derivation, Refinement
from core.covering.ripper import GrownRule, RipperSettings, RuleSetLearner
from core.data.encoding import MISSING_CODE, EncodedTable, FloatArray, IntArray, Target
from core.data.size import ProblemSize
from core.formatting import format_decimal
from core.memory import FLOAT_BYTES
from core.parameters import WEKA_SEED, Number, Switch
from core.progress import progress_section
from core.trees.conditions import Condition
from core.trees.decision_list import DecisionListClassifier
from core.trees.explaining.rules import Rule
from core.trees.parameters import PRUNED, PRUNING_FOLDS, Sweep
from core.trees.training_set import TrainingSet
from core.trees.weka_format import format_java_double

_IF_PRUNED = {"pruned": (True,)}
MIN_WEIGHT = Number(
    name="min_weight",
    label="Minimum instances per rule (-N)",
    help="A condition must leave at least this weight of the rule's class in the growing set.",
    default=2.0,
    low=0,
    high=1_000_000,
    slider_values=(*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000),
    flag="-N",
    is_primary=True,
)
OPTIMISATIONS = Number(
    name="optimisations",
    label="Optimisation passes (-O)",
    help="Each pass grows two variants of every rule, and keeps the one with the least description length.",
    default=2,
    low=0,
    high=100,
    is_integer=True,
    slider_values=tuple(range(11)),
    flag="-O",
    is_primary=True,
    active_when=_IF_PRUNED,
)
FOLDS = replace(
    PRUNING_FOLDS,
    label="Pruning folds (-F)",
    help="One fold is held out to prune each rule, and the others grow it.",
    flag="-F",
    active_when=_IF_PRUNED,
)
SEED = replace(WEKA_SEED, label="Seed (-S)", flag="-S", active_when=_IF_PRUNED)
CHECKS_ERROR_RATE = Switch(
    name="checks_error_rate",
    label="Stop at 50% error",
    help="End a class's rules at one that misclassifies half of what it covers. Off is Weka's -E.",
    default=True,
    flag="-E",
)
RULES_PRUNED = replace(PRUNED, help="Prune and optimise the rules. Off is Weka's -P.", flag="-P")


class JRip(DecisionListClassifier):
    """RIPPER: rules for each class in turn, grown by information gain, pruned, and then optimised.

    Parameters
    ----------
    min_weight : float
        Minimum weight of the rule's class that a condition must leave in the growing set (-N).
    optimisations : int
        Number of optimisation passes (-O).
    pruning_folds : int
        One of this many folds prunes each rule, and the others grow it (-F).
    seed : int
        Seeds the growing and pruning sets (-S).
    checks_error_rate : bool
        Whether a rule with an error rate of 50% or more ends its class. False is Weka's -E.
    pruned : bool
        Whether rules are pruned and optimised. False is Weka's -P.
    """

    parameters = (MIN_WEIGHT, OPTIMISATIONS, FOLDS, SEED, CHECKS_ERROR_RATE, RULES_PRUNED)
    uses_weights = True
    sweep = Sweep(MIN_WEIGHT, (100, 50, 20, 10, 5, 2, 1), {"pruned": True})

    def __init__(
        self,
        min_weight: float = MIN_WEIGHT.default,
        optimisations: int = OPTIMISATIONS.default,
        pruning_folds: int = FOLDS.default,
        seed: int = SEED.default,
        checks_error_rate: bool = CHECKS_ERROR_RATE.default,
        pruned: bool = RULES_PRUNED.default,
    ) -> None:
        self.min_weight = min_weight
        self.optimisations = optimisations
        self.pruning_folds = pruning_folds
        self.seed = seed
        self.checks_error_rate = checks_error_rate
        self.pruned = pruned

    @property
    def depends_on_row_order(self) -> bool:
        return bool(self.pruned)

    def estimate_memory(self, size: ProblemSize) -> float:
        return FLOAT_BYTES * (3 * size.cells + 20 * size.rows)

    def to_text(self) -> str:
        lines = []
        for step in self.list_covering_steps():
            antecedent = " and ".join(map(_format_condition, step.rule.conditions))
            weights = "/".join(
                format_java_double(round(float(w), 6)) for w in (step.covered.sum(), step.errors)
            )
            lines.append(f"{antecedent} => {self._target_name}={step.rule.answer} ({weights})\n")
        return f"JRIP rules:\n===========\n\n{''.join(lines)}\nNumber of Rules : {len(lines)}\n"

    def explain_rule(self, rule_index: int) -> Derivation:
        """Return how the rule at `rule_index`, which must not be the default rule, was grown and pruned."""
        rule = self._grown_rules[rule_index]
        refinements = []
        for grown in rule.grown:
            gains = grown.candidates[:, foil.GAIN]
            others = [column for column in np.argsort(-gains, kind="stable") if column != grown.column]
            candidates = tuple(
                Candidate(
                    self._decode_condition(grown.candidates, column),
                    *grown.candidates[column, [foil.POSITIVE, foil.TOTAL, foil.GAIN]].tolist(),
                )
                for column in [grown.column, *others][:MAX_CANDIDATES]
                if gains[column] > 0
            )
            refinements.append(Refinement(grown.positive, grown.total, candidates))
        return Derivation(tuple(refinements), rule.length, rule.origin, rule.pruning)

    def fit_rows(self, table: EncodedTable, target: Target, rows: IntArray) -> Self:
        self._target_name = target.name
        return super().fit_rows(table, target, rows)

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self._training = training = TrainingSet.from_classes(table, labels, len(self.class_names_), rows)
        labels, weights, is_nominal = labels[rows], training.weights, table.cells.is_nominal
        codes = table.cells.codes.take(rows, axis=1)
        order = codes.argsort(axis=1).astype(np.int32)
        possible_count = _count_possible_conditions(codes, is_nominal)
        settings = RipperSettings(
            int(self.pruning_folds),
            max(float(self.min_weight), foil.MIN_GAIN),
            int(self.optimisations),
            bool(self.checks_error_rate),
            bool(self.pruned),
        )
        generator = np.random.default_rng(int(self.seed) % 2**32)
        *rule_labels, default_label = (
            label for label in np.argsort(self.class_weights_, kind="stable") if self.class_weights_[label]
        )
        rules, remaining, is_covered = [], np.arange(len(rows)), np.zeros(len(rows), bool)
        self._grown_rules: list[GrownRule] = []

        def add_rule(conditions: tuple[Condition, ...], covered: np.ndarray) -> None:
            counts = np.bincount(labels[covered], weights[covered], training.n_classes).astype(float)
            if not len(covered):  # only the default rule can cover nothing
                counts[default_label] = self.class_weights_[default_label]
            rules.append(Rule.from_counts(conditions, counts, self.class_names_, self.class_weights_.sum()))
            is_covered[covered] = True

        for index, label in enumerate(rule_labels):
            if not (labels[remaining] == label).any():
                continue
            instances = foil.Instances(codes, is_nominal, order, weights, weights * (labels == label))
            learner = RuleSetLearner(instances, remaining, possible_count, settings, generator)
            with progress_section(index, len(rule_labels)):
                grown_rules = learner.learn_rules()
            for rule in grown_rules:
                if len(covered := rule.covered[~is_covered[rule.covered]]):
                    conditions = [
                        self._decode_condition(test.candidates, test.column) for test in rule.conditions
                    ]
                    add_rule(tuple(conditions), covered)
                    self._grown_rules.append(replace(rule, covered=np.empty(0, np.intp)))
            remaining = learner.list_uncovered()
        add_rule((), remaining)
        self._set_rules(rules, training)

    def _decode_condition(self, candidates: FloatArray, column_index: int) -> Condition:
        """Return the condition at `column_index` of `candidates`, [column, field]."""
        column, code = self.columns_[column_index], int(candidates[column_index, foil.CODE])
        relation = foil.RELATIONS[int(candidates[column_index, foil.RELATION])]
        if column.categories is not None:
            return Condition(column.name, relation, column.categories[code])
        return Condition(
            column.name, relation, self._training.table.get_code_values(column_index)[code].item()
        )


def _count_possible_conditions(codes: IntArray, is_nominal: np.ndarray) -> int:
    """Count a condition for each value in `codes`, or two in a column that is not `is_nominal`."""
    value_counts = np.array([np.count_nonzero(np.bincount(column - MISSING_CODE)[1:]) for column in codes])
    return int(value_counts @ np.where(is_nominal, 1, 2))


def _format_condition(condition: Condition) -> str:
    value = format_decimal(condition.value) if condition.is_numeric else condition.value
    return f"({condition.column} {condition.relation} {value})"
