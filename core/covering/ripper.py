"""RIPPER's rules for one class against the rest (Cohen 1995).

build:    until no positive is left, the description length is 64 bits above its minimum, or a rule is
          half wrong: grow a rule on the growing set, and prune it on the pruning set
optimise: for each rule, grow a replacement and a revision, and keep the one of the three that gives the
          least description length; then build again, for the positives that are left
After each of these, delete the rules that increase the description length.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.covering.derivation import Origin, PruningScores
from core.covering.description_length import compute_exception_bits, compute_rule_bits
from core.covering.foil import RELATION, GrownCondition, Instances, grow_conditions
from core.progress import report_progress

MAX_SURPLUS_BITS = 64
MAX_ERROR_RATE = 0.5


class RipperSettings(NamedTuple):
    """JRip's parameters, other than the seed."""

    folds: int
    min_weight: float
    optimisations: int
    checks_error_rate: bool
    pruned: bool


@dataclass(frozen=True, eq=False)
class GrownRule:
    """The first `length` of `grown` survive pruning, and the instances `covered` satisfy them."""

    grown: Sequence[GrownCondition]
    length: int
    covered: np.ndarray
    origin: Origin
    pruning: PruningScores | None

    @cached_property
    def conditions(self) -> list[GrownCondition]:
        """The rule's conditions. A tighter bound on a column replaces an earlier one on the same side."""
        kept = self.grown[: self.length]
        return list({(test.column, test.candidates[test.column, RELATION]): test for test in kept}.values())


