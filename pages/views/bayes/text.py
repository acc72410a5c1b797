"""Multinomial Naive Bayes on text: a typed message with its calculation, and the dictionary."""

import streamlit as st

from core.figures.bayes import words
from core.figures.markup import Html, tag
from core.models.bayes.multinomial import NaiveBayesMultinomial
from core.setup import text_settings
from core.study.study import Study
from core.study.text import KIND, MAX_MESSAGE_LENGTH, explain_message, get_message, list_excerpts
from pages.widgets import session
from pages.widgets.bound_widgets import bind_widget, create_edit, paginate
from pages.widgets.clickable import render_clickable_html
from pages.widgets.model_jobs import run_fit

WORDS_PER_PAGE = 40


def render_message_section(study: Study) -> str:
    """Draw the message field, each word's evidence and the calculation, and return the headline."""
    message = get_message(study)
    bind_widget(
        st.text_input,
        "Message",
        f"view.{text_settings.MESSAGE.key}",
        message,
        create_edit(text_settings.MESSAGE),
        text_settings.MESSAGE.key,
        live="150ms",
        max_chars=MAX_MESSAGE_LENGTH,
        placeholder="Type a message",
        icon=":material/edit:",
        label_visibility="collapsed",
    )
    explanation = explain_message(study, study.setup.model(KIND), message)
    selected = _get_selected_word(study, explanation.model, words.find_strongest_word(explanation))
    calculation = words.render_calculation(explanation, selected)
    _render_with_counts(
        study, explanation.model, selected, calculation, words.render_message(explanation, selected)
    )
    return words.describe_message(explanation, study.target_name)


def render_dictionary_section(study: Study) -> str:
    """Draw one page of the dictionary, strongest words first, and return the headline."""
    model = run_fit(study, study.setup.model(KIND))
    assert isinstance(model, NaiveBayesMultinomial)
    ranked = words.rank_words(model)
    indices = [
        ranked[rank]
        for rank in paginate(range(len(ranked)), WORDS_PER_PAGE, text_settings.WORDS_OFFSET, "Words")
    ]
    selected = _get_selected_word(study, model, indices[0])
    _render_with_counts(study, model, selected, words.render_dictionary(model, indices, selected))
    return words.describe_dictionary(model)


def _get_selected_word(study: Study, model: NaiveBayesMultinomial, default_index: int) -> int:
    word = study.setup.get_setting(text_settings.WORD)
    return model.words_.index(word) if word in model.words_ else default_index


def _render_with_counts(
    study: Study, model: NaiveBayesMultinomial, selected: int, table: Html, header: object = ""
) -> None:
    """Draw `header`, and then `table` beside the counts of the word at index `selected`."""
    counts = words.render_word_counts(model, selected, list_excerpts(study, model.words_[selected]))
    render_clickable_html(
        tag("div", header, tag("div.gm-word-columns", table, counts)),
        "word-clicks",
        lambda word: session.set_setup(session.get_setup().with_setting(text_settings.WORD, word)),
    )
