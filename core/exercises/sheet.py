"""A numbered sequence of questions, determined by the data, the kind and the seed."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from itertools import islice

from numpy.random import RandomState

from core.errors import InputError
from core.exercises.confidence import generate_basket_questions, generate_confidence_questions
from core.exercises.gain import generate_gain_questions
from core.exercises.posterior import generate_posterior_questions
from core.exercises.precision_recall import generate_precision_recall_questions
from core.exercises.question import Question
from core.exercises.sampling import MIN_ROWS, BasketPool, Pool
from core.parameters import Choice, validate_fields
from core.setup.page_settings import EXERCISE_COUNT, EXERCISE_KIND, EXERCISE_SEED
from core.study.cache import cached
from core.study.result_cache import ResultCache
from core.study.study import Study

MIXED = "mixed"
KIND, SEED, LENGTH = EXERCISE_KIND.parameter, EXERCISE_SEED.parameter, EXERCISE_COUNT.parameter
assert isinstance(KIND, Choice)
KINDS = {option.value: option.label for option in KIND.options if option.value != MIXED}

# The search for a question relaxes its constraints as the draw count grows.
WHOLE_DRAWS = 8  # these first draws keep all rows of a small table
STRICT_DRAWS = 50  # after these, two mistakes may give one answer, and a table may have fewer columns
UNSMOOTHED_DRAWS = 80  # separable classes need smoothing to keep a posterior away from 0 and 1
MAX_DRAWS = 120


@dataclass(frozen=True, eq=False)
class Sheet:
    """Questions on the data of `study`.

    `kind` is "mixed", "posterior", "gain", "precision_recall" or "confidence". The same `seed` gives the same
    questions.
    """

    study: Study
    kind: str = KIND.default
    seed: int = SEED.default

    def __post_init__(self) -> None:
        validate_fields((KIND, SEED), self)

    @property
    def cache(self) -> ResultCache:
        return self.study.cache

    @property
    def cache_key(self) -> Hashable:
        """Omits `kind`, so that a mixed sheet shares its questions with the sheets of one kind."""
        return self.study.cache_key, self.seed

    def questions(self, length: int = LENGTH.default) -> list[Question]:
        """Return up to `length` distinct questions. A longer sheet starts with those of a shorter one.

        Small data can give fewer. Raises InputError if it gives none.
        """
        if questions := list(islice(self._generate_questions(), int(LENGTH.validate(length)))):
            return questions
        other = "other data" if self.kind == MIXED else "another kind or other data"
        raise InputError(
            f"No fair question turned up. It takes at least {MIN_ROWS} complete instances, with values "
            f"that recur and classes that differ, or a mistake could give the right answer. Try {other}."
        )

    def _generate_questions(self) -> Iterator[Question]:
        mixed_kinds = ["confidence"] if self.study.source.holds_baskets else list(KINDS)
        keys_by_kind: dict[str, list[Hashable]] = {
            kind: [] for kind in (mixed_kinds if self.kind == MIXED else [self.kind])
        }
        while keys_by_kind:
            for kind, previous_keys in list(keys_by_kind.items()):
                if question := self._find_question(kind, previous_keys):
                    previous_keys.append(question.deduplication_key)
                    yield question
                else:
                    del keys_by_kind[kind]

    @cached
    def _find_question(self, kind: str, previous_keys: Collection[Hashable]) -> Question | None:
        rng = RandomState([self.seed, list(KINDS).index(kind), len(previous_keys)])
        for draw in range(MAX_DRAWS):
            for question in self._generate_candidates(kind, rng, draw):
                is_fair = all(part.is_fair for part in question.parts)
                is_clear = draw >= STRICT_DRAWS or all(part.has_distinct_mistakes for part in question.parts)
                if is_fair and is_clear and question.deduplication_key not in previous_keys:
                    return question
        return None

    def _generate_candidates(self, kind: str, rng: RandomState, draw: int) -> Iterator[Question]:
        study, keep_all = self.study, draw < WHOLE_DRAWS or draw == STRICT_DRAWS
        if study.source.holds_baskets and kind == "confidence":
            baskets = _create_basket_pool(study).draw(rng, keep_all)
            return generate_basket_questions(baskets, rng) if baskets else iter(())
        n_columns = {"gain": 2, "precision_recall": 1}.get(kind) or rng.randint(2, 4)
        if draw >= STRICT_DRAWS:
            n_columns = rng.randint(n_columns) + 1
        table = _create_row_pool(study).draw(rng, n_columns, keep_all)
        if table is None:
            return iter(())
        if kind == "posterior":
            return generate_posterior_questions(table, rng, smoothing=int(draw >= UNSMOOTHED_DRAWS))
        if kind == "gain":
            return generate_gain_questions(table, rng)
        if kind == "precision_recall":
            return generate_precision_recall_questions(table, rng)
        return generate_confidence_questions(table, rng)


@cached
def _create_row_pool(study: Study) -> Pool:
    return Pool.from_study(study)


@cached
def _create_basket_pool(study: Study) -> BasketPool:
    return BasketPool.from_study(study)