class RuleSetLearner:
    """Learns rules for the positives among `indices` into `instances`.

    `possible_count` is the number of possible conditions, and `generator` draws the pruning sets.
    """

    def __init__(
        self,
        instances: Instances,
        indices: np.ndarray,
        possible_count: int,
        settings: RipperSettings,
        generator: np.random.Generator,
    ) -> None:
        self.instances, self.indices, self.possible_count = instances, indices, possible_count
        self.settings, self.generator = settings, generator
        self.positive, self.total = self._sum_weights(indices)
        self.rules: list[GrownRule] = []
        self.cover_counts = np.zeros(len(instances.weights), np.int32)  # the rules that cover each instance
        self.covered_positive = self.covered_total = self.rule_bits = 0.0

    def learn_rules(self) -> list[GrownRule]:
        """Return the class's rules."""
        self._build_rules()
        if self.settings.pruned:
            for index in range(self.settings.optimisations):
                self._optimise_rules(index)
                self._build_rules()
                self._delete_costly_rules()
            if not self.settings.optimisations:
                self._delete_costly_rules()
        return self.rules

    def list_uncovered(self) -> np.ndarray:
        """Return the instances that no rule covers."""
        return self.indices[self.cover_counts[self.indices] == 0]

    def _build_rules(self) -> None:
        """Append rules for the uncovered positives, until a stopping criterion holds."""
        min_bits = self._compute_bits()
        while True:
            uncovered = self.list_uncovered()
            if (rule := self._grow_rule(*self._split(uncovered), Origin.BUILT)) is None:
                return
            positive, total = self._sum_weights(self._select_uncovered(rule))
            if self.settings.checks_error_rate and total - positive >= MAX_ERROR_RATE * total:
                return
            self._insert_rule(len(self.rules), rule)
            if (bits := self._compute_bits()) > min_bits + MAX_SURPLUS_BITS:
                self._remove_rule(-1)
                return
            min_bits = min(min_bits, bits)

    def _optimise_rules(self, pass_index: int) -> None:
        """Replace each rule by its best variant. `pass_index` is for the progress report."""
        remaining = self.indices  # not covered by the earlier rules
        for index in range(len(self.rules)):
            report_progress((1 + pass_index + index / len(self.rules)) / (1 + self.settings.optimisations))
            original = self._remove_rule(index)
            growing, pruning = self._split(remaining)
            pruning = pruning[self.cover_counts[pruning] == 0]  # other rules decide the rest
            variants = (
                original,
                self._grow_rule(growing, pruning, Origin.REVISION, original.grown[: original.length]),
                self._grow_rule(growing, pruning, Origin.REPLACEMENT),
            )
            best = min((rule for rule in variants if rule is not None), key=self._compute_bits)
            self._insert_rule(index, best)
            remaining = remaining[np.isin(remaining, best.covered, invert=True, kind="table")]

    def _delete_costly_rules(self) -> None:
        """From the last rule to the first, delete those without which the description is no longer."""
        for index in reversed(range(len(self.rules))):
            rule = self._remove_rule(index)
            if self._compute_bits(rule) < self._compute_bits():
                self._insert_rule(index, rule)

    def _split(self, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return a random stratified growing set and pruning set of `indices`."""
        if not self.settings.pruned:
            return indices, indices[:0]
        is_positive = self.instances.positive_weights[indices] > 0
        is_held_out = np.zeros(len(indices), bool)
        for stratum in np.flatnonzero(is_positive), np.flatnonzero(~is_positive):
            count = round(len(stratum) / self.settings.folds)
            is_held_out[self.generator.choice(stratum, count, replace=False, shuffle=False)] = True
        return indices[~is_held_out], indices[is_held_out]

    def _grow_rule(
        self, growing: np.ndarray, pruning: np.ndarray, origin: Origin, prefix: Sequence[GrownCondition] = ()
    ) -> GrownRule | None:
        """Return `prefix`, extended on `growing` and pruned on `pruning`, or None without conditions."""
        grown = [
            *prefix,
            *grow_conditions(self.instances, self._select(prefix, growing), self.settings.min_weight),
        ]
        if not grown:
            return None
        scores = self._score_prefixes(grown, pruning, origin) if len(pruning) else None
        length = len(grown) if scores is None else 1 + scores.scores.index(max(scores.scores))
        return GrownRule(grown, length, self._select(grown[:length], self.indices), origin, scores)

    def _score_prefixes(
        self, grown: Sequence[GrownCondition], pruning: np.ndarray, origin: Origin
    ) -> PruningScores:
        """Score each prefix of `grown` on `pruning`. `origin` selects the measure.

        Building uses (p + 1) / (p + n + 2), and optimisation the accuracy (p + N − n) / (P + N).
        """
        set_positive, set_total = self._sum_weights(pruning)
        set_negative, rows = set_total - set_positive, []
        for condition in grown:
            pruning = condition.select(self.instances, pruning)
            positive, total = self._sum_weights(pruning)
            negative = total - positive
            if origin is Origin.BUILT:
                rows.append((positive, negative, (positive + 1) / (total + 2)))
            else:
                rows.append((positive, negative, (positive + set_negative - negative) / set_total))
        positives, negatives, scores = zip(*rows, strict=True)
        return PruningScores(positives, negatives, scores, set_positive, set_negative)

    def _compute_bits(self, extra_rule: GrownRule | None = None) -> float:
        """Return the description length of the rules, with any `extra_rule`, and of their errors."""
        positive, total, bits = self.covered_positive, self.covered_total, self.rule_bits
        if extra_rule is not None:
            extra_positive, extra_total = self._sum_weights(self._select_uncovered(extra_rule))
            positive, total = positive + extra_positive, total + extra_total
            bits += compute_rule_bits(len(extra_rule.conditions), self.possible_count)
        return bits + compute_exception_bits(
            total, self.total - total, total - positive, self.positive - positive, self.positive / self.total
        )

    def _insert_rule(self, index: int, rule: GrownRule) -> None:
        self._update_totals(rule, 1)
        self.cover_counts[rule.covered] += 1
        self.rules.insert(index, rule)

    def _remove_rule(self, index: int) -> GrownRule:
        rule = self.rules.pop(index)
        self.cover_counts[rule.covered] -= 1
        self._update_totals(rule, -1)
        return rule

    def _update_totals(self, rule: GrownRule, sign: int) -> None:
        """Add `sign` times the contribution of `rule`, which must not be in `cover_counts`."""
        positive, total = self._sum_weights(self._select_uncovered(rule))
        self.covered_positive += sign * positive
        self.covered_total += sign * total
        self.rule_bits += sign * compute_rule_bits(len(rule.conditions), self.possible_count)

    def _select(self, conditions: Sequence[GrownCondition], indices: np.ndarray) -> np.ndarray:
        for condition in conditions:
            indices = condition.select(self.instances, indices)
        return indices

    def _select_uncovered(self, rule: GrownRule) -> np.ndarray:
        return rule.covered[self.cover_counts[rule.covered] == 0]

    def _sum_weights(self, indices: np.ndarray) -> tuple[float, float]:
        """Return the positive and the total weight of `indices`."""
        instances = self.instances
        return float(instances.positive_weights[indices].sum()), float(instances.weights[indices].sum())
