"""Multinomial Naive Bayes as HTML: a message coloured by evidence, its calculation, and one word's counts."""

import json
from collections.abc import Sequence
from math import log, tanh

import numpy as np
from scipy.special import softmax

from core.data.encoding import FloatArray
from core.estimator import find_most_probable
from core.figures.markup import Html, fraction, join_html, row, swatch, table, tag
from core.figures.precision import format_normalisation
from core.figures.style import get_class_colour
from core.formatting import (
    format_count,
    format_from_log,
    format_number,
    format_percent,
    format_probability,
    truncate,
)
from core.models.bayes.multinomial import NaiveBayesMultinomial
from core.study.text import Excerpt, MessageExplanation, Token

MAX_CLASSES = 4
MAX_WORD_ROWS = 8
COUNT_DIGITS = 7  # counts are fractional with TF-IDF, weights or fractional smoothing


def describe_message(explanation: MessageExplanation, target: str) -> str:
    """Return the predicted value of `target` in `explanation`, and its posterior."""
    evidence = explanation.evidence
    label = int(find_most_probable(evidence.posteriors[None])[0])
    verdict = f"{truncate(target)} = {truncate(evidence.classes[label])}"
    probability = format_probability(evidence.posteriors[label])
    if not len(evidence.word_indices):
        return (
            f"No word is in the dictionary, so the prior decides: {verdict}, with probability {probability}."
        )
    return f"The words of this message predict {verdict}, with probability {probability}."


def describe_dictionary(model: NaiveBayesMultinomial) -> str:
    """Return the size of the fitted `model`."""
    words, documents = format_count(len(model.words_), "word"), model.class_weights_.sum()
    return (
        f"The model is the prior and the likelihoods of {words}, from {format_count(documents, 'document')}."
    )


def rank_words(model: NaiveBayesMultinomial) -> list[int]:
    """Return the indices of the words of `model`, strongest first, with the favoured classes taking turns."""
    labels, ratios = compute_ratios(model.likelihoods_)
    order = np.argsort(-ratios, kind="stable")
    turns = np.empty(len(order), int)
    for label in np.unique(labels):
        is_favoured = labels[order] == label
        turns[is_favoured] = np.arange(is_favoured.sum())
    return order[np.argsort(turns, kind="stable")].tolist()


def find_strongest_word(explanation: MessageExplanation) -> int:
    """Return the index of the message's word with the highest likelihood ratio, or else the dictionary's."""
    evidence = explanation.evidence
    if not len(evidence.word_indices):
        return rank_words(explanation.model)[0]
    return int(evidence.word_indices[compute_ratios(evidence.likelihoods)[1].argmax()])


def compute_ratios(likelihoods: FloatArray) -> tuple[np.ndarray, FloatArray]:
    """Return each word's most likely class in `likelihoods`, [class, word], and its ratio to the next."""
    second, first = np.sort(likelihoods, axis=0)[-2:]
    return likelihoods.argmax(axis=0), first / second


def select_labels(weights: FloatArray) -> list[int]:
    """Return the indices of the MAX_CLASSES highest `weights`, in declared order."""
    return sorted(np.argsort(-weights, kind="stable")[:MAX_CLASSES].tolist())


def render_message(explanation: MessageExplanation, selected: int) -> Html:
    """Return the message, with each word in the colour of the class that it favours. `selected` is marked."""
    model, evidence = explanation.model, explanation.evidence

    def render_token(token: Token) -> object:
        if not token.is_word:
            return token.text
        if token.word_index is None:
            return tag("span.gm-word.gm-ignored", token.text, tag("small", "ignored"))
        return _render_word(model, token.word_index, selected, token.text, has_ratio=True)

    keys = [_render_class(model, label) for label in select_labels(evidence.posteriors)]
    caption = "A word has the colour of the class in which it is most likely, and says by what factor."
    return tag(
        "div.gm-message-box",
        tag("p.gm-message", *map(render_token, explanation.tokens)),
        tag("div.gm-legend", *keys, tag("span.gm-muted", caption)),
    )


def render_calculation(explanation: MessageExplanation, selected: int) -> Html:
    """Return the product from prior to posterior, with the posterior after each factor."""
    model, evidence = explanation.model, explanation.evidence
    labels = select_labels(evidence.posteriors)
    log_factors = evidence.frequencies * np.log(evidence.likelihoods)
    position_by_word = {int(index): position for position, index in enumerate(evidence.word_indices)}
    in_message = [
        position_by_word.get(token.word_index) for token in explanation.tokens if token.word_index is not None
    ]
    positions = [
        position
        for position in dict.fromkeys([*in_message, *position_by_word.values()])
        if position is not None
    ]
    strongest = set(sorted(positions, key=lambda position: -np.ptp(log_factors[:, position]))[:MAX_WORD_ROWS])

    running, prior_counts = np.log(evidence.priors), model.class_weights_ + model.smoothing
    priors = (_render_fraction(prior_counts[label], prior_counts.sum()) for label in labels)
    rows = [row("Prior", *priors, _render_bar(model, running))]
    for position in filter(strongest.__contains__, positions):
        index, running = int(evidence.word_indices[position]), running + log_factors[:, position]
        cells = (_render_likelihood(model, label, index, evidence.frequencies[position]) for label in labels)
        heading = join_html(["× ", _render_word(model, index, selected)])
        rows.append(row(heading, *cells, _render_bar(model, running)))
    if others := [position for position in positions if position not in strongest]:
        products = (format_from_log(log_factors[label, others].sum(), 5) for label in labels)
        heading = join_html([f"× {format_count(len(others), 'weaker word')}"])
        rows.append(row(heading, *products, _render_bar(model, evidence.log_products)))

    weights, divisor = format_normalisation(evidence.log_products, labels)
    posteriors = (format_probability(evidence.posteriors[label]) for label in labels)
    rows.append(row("= Product", *weights, tag("span.gm-muted", f"sum {divisor}"), classes=".gm-total"))
    rows.append(
        row(
            "Posterior = product / sum",
            *posteriors,
            _render_bar(model, evidence.log_products),
            classes=".gm-result",
        )
    )
    return table(
        ["", *(_render_class(model, label) for label in labels), "Probability so far"],
        rows,
        ".gm-words.gm-steps",
    )


