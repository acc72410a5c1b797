"""Multinomial Naive Bayes on a study of documents: one message's evidence, and one word's documents."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.text import WORD_PATTERN
from core.formatting import collapse_whitespace
from core.models.bayes.multinomial import NaiveBayesMultinomial, WordEvidence
from core.prepare.fold_pipeline import encode_prepared_rows
from core.prepare.stage import Stage
from core.prepare.word_vector import WordVector
from core.setup import ModelSetup, text_settings
from core.study.cache import cached
from core.study.evaluator import fit_model
from core.study.study import Study

KIND = "NaiveBayesMultinomial"
MAX_MESSAGE_LENGTH = 2000
DEFAULT_MESSAGE_LENGTH = 80
MAX_EXAMPLES = 4
EXCERPT_MARGIN = 32  # characters on each side of a word


@dataclass(frozen=True)
class Token:
    """A word of a message, or the text between two words."""

    text: str
    is_word: bool
    word_index: int | None  # into the model's `words_`; None if the dictionary lacks it


@dataclass(frozen=True, eq=False)
class MessageExplanation:
    """A message's `tokens`, which concatenate to its text, and the `evidence` of `model`."""

    tokens: tuple[Token, ...]
    evidence: WordEvidence
    model: NaiveBayesMultinomial


@dataclass(frozen=True)
class Excerpt:
    """A `word` in a training document of the class `label`, with the text `before` and `after` it."""

    label: Hashable
    before: str
    word: str
    after: str


@cached
def has_only_words(study: Study) -> bool:
    """Return whether every prepared attribute of `study` is the frequency of a word of its documents."""
    if not (found := _find_word_stage(study)):
        return False
    step, stage = found[0], found[1]
    result, words = study.preparation.result, {column.name for column in step.word_columns_}
    is_only_text = set(stage.before.columns()) == set(step.settings_.columns)
    return is_only_text and words.issuperset(result.columns()) and not result.columns("nominal")


def get_message(study: Study) -> str:
    """Return the typed message, or else the dataset's example, or else the start of the first document."""
    if (message := study.setup.get_setting(text_settings.MESSAGE)) is not None:
        return str(message)[:MAX_MESSAGE_LENGTH]
    step, stage = _get_word_stage(study)
    name, dataset = step.settings_.columns[0], study.source.dataset
    if dataset and name in dataset.case:
        return dataset.case[name]
    text = collapse_whitespace(str(next(iter(stage.before.table[name].dropna().head(1)), "")))
    if len(text) <= DEFAULT_MESSAGE_LENGTH:
        return text
    return text[:DEFAULT_MESSAGE_LENGTH].rsplit(" ", 1)[0]


def explain_message(study: Study, model: ModelSetup, message: str) -> MessageExplanation:
    """Explain `message` with `model`, fitted on `study`.

    It is not cached, because a public study's cache is shared and the message is a visitor's own.
    """
    fitted, (step, stage) = fit_model(study, model), _get_word_stage(study)
    assert isinstance(fitted, NaiveBayesMultinomial)
    first, *others = step.settings_.columns
    frame = pd.DataFrame({first: [message], **{name: [""] for name in others}}, dtype="category")
    stages = study.preparation.stages
    steps = [later.step for later in stages[stages.index(stage) :] if later.step]
    evidence = fitted.explain(encode_prepared_rows(steps, frame, fitted.columns_))

    index_by_name = {name: index for index, name in enumerate(fitted.words_)}
    tokens, position = [], 0
    for match in WORD_PATTERN.finditer(message):
        word_index = index_by_name.get(step.find_column(match[0]) or "")
        tokens += [Token(message[position : match.start()], False, None), Token(match[0], True, word_index)]
        position = match.end()
    return MessageExplanation((*tokens, Token(message[position:], False, None)), evidence, fitted)


@cached
def list_excerpts(study: Study, name: str) -> tuple[Excerpt, ...]:
    """Return excerpts of a few labelled documents that contain the word attribute `name`, classes in turn."""
    step, stage = _get_word_stage(study)
    labels = stage.after.y.reset_index(drop=True)
    labels = labels[(np.asarray(stage.after.table[name]) > 0) & labels.notna().to_numpy()]
    ranks = labels.groupby(labels, observed=True).cumcount().sort_values(kind="stable")
    excerpts = []
    for row in ranks.index[:MAX_EXAMPLES]:
        texts = stage.before.table[list(step.settings_.columns)].iloc[row].dropna()
        text = collapse_whitespace(" ".join(map(str, texts)))
        matches = (match for match in WORD_PATTERN.finditer(text) if step.find_column(match[0]) == name)
        if match := next(matches, None):
            start, stop = max(match.start() - EXCERPT_MARGIN, 0), match.end() + EXCERPT_MARGIN
            before, after = "…" * (start > 0) + text[start : match.start()], text[match.end() : stop]
            excerpts.append(Excerpt(labels[row], before, match[0], after + "…" * (stop < len(text))))
    return tuple(excerpts)


def _find_word_stage(study: Study) -> tuple[WordVector, Stage] | None:
    for stage in study.preparation.stages:
        if isinstance(stage.step, WordVector) and stage.step.word_columns_:
            return stage.step, stage
    return None


def _get_word_stage(study: Study) -> tuple[WordVector, Stage]:
    if found := _find_word_stage(study):
        return found
    raise ValueError("study has no word-vector step; check has_only_words(study) first.")
