"""A model tree's equations, and the calculation of one smoothed prediction."""

import numpy as np

from core.figures.markup import Html, fraction, row, table, tag
from core.figures.precision import format_operands, get_tolerance
from core.formatting import format_list, format_number, format_set, truncate
from core.trees.labelled_tree import LabelledTree
from core.trees.model_trees.explanation import ModelNodeExplanation, ModelTreePath, SmoothingStep
from core.trees.model_trees.model_tree import SMOOTHING_CONSTANT, LinearModel, Term

MAX_TERMS = 25
MAX_LISTED_CATEGORIES = 4


def explain_node_model(node: ModelNodeExplanation) -> list[Html]:
    """Return the equation of `node`, and at a leaf the smoothed one that predicts."""
    if node.model_number is None:
        summary = tag("summary", "This node's linear model, for pruning and smoothing")
        return [tag("details", summary, _format_equation("Output", node.model))]
    name = f"LM{node.model_number}"
    if node.smoothed_model is None:
        return [_format_equation(name, node.model)]
    return [
        _format_equation(f"{name}, unsmoothed", node.model),
        tag(
            "details",
            tag("summary", f"{name}, smoothed with the models above it, as Weka prints it"),
            _format_equation(name, node.smoothed_model),
        ),
    ]


def explain_smoothed_prediction(path: ModelTreePath, tree: LabelledTree) -> Html:
    """Return the calculation of the leaf's model on `path`, and of each step of smoothing in `tree`."""
    parts = []
    if path.imputed:
        replacements = [
            f"{truncate(name)} = {format_number(value) if isinstance(value, float) else truncate(value)}"
            for name, value in path.imputed
        ]
        parts.append(
            tag(
                "p.gm-aside", f"A missing value takes the training mean or mode: {format_list(replacements)}."
            )
        )
    parts += [tag("p", tag("b", f"The leaf's model, LM{path.model_number}")), _build_term_table(path)]
    if path.smoothing:
        previous_predictions = [path.output, *(step.prediction for step in path.smoothing)]
        parts += [
            tag(
                "p",
                tag("b", "Smoothing. "),
                "From the leaf up to the root, the prediction p becomes ",
                fraction(f"n × p + {SMOOTHING_CONSTANT} × q", f"n + {SMOOTHING_CONSTANT}"),
                ", where q is the output of the node's own model, "
                "and n counts the training instances below it on the path.",
            ),
            *(
                _format_smoothing_step(step, previous, tree)
                for step, previous in zip(path.smoothing, previous_predictions, strict=False)
            ),
        ]
    return tag("div.gm-explanation", *parts)


def _build_term_table(path: ModelTreePath) -> Html:
    model, result = path.model, format_number(path.output)
    coefficients, values = [term.coefficient for term in model.terms], path.term_values
    count = len(values)
    intercept, *operands = format_operands(
        lambda intercept, *numbers: intercept + float(np.dot(numbers[:count], numbers[count:])),
        [model.intercept, *coefficients, *values],
        get_tolerance(result),
    )
    products = format_operands(
        lambda *terms: model.intercept + sum(terms), np.multiply(coefficients, values), get_tolerance(result)
    )
    rows = [
        row(_format_term_name(term), operands[index], operands[count + index], products[index])
        for index, term in enumerate(model.terms)
        if values[index] or count <= MAX_TERMS
    ]
    rows += [row("Intercept", "", "", intercept), row("Sum", "", "", result, classes=".gm-result")]
    return table(["Term", "Coefficient", "Value", "Product"], rows, ".gm-tight")


def _format_smoothing_step(step: SmoothingStep, previous: float, tree: LabelledTree) -> Html:
    result = format_number(step.prediction)
    n, p, q = format_operands(
        lambda n, p, q: (n * p + SMOOTHING_CONSTANT * q) / (n + SMOOTHING_CONSTANT),
        [step.branch_weight, previous, step.output],
        get_tolerance(result),
    )
    attribute = truncate(tree.columns[tree.arrays.nodes["column"][step.node]].name)
    return tag(
        "p.gm-sum",
        f"At the test on {attribute}: " if step.node else "At the root: ",
        fraction(f"{n} × {p} + {SMOOTHING_CONSTANT} × {q}", f"{n} + {SMOOTHING_CONSTANT}"),
        " = ",
        tag("b", result),
    )


def _format_equation(name: str, model: LinearModel) -> Html:
    terms = [
        f" {'−' if term.coefficient < 0 else '+'} "
        f"{format_number(abs(term.coefficient))} × {_format_term_name(term)}"
        for term in model.terms[:MAX_TERMS]
    ]
    if len(model.terms) > MAX_TERMS:
        terms.append(f" + {len(model.terms) - MAX_TERMS:,} more, which are in Weka's text")
    return tag("p.gm-sum", tag("b", name), " = ", format_number(model.intercept).replace("-", "−"), *terms)


def _format_term_name(term: Term) -> str:
    """Return the attribute of `term`, or in brackets the condition whose 0/1 indicator it is."""
    if term.categories is None:
        return truncate(term.column)
    names = [truncate(category) for category in term.categories]
    outcome = f"is {names[0]}" if len(names) == 1 else f"in {format_set(names, MAX_LISTED_CATEGORIES)}"
    return f"[{truncate(term.column)} {outcome}]"
