"""OneR's rule as a decision list."""

from itertools import pairwise
from math import inf

from core.data.encoding import EncodedTable, IntArray, Target
from core.models.baselines.one_r import MIN_BUCKET, OneR
from core.trees.conditions import Condition, build_interval_condition
from core.trees.decision_list import DecisionListClassifier
from core.trees.explaining.rules import Rule
from core.trees.training_set import TrainingSet


class OneRList(DecisionListClassifier):
    """A rule for each branch of `source_`, a OneR with `min_bucket`. The default is for a missing value."""

    parameters = OneR.parameters

    def __init__(self, min_bucket: int = MIN_BUCKET.default) -> None:
        self.min_bucket = min_bucket

    def to_text(self) -> str:
        return self.source_.to_text()

    def _learn(self, table: EncodedTable, labels: IntArray, rows: IntArray) -> None:
        self.source_ = OneR(self.min_bucket).fit_rows(table, Target(self.class_names_, labels), rows)
        rule = self.source_.rules_[self.source_.best_column_]
        name = rule.column.name
        if rule.column.categories is not None:
            conditions = [Condition(name, "=", category) for category in rule.column.categories]
        elif len(rule.cuts):
            bounds = pairwise([-inf, *rule.cuts.tolist(), inf])
            conditions = [build_interval_condition(name, low, high, is_strict=True) for low, high in bounds]
        else:
            conditions = [Condition(name, "known", None)]
        antecedents: list[tuple[Condition, ...]] = [*((condition,) for condition in conditions), ()]
        rules = [
            Rule.from_counts(antecedent, counts.astype(float), self.class_names_, len(rows))
            for antecedent, counts in zip(antecedents, rule.counts, strict=True)
        ]
        self._set_rules(rules, TrainingSet.from_classes(table, labels, len(self.class_names_), rows))
