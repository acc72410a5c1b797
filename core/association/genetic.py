"""Decision lists evolved by a genetic algorithm. An individual is a whole list (the Pittsburgh approach)."""

from dataclasses import replace

import numpy as np

from core.association.baskets import NO_ITEM, Counts
from core.association.cba import MAX_CONDITIONS
from core.association.rule_list import RuleListClassifier
from core.association.support_counting import BasketIndex, intersect_items
from core.association.thresholds import compute_min_count
from core.compiled import kernel
from core.data.bitset import RowSet, count_intersection
from core.data.encoding import IntArray
from core.parameters import SEED, Number
from core.progress import report_progress

GENERATIONS = Number(
    name="generations",
    label="Generations",
    help="The number of rounds of selection, crossover and mutation.",
    default=100,
    low=0,
    high=2_000,
    is_integer=True,
    slider_values=(0, 5, 10, 20, 50, 100, 200, 500),
    is_primary=True,
)
POPULATION = Number(
    name="population",
    label="Population size",
    help="The number of decision lists in each generation.",
    default=60,
    low=2,
    high=500,
    is_integer=True,
    slider_values=(4, 10, 20, 40, 60, 100, 200),
    is_primary=True,
)
MUTATION = Number(
    name="mutation",
    label="Mutation rate",
    help="The probability that each rule of an offspring is changed at random.",
    default=0.15,
    low=0,
    high=1,
    slider_values=(0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1),
)
MAX_RULES = Number(
    name="max_rules",
    label="Maximum rules",
    help="The length of each list. Rules that cover no instance are removed at the end.",
    default=10,
    low=1,
    high=50,
    is_integer=True,
    slider_values=(1, 2, 3, 5, 8, 10, 15, 20, 30, 50),
)
PENALTY = Number(
    name="penalty",
    label="Penalty per condition",
    help="Fitness is the training accuracy minus this penalty for each condition.",
    default=0.002,
    low=0,
    high=1,
    slider_values=(0, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05),
)
EVOLUTION_SEED = replace(SEED, label="Seed of the evolution")
TOURNAMENT_SIZE = 3
MIN_ITEM_SUPPORT = 0.001  # a nominal value with less support is never a condition