def render_dictionary(model: NaiveBayesMultinomial, indices: Sequence[int], selected: int) -> Html:
    """Return the prior of `model`, and the likelihoods of its words at `indices`."""
    labels, prior_counts = select_labels(model.class_weights_), model.class_weights_ + model.smoothing
    rows = [
        row("Prior", *(_render_fraction(prior_counts[label], prior_counts.sum()) for label in labels), "")
    ]
    for index in indices:
        cells = (_render_likelihood(model, label, index) for label in labels)
        ratio = compute_ratios(model.likelihoods_[:, [index]])[1][0]
        rows.append(row(_render_word(model, index, selected), *cells, f"×{format_number(ratio, 3)}"))
    return table(
        ["Word", *(_render_class(model, label) for label in labels), "Likelihood ratio"], rows, ".gm-words"
    )


def render_word_counts(model: NaiveBayesMultinomial, index: int, excerpts: Sequence[Excerpt]) -> Html:
    """Return the counts and the smoothed fraction of the word at `index`, with its `excerpts`."""
    word, word_count, smoothing = truncate(model.words_[index]), len(model.words_), _format(model.smoothing)
    added = f"{word_count:,}" if model.smoothing == 1 else f"{smoothing} × {word_count:,}"
    parts = []
    for label in select_labels(model.likelihoods_[:, index]):
        count, total = _format(model.word_counts_[label, index]), _format(model.word_counts_[label].sum())
        formula = fraction(f"{count} + {smoothing}", f"{total} + {added}")
        parts.append(
            tag(
                "div.gm-word-class",
                tag("span", _render_class(model, label), tag("small", f"{count} of its {total} words")),
                tag("span", formula, f" = {format_number(model.likelihoods_[label, index])}"),
            )
        )
    note = f"Smoothing adds {smoothing} for each of the dictionary's {format_count(word_count, 'word')}."
    items = (
        tag(
            "li",
            tag("span.gm-unseen", f"{excerpt.label}: "),
            excerpt.before,
            tag("b", excerpt.word),
            excerpt.after,
            style=f"border-color:{_find_colour(model, excerpt.label)}",
        )
        for excerpt in excerpts
    )
    title = tag("h3", f"P({word} | class)")
    return tag(
        "aside.gm-word-card", title, *parts, tag("p.gm-muted", note), tag("ul", *items), aria_live="polite"
    )


def _render_word(
    model: NaiveBayesMultinomial, index: int, selected: int, text: str = "", has_ratio: bool = False
) -> Html:
    (label,), (ratio,) = compute_ratios(model.likelihoods_[:, [index]])
    factor, opacity = f"×{format_number(ratio, 2)}", round(8 + 55 * tanh(log(ratio) / 2))
    return tag(
        "button.gm-word",
        text or truncate(model.words_[index]),
        tag("small", factor) if has_ratio else "",
        type="button",
        data_pick=json.dumps([model.words_[index]]),
        aria_pressed=str(index == selected).lower(),
        aria_label=f"{model.words_[index]}: {factor} for {model.class_names_[label]}",
        style=f"--colour:{get_class_colour(label)};--strength:{opacity}%",
    )


def _render_likelihood(model: NaiveBayesMultinomial, label: int, index: int, frequency: float = 1) -> Html:
    total = model.word_counts_[label].sum() + model.smoothing * len(model.words_)
    return _render_fraction(model.word_counts_[label, index] + model.smoothing, total, frequency)


def _render_fraction(numerator: float, denominator: float, power: float = 1) -> Html:
    formula: Html = fraction(_format(numerator), _format(denominator))
    if power != 1:
        formula = join_html(["(", formula, ")", tag("sup", _format(power))])
    return join_html(
        [formula, tag("span.gm-value", f"= {format_from_log(power * log(numerator / denominator))}")]
    )


def _render_bar(model: NaiveBayesMultinomial, log_products: FloatArray) -> Html:
    proba = softmax(log_products)
    parts = (
        tag(
            "i",
            f"{value:.0%}" if 0.17 < value < 0.995 else ">99%" * bool(value > 0.17),
            style=f"width:{value:.2%};--colour:{get_class_colour(label)}",
        )
        for label, value in enumerate(proba)
        if value > 0.001
    )
    label = int(proba.argmax())
    alt = f"{model.class_names_[label]} leads with {format_percent(proba[label])}"
    return tag("span.gm-posterior-bar", *parts, role="img", aria_label=alt)


def _render_class(model: NaiveBayesMultinomial, label: int) -> Html:
    return swatch(get_class_colour(label), model.class_names_[label])


def _find_colour(model: NaiveBayesMultinomial, name: object) -> str:
    names = list(map(str, model.class_names_))
    return get_class_colour(names.index(str(name))) if str(name) in names else "#8888"


def _format(count: float) -> str:
    return format_number(count, COUNT_DIGITS)
