"""The sections of the Support vector machine page. Each draws its result and returns its headline."""

import numpy as np
import streamlit as st

from core.errors import InputError
from core.figures.svm import calculation, margin
from core.formatting import format_count, format_percent, truncate
from core.models.support_vectors.machines import PairwiseMachines
from core.models.support_vectors.svm import SVM
from core.setup import page_settings
from core.study.cache import get_cache_key
from core.study.evaluator import score_training_set
from core.study.instance import get_instance
from core.study.preconditions import RecoverableInputError
from core.study.study import Study
from core.study.support_vectors import check_row_count, fit_margin
from pages.views.svm import controls
from pages.widgets.bound_widgets import paginate, render_parameter
from pages.widgets.chart import render_chart
from pages.widgets.jobs import run_job
from pages.widgets.model_jobs import run_fit
from pages.widgets.model_text import render_model_text
from pages.widgets.text import render_heading, render_note

MAX_WEIGHTS = 40
MAX_EXPANDED_SUMMANDS = 300
_PROBABILITY_NOTES = {
    "softmax": "The probabilities are a softmax of the votes and decision values, and are not calibrated.",
    "votes": "As in Weka, a probability is the class's share of the votes.",
    "logistic": "The probabilities come from a logistic curve that is fitted to each machine's values.",
}


def render_margin(study: Study) -> str:
    """Draw the margin of a machine on two attributes and two classes of `study`."""
    with st.container(horizontal=True):
        labels = controls.select_classes(study)
        names = controls.select_axes(study, labels)
    arguments = study, study.setup.model("SVM"), names, labels
    result = run_job("The machine", get_cache_key(fit_margin, *arguments), lambda: fit_margin(*arguments))
    headline = margin.describe_margin(result, study.classes)
    render_note(margin.describe_margin_fit(result))
    render_chart(margin.plot_margin(result, study.classes), "svm margin", headline)
    render_note(
        "The support vectors are the instances on the margin, inside it or on the wrong side. "
        "Removing any other instance leaves the machine as it is, given the same scaling."
    )
    return headline


def render_weights(study: Study) -> str:
    """Draw the weights of a linear machine on all attributes of `study`."""
    model = study.setup.model("SVM")
    if (linear := model.with_settings(kernel="polynomial", degree=1)) != model:
        raise RecoverableInputError(
            "Only a linear machine has a weight for each attribute. This one weighs its support vectors: "
            "see the Calculation section.",
            {"Use a linear kernel": study.setup.with_model(linear)},
        )
    fitted, machines = _fit_machines(study)
    with st.container(horizontal=True):
        machine, terms = machines.find_machine(*controls.select_classes(study)), fitted.inputs_.terms
        by_size = np.argsort(-np.abs(machines.weights[:, machine]), kind="stable").tolist()
        indices = paginate(by_size, MAX_WEIGHTS, page_settings.SVM_OFFSET, "Weights, largest first")
    st.html(calculation.render_weights(machines, machine, terms, indices, study.classes))
    vectors = format_count(len(machines.get_support(machine)[0]), "support vector")
    accuracy = format_percent(score_training_set(study, model).as_classification().accuracy)
    render_note(
        f"This machine is fitted on all attributes: w = Σ αy v over its {vectors} v. "
        f"The classifier's training accuracy, over all classes, is {accuracy}."
    )
    return calculation.describe_weights(machines, machine, terms, study.classes)


def render_calculation(study: Study) -> str:
    """Draw the decision value of the instance that `study` selects, and the votes of all machines."""
    (fitted, machines), instance = _fit_machines(study), get_instance(study)
    frame = instance.frame()
    proba = fitted.declared_proba(frame)[0]
    with st.container(horizontal=True):
        labels = controls.select_classes(study, np.argsort(-proba, kind="stable").tolist())
    decision, pair = (
        fitted.explain_decision(frame, machines.find_machine(*labels)),
        [study.classes[label] for label in labels],
    )
    assert decision is not None
    render_note(calculation.describe_formula(machines.kernel, pair))
    container, count = st.container(), len(decision.coefficients)
    switch = page_settings.SVM_ALL_TERMS.with_parameter(label=f"All {count:,} terms")
    show_all = calculation.MAX_SUMMANDS < count <= MAX_EXPANDED_SUMMANDS and render_parameter(switch)
    container.html(
        calculation.render_decision(
            decision, machines.kernel, fitted.inputs_.terms, instance.values, show_all
        )
    )
    render_heading(f"The prediction is {truncate(study.classes[proba.argmax()])}")
    st.html(calculation.render_votes(machines, fitted.compute_decisions(frame)[0], proba, study.classes))
    render_note(
        "Each pair of classes has a machine, fitted on all attributes, which casts one vote. ",
        _PROBABILITY_NOTES[fitted.probabilities],
    )
    return calculation.describe_decision(decision, pair)


def render_text(study: Study) -> str:
    """Draw the machines of `study` as Weka prints them."""
    _, machines = _fit_machines(study)
    render_model_text(study, study.setup.model("SVM"))
    machine_count, vectors = len(machines.pairs), format_count(len(machines.vectors), "support vector")
    return f"On all attributes, the classifier has {format_count(machine_count, 'machine')} and {vectors}."


def _fit_machines(study: Study) -> tuple[SVM, PairwiseMachines]:
    check_row_count(study)
    fitted = run_fit(study, study.setup.model("SVM"))
    assert isinstance(fitted, SVM)
    if fitted.machines_ is None:
        raise InputError("Every attribute is constant, so no machine can separate the classes.")
    return fitted, fitted.machines_