class GeneticRules(RuleListClassifier):
    """Evolve a decision list. Genes are conditions; a rule predicts the majority class of the rows it covers.

    Parameters
    ----------
    generations : int
        The number of rounds of selection, crossover and mutation.
    population : int
        The number of decision lists in each generation.
    mutation : float
        The probability that each rule of an offspring mutates.
    max_rules : int
        The maximum number of rules in a list, besides the default rule.
    max_conditions : int
        The maximum number of conditions in a rule.
    penalty : float
        Subtracted from the training accuracy for each condition, to give the fitness.
    seed : int
        The seed of the random number generator.

    Attributes
    ----------
    rules_ : tuple of Rule
        The fittest decision list, which ends with the default rule.
    fitness_ : ndarray of shape (generations + 1, 2)
        The best and the mean fitness of each generation, starting with the random initial one.
    """

    parameters = (
        GENERATIONS,
        POPULATION,
        MUTATION,
        MAX_RULES,
        replace(MAX_CONDITIONS, high=6),
        PENALTY,
        EVOLUTION_SEED,
    )

    def __init__(
        self,
        generations: int = GENERATIONS.default,
        population: int = POPULATION.default,
        mutation: float = MUTATION.default,
        max_rules: int = MAX_RULES.default,
        max_conditions: int = MAX_CONDITIONS.default,
        penalty: float = PENALTY.default,
        seed: int = SEED.default,
    ) -> None:
        self.generations = generations
        self.population = population
        self.mutation = mutation
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.penalty = penalty
        self.seed = seed

    def _find_rules(self, row_items: IntArray, labels: IntArray) -> tuple[IntArray, Counts]:
        bits, slots = self._index_conditions(row_items)
        class_bits, rng = self._build_class_bits(labels), np.random.default_rng(int(self.seed))
        shape = int(self.population), int(self.max_rules), int(self.max_conditions)
        is_usable = np.append(slots != NO_ITEM, False)  # the last is NO_ITEM

        def sample_population() -> IntArray:
            """Draw each rule's conditions from one row, so that it covers a row. Half of them are empty."""
            rows = rng.integers(len(row_items), size=(*shape[:2], 1))
            items = row_items[rows, rng.integers(row_items.shape[1], size=shape)]
            extended = items + len(self.item_encoder_.names) * rng.integers(3, size=shape)
            genes = np.where((items != NO_ITEM) & is_usable[extended], extended, items)
            return np.where(is_usable[genes] & (rng.random(shape) < 0.5), genes, NO_ITEM).astype(np.int32)

        population, history = sample_population(), []
        for generation in range(int(self.generations) + 1):
            report_progress(generation / (self.generations + 1))
            coverage = _count_coverage(population, bits, slots, class_bits)
            n_conditions = ((population != NO_ITEM).sum(axis=2) * coverage[:, :-1].any(axis=2)).sum(axis=1)
            fitness = coverage.max(axis=2).sum(axis=1) / len(row_items) - self.penalty * n_conditions
            history.append((fitness.max(), fitness.mean()))
            best, class_counts = population[fitness.argmax()], coverage[fitness.argmax(), :-1]
            offspring = _cross_parents(population, fitness, rng)
            population = self._mutate_rules(offspring, sample_population(), rng)
            population[0] = best  # elitism: the best fitness never decreases
        self.fitness_ = np.array(history)
        return best[class_counts.any(axis=1)], class_counts[class_counts.any(axis=1)]

    def _index_conditions(self, row_items: IntArray) -> tuple[RowSet, IntArray]:
        """Return `bits` and `slots`, where bits[slots[condition]] holds the rows that satisfy a condition.

        A condition on a bin can extend to all lower or higher bins, so that "over 30" is one condition.
        """
        encoder, baskets = self.item_encoder_, self.item_encoder_.build_baskets(row_items)
        is_bin = np.isin(
            encoder.get_columns(np.arange(len(encoder.names), dtype=np.int32)), list(encoder.bins)
        )
        is_frequent = baskets.counts >= compute_min_count(MIN_ITEM_SUPPORT, len(row_items))
        index = BasketIndex(baskets, is_bin | is_frequent)
        extended = np.flatnonzero(np.concatenate([np.zeros_like(is_bin), is_bin, is_bin])).astype(np.int32)
        unions = [
            np.bitwise_or.reduce(index.bits[index.slots[first : last + 1]])
            for first, last in zip(*encoder.get_item_ranges(extended), strict=True)
        ]
        slots = np.pad(index.slots, (0, 2 * len(is_bin)), constant_values=NO_ITEM)
        slots[extended] = len(index.bits) + np.arange(len(extended))
        return np.vstack([index.bits, *unions]), slots

    def _mutate_rules(
        self, population: IntArray, replacements: IntArray, rng: np.random.Generator
    ) -> IntArray:
        """A mutating rule takes one gene from `replacements` or, with equal probability, all of its genes."""
        rule_shape = (*population.shape[:2], 1)
        is_drawn_gene = rng.integers(population.shape[2], size=rule_shape) == np.arange(population.shape[2])
        is_mutated, is_replaced = rng.random(rule_shape) < self.mutation, rng.random(rule_shape) < 0.5
        return np.where(is_mutated & (is_drawn_gene | is_replaced), replacements, population)


def _cross_parents(population: IntArray, fitness: np.ndarray, rng: np.random.Generator) -> IntArray:
    """Return offspring by tournament selection on `fitness`, and uniform crossover of whole rules."""
    entrants = rng.integers(len(population), size=(2, len(population), TOURNAMENT_SIZE))
    first, second = np.take_along_axis(entrants, fitness[entrants].argmax(axis=2, keepdims=True), 2)[..., 0]
    return np.where(rng.random((*population.shape[:2], 1)) < 0.5, population[first], population[second])


@kernel
def _count_coverage(population: IntArray, bits: RowSet, slots: IntArray, class_bits: RowSet) -> Counts:
    """Return the rows that each rule is the first to cover, as [individual, rule, class].

    The extra last rule is the default. A rule without conditions is inactive.
    """
    n_individuals, n_rules, _ = population.shape
    coverage = np.zeros((n_individuals, n_rules + 1, len(class_bits)), np.int64)
    for individual in range(n_individuals):
        uncovered = np.full(class_bits.shape[1], ~np.uint64(0))
        for rule in range(n_rules + 1):
            covered = uncovered.copy()
            if rule < n_rules:
                if population[individual, rule].max() == NO_ITEM:
                    continue
                intersect_items(covered, population[individual, rule], bits, slots)
            for label in range(len(class_bits)):
                coverage[individual, rule, label] = count_intersection(covered, class_bits[label])
            for word in range(len(uncovered)):
                uncovered[word] &= ~covered[word]
    return coverage
