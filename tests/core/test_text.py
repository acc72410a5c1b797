"""Recognising text, word vectors and multinomial Naive Bayes. Weka's figures are from version 3.9.7."""

import csv
import io
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import MultinomialNB

import core
from core.data import sparse
from core.data.encoding import encode_table
from core.data.text import count_tokens
from core.prepare import word_vector
from core.prepare.catalogue import make_step
from core.setup import ModelSetup, Setup, StepSetup
from core.study.diagnostics import collect_diagnostics
from core.study.evaluator import create_split_evaluator, evaluate_model
from core.study.source import SourceFile, built_in_source, read_file_source
from core.study.study import Study
from core.study.text import explain_message, list_excerpts

MULTINOMIAL = ModelSetup("NaiveBayesMultinomial")
SPAM = core.load_dataset("spam")
DOCUMENTS = pd.DataFrame(
    {"t": ['b a a The-cat, "dog"(x)!? İI é Z 10;9', "a b c d\tE\nf c2", None, "a a a q q r", "b b z"]}
)
LABELS = pd.Categorical(["x", "y", "x", None, "y"])
MESSAGES = [
    (label, f'"Hi" {text}, it\'s me at {number}' if number % 9 == 5 else f"{text}, txt me at {number}, lol")
    for number, (text, label) in enumerate(SPAM.to_numpy().tolist() * 4)
]


def vectorise(**options):
    return make_step("word_vector", {"columns": ("t",), **options}).fit_transform(DOCUMENTS, LABELS)


