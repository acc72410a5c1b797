"""The text of a grade, and of the mistakes that a question can recognise."""

from fractions import Fraction

from core.exercises.grading import Grade, Mistake, Part, Verdict
from core.figures.markup import Html, row, table, tag
from core.formatting import format_number

# Each mistake's description and its correction.
MISTAKE_TEXTS = {
    Mistake.LIKELIHOODS_OVER_ALL_ROWS: (
        "dividing by all instances",
        "A likelihood is counted within one class, so divide by that class's instance count.",
    ),
    Mistake.OVER_ALL_ROWS_AND_NOT_NORMALISED: (
        "dividing by all instances, and not normalising",
        "Divide each count by its class's size, and then the product by the sum of the classes' products.",
    ),
    Mistake.NO_PRIOR: (
        "forgetting the prior",
        "Each class's product starts with its proportion of the instances.",
    ),
    Mistake.NOT_NORMALISED: (
        "forgetting to normalise",
        "The product is right. Now divide it by the sum of all the classes' products.",
    ),
    Mistake.LIKELIHOOD_ALONE: (
        "forgetting the prior, and not normalising",
        "Multiply by the prior, and then divide by the sum of the classes' products.",
    ),
    Mistake.PRIOR_ALONE: (
        "giving the prior alone",
        "Multiply it by the likelihood of each of the instance's values.",
    ),
    Mistake.OTHER_CLASS: (
        "answering for the other class",
        "Put the requested class's product in the numerator.",
    ),
    Mistake.ONE_MINUS_LIKELIHOOD: (
        "taking one minus each likelihood for the other class",
        "Two classes' likelihoods need not add up to 1. Count each within its own class.",
    ),
    Mistake.NO_SMOOTHING: (
        "forgetting to smooth",
        "Add 1 to each likelihood's numerator, and the attribute's number of values to its denominator.",
    ),
    Mistake.BRANCHES_AVERAGED: (
        "averaging the branches without weighting them",
        "Weight each branch's entropy by its proportion of the instances.",
    ),
    Mistake.BRANCHES_ADDED: (
        "adding up the branches without weighting them",
        "Weight each branch's entropy by its proportion of the instances.",
    ),
    Mistake.ENTROPY_AFTER: (
        "giving the entropy after the split",
        "The gain is the entropy before, less the entropy after.",
    ),
    Mistake.ENTROPY_BEFORE: (
        "giving the entropy before the split",
        "Now subtract the branches' weighted entropy.",
    ),
    Mistake.NATURAL_LOGARITHM: ("using the natural logarithm", "Bits need base 2: log₂ x = ln x ÷ ln 2."),
    Mistake.COMMON_LOGARITHM: ("using the logarithm to base 10", "Bits need base 2: log₂ x = log x ÷ log 2."),
    Mistake.SUBTRACTED_BACKWARDS: (
        "getting the sign backwards",
        "Entropies are positive, and the gain is the one before less the one after.",
    ),
    Mistake.RECALL_FOR_PRECISION: (
        "swapping precision and recall",
        "Precision divides by the predicted positives.",
    ),
    Mistake.PRECISION_FOR_RECALL: (
        "swapping precision and recall",
        "Recall divides by the actual positives.",
    ),
    Mistake.HITS_OVER_ALL_ROWS: (
        "dividing by all instances",
        "Precision divides by the predicted positives, and recall by the actual positives.",
    ),
    Mistake.ACCURACY: ("giving the accuracy", "True negatives do not count here."),
    Mistake.SUPPORT: (
        "dividing by the whole table, which gives the support",
        "Confidence divides by how often the antecedent holds.",
    ),
    Mistake.REVERSED_RULE: (
        "reversing the rule",
        "Divide by how often the antecedent holds, and not by how often the consequent does.",
    ),
    Mistake.CONCLUSION_ALONE: (
        "counting the consequent alone",
        "Count it only where the antecedent holds, and divide by how often that is.",
    ),
    Mistake.LIFT: ("giving the lift", "Confidence stops before the division by the consequent's support."),
}


def format_correct_answer(part: Part) -> str:
    """Return the correct answer to `part`, preceded by its fraction if the denominator is small."""
    ratio = Fraction(part.right).limit_denominator(10_000)
    return f"{ratio}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}" * (
        abs(ratio - part.right) < 1e-13
    ) + format_number(part.right)


def render_grade(part: Part, grade: Grade, reveal: bool = True) -> Html:
    title, remarks = {
        Verdict.RIGHT: ("Right.", []),
        Verdict.NO_PERCENT_SIGN: ("Right, as a percentage.", ["Write the % sign too."]),
        Verdict.CLOSE: ("Close.", ["Check your counts, and keep three decimals along the way."]),
        Verdict.SLIP: ("Not quite.", []),
        Verdict.WRONG: ("Not right,", ["and not one of the common mistakes."]),
    }[grade.verdict]
    for index, mistake in enumerate(grade.slips):
        description, correction = MISTAKE_TEXTS[mistake]
        remarks.append(f"{'It can also come' if index else 'That comes'} from {description}. {correction}")
    if reveal:
        remarks.append(f"The {part.name.lower()} is {format_correct_answer(part)}.")
    is_correct = grade.verdict in (Verdict.RIGHT, Verdict.NO_PERCENT_SIGN)
    return tag("p.gm-mark" + ".gm-right" * is_correct, tag("b", title), " ", " ".join(remarks), role="status")


def render_mistake_table(part: Part) -> Html:
    mistakes = sorted(part.slips, key=part.slips.__getitem__)
    rows = (
        row(format_number(round(part.slips[mistake], 12), 3).replace("-", "−"), MISTAKE_TEXTS[mistake][0])
        for mistake in mistakes
    )
    return table([part.name, "comes from"], rows, ".gm-left.gm-mistakes")