def format_csv(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def create_spam_study(**fields):
    return Study(Setup("spam", **fields), built_in_source("spam"))


@settings(max_examples=15)
@given(st.lists(st.text("aBé 𝒳.,'\n\v-"), unique=True, min_size=1))
def test_token_counts_equal_a_regular_expression_split(documents):
    tokens = count_tokens(pd.Index(documents, dtype="str"), lowercase=True)
    for document, counts in zip(documents, tokens.counts.toarray()[:-1], strict=True):
        expected = Counter(filter(None, re.split("[ .,'\n]", document.lower())))
        assert {word: count for word, count in zip(tokens.words, counts, strict=True) if count} == expected


def test_the_dictionary_has_wekas_words_in_wekas_order():
    assert " ".join(vectorise()) == "10 9 The-cat Z a b dog x é İI E c c2 d f z"


def test_tf_idf_equals_wekas():
    vectors = vectorise(words=2, frequency="counts", log_frequency=True, idf=True)
    assert vectors["a"].tolist() == pytest.approx([0.7615, 0.480453, 0, 0.960906, 0], abs=1e-6)
    assert vectors["b"].tolist() == pytest.approx([0.199406, 0.199406, 0, 0, 0.316051], abs=1e-6)


def test_document_frequency_covers_only_the_classes_that_select_a_word():
    vectors = vectorise(words=1, min_count=2, idf=True, prefix="w_")
    assert vectors.iloc[0].to_dict() == pytest.approx({"w_a": 1.386294, "w_b": 0.693147}, abs=1e-6)


def test_normalised_lengths_equal_wekas():
    vectors = vectorise(words=2, frequency="counts", lowercase=True, normalise="length", per_class=False)
    assert vectors.iloc[0].to_dict() == pytest.approx({"a": 1.547409, "b": 0.773705}, abs=1e-6)


def test_stop_words_are_removed_in_any_case():
    options = {"stop_words": "english", "extra_stop_words": ("Lunch",)}
    words = set(make_step("word_vector", options).fit_transform(SPAM[["message"]], SPAM["class"]))
    assert "prize" in words
    assert not {"The", "the", "you", "lunch", "Lunch"} & words


def test_two_text_attributes_share_a_dictionary_and_a_word_may_be_named_like_the_target():
    X = pd.DataFrame({"s": ["a class", "b"], "t": ["a", "c"], "n": [1.0, 2.0]})
    step = make_step("word_vector", {"columns": ("s", "t"), "frequency": "counts"})
    vectors = step.fit_transform(X, pd.Series(["p", "q"], name="class"))
    assert vectors.to_dict("list") == {
        "n": [1, 2],
        "a": [2, 0],
        "class (2)": [1, 0],
        "b": [0, 1],
        "c": [0, 1],
    }


def test_sparse_and_dense_vectors_give_the_same_tables_and_trees(monkeypatch):
    X, y = SPAM[["message"]].assign(n=np.arange(16.0) % 3), SPAM["class"]
    step = make_step("word_vector", {"columns": ("message",), "frequency": "counts", "idf": True})
    dense = step.fit_transform(X, y)
    monkeypatch.setattr(word_vector, "MAX_DENSE_CELLS", 0)
    vectors = step.transform(X)
    table = encode_table(vectors)
    assert isinstance(table, sparse.SparseTable)
    for actual, expected in zip(table.cells, encode_table(dense).cells, strict=True):
        np.testing.assert_array_equal(actual, expected)
    assert core.J48().fit(vectors, y).to_text() == core.J48().fit(dense, y).to_text()


def test_only_a_model_that_needs_dense_vectors_is_rejected_above_the_limit(monkeypatch):
    monkeypatch.setattr(sparse, "MAX_EXPANDED_BYTES", 100)
    study = create_spam_study()
    assert evaluate_model(study, MULTINOMIAL).accuracy > 0.9
    with pytest.raises(core.InputError, match="Keep fewer words"):
        evaluate_model(study, ModelSetup("J48"))


def test_a_folds_dictionary_has_exactly_the_words_of_its_training_rows():
    evaluator = create_split_evaluator(create_spam_study())
    for split in range(10):
        texts = SPAM["message"].iloc[evaluator.splits.training_rows(split)]
        columns = evaluator.get_fold(split).training.table.columns
        assert {column.name for column in columns} == set(re.findall(r"\w+", " ".join(texts).lower()))


@pytest.mark.parametrize(
    "content",
    [
        "".join(f"{label}\t{text}\n" for label, text in MESSAGES),
        "label\ttext\n" + "".join(f"{label}\t{text}\n" for label, text in MESSAGES),
        format_csv(MESSAGES),
        format_csv([row[::-1] for row in MESSAGES]),
        format_csv([("v1", "v2", ""), *((*row, "x" * (index == 9)) for index, row in enumerate(MESSAGES))]),
    ],
    ids=["tabs", "tabs with header", "commas", "text first", "overflow column"],
)
def test_a_file_of_messages_is_recognised_as_text(content):
    study = Study(Setup(), read_file_source(SourceFile("messages", content.encode(), layout="guess")))
    assert study.source.table[study.columns[0]].tolist() == [text for _, text in MESSAGES]
    assert set(study.classes) == {"ham", "spam"}
    assert "prize" in study.table
    assert "identifier" not in {diagnostic.kind for diagnostic in collect_diagnostics(study)}


def test_titanics_names_stay_nominal():
    assert Study(Setup("titanic", left_out=()), built_in_source("titanic")).setup.steps == ()


def test_a_step_that_is_switched_off_is_not_added_again():
    assert list(create_spam_study(steps=(StepSetup("word_vector", is_on=False),)).table) == [
        "message",
        "class",
    ]


@pytest.mark.parametrize(("flags", "correct_count"), [("", 548), ("-C -L", 557)])
def test_reuters_results_equal_wekas(flags, correct_count):
    training, test = core.load_dataset("reuters-grain"), core.load_dataset("reuters-grain-test")
    model = core.from_weka(f'FilteredClassifier -F "StringToWordVector {flags}" -W NaiveBayesMultinomial')
    model.fit(training[["Text"]], training["class-att"])
    assert (model.predict(test[["Text"]]) == test["class-att"]).sum() == correct_count


def test_a_models_own_word_vector_step_replaces_the_default_one():
    model = core.FilteredClassifier([("word_vector", {"words": 1})], core.NaiveBayesMultinomial())
    expected = core.cross_validate(model, SPAM[["message"]], SPAM["class"]).accuracy
    assert evaluate_model(create_spam_study(), ModelSetup.from_estimator(model)).accuracy == expected < 1


def test_probabilities_equal_scikit_learns():
    generator = np.random.default_rng(0)
    X, y, weights = generator.poisson(1, (60, 9)), generator.integers(3, size=60), generator.random(60)
    priors = (np.bincount(y, weights) + 0.5) / (weights.sum() + 1.5)
    expected = MultinomialNB(alpha=0.5, class_prior=priors).fit(X, y, weights).predict_proba(X)
    np.testing.assert_allclose(core.NaiveBayesMultinomial(0.5).fit(X, y, weights).predict_proba(X), expected)


def test_a_negative_count_is_rejected_with_its_attribute():
    with pytest.raises(core.InputError, match="'x' has one"):
        core.NaiveBayesMultinomial().fit(pd.DataFrame({"x": [1.0, -1.0]}), ["a", "b"])


def test_a_spam_message_can_be_classified_by_hand():
    """Ham has 9 messages of 44 words, spam 7 of 33, and the dictionary has 25 words."""
    ham = Fraction(10, 18) * Fraction(2, 69) ** 2 * Fraction(5, 69)
    spam = Fraction(8, 18) * Fraction(7, 58) ** 2 * Fraction(1, 58)
    explanation = explain_message(create_spam_study(), MULTINOMIAL, "FREE free lunch, zebra!")
    assert explanation.evidence.posteriors[1] == pytest.approx(float(spam / (ham + spam)))
    assert "".join(token.text for token in explanation.tokens) == "FREE free lunch, zebra!"
    assert [token.text for token in explanation.tokens if token.is_word and token.word_index is None] == [
        "zebra"
    ]


def test_the_explanation_multiplies_out_to_predict_proba():
    study = create_spam_study(steps=(StepSetup("word_vector", (("frequency", "counts"), ("idf", True))),))
    for row, message in enumerate(SPAM["message"]):
        explanation = explain_message(study, MULTINOMIAL, message)
        evidence = explanation.evidence
        products = evidence.priors * (evidence.likelihoods**evidence.frequencies).prod(axis=1)
        expected = explanation.model.predict_proba(study.table.iloc[[row], :-1])[0]
        np.testing.assert_allclose(products / products.sum(), expected)


def test_excerpts_come_from_each_class_in_turn():
    excerpts = list_excerpts(create_spam_study(), "free")
    assert [excerpt.label for excerpt in excerpts] == ["ham", "spam", "spam", "spam"]
    assert (excerpts[0].before, excerpts[0].word) == ("Are you ", "free")
