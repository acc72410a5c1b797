"""A question's prompt and table. Names are never truncated, since two could become identical."""

from core.exercises.confidence import ConfidenceQuestion
from core.exercises.gain import GainQuestion
from core.exercises.posterior import PosteriorQuestion
from core.exercises.precision_recall import PrecisionRecallQuestion
from core.exercises.question import Question
from core.figures.compare.threshold import get_binary_class_names
from core.figures.markup import Html, join_html, row, table, tag
from core.formatting import format_list

MAX_ROW_WIDTH = 32  # characters; a wider row gets a smaller font
HOW_TO_ANSWER = "Answer with a fraction, a decimal or a percentage, to at least two decimals."


def format_prompt(question: Question) -> str:
    if isinstance(question, PosteriorQuestion):
        instance = format_list([f"{name} = {value}" for name, value in question.case.items()])
        label = _format_class(question)
        return f"Given {instance}, what posterior probability does Naive Bayes give to {label}?"
    if isinstance(question, GainQuestion):
        return (
            f"What is the information gain about {question.target} from a split on {question.split.column}?"
        )
    if isinstance(question, PrecisionRecallQuestion):
        return f"What are the precision and the recall of these predictions, for {_format_class(question)}?"
    assert isinstance(question, ConfidenceQuestion)
    rule = question.rule
    left, right = (
        " and ".join(rule.baskets.get_names(side[0])) for side in (rule.antecedent, rule.consequent)
    )
    return f"What is the confidence of the rule {left} → {right}?"


def describe_conventions(question: Question) -> str:
    """Return the conventions that make the answer to `question` unique."""
    restriction = f"Use only these {len(question.table)} {get_row_noun(question)}s."
    if isinstance(question, PosteriorQuestion):
        if not question.smoothing:
            return f"{restriction} Do not smooth the counts."
        return (
            f"{restriction} Use Laplace smoothing: add 1 to the count of each value that the table shows. "
            "Do not smooth the prior."
        )
    if isinstance(question, GainQuestion):
        return f"{restriction} Give each value a branch, and answer in bits."
    if isinstance(question, PrecisionRecallQuestion):
        tested = f"{question.table.columns[0]} = {question.value}"
        return f"{restriction} The classifier predicts {_format_class(question)} wherever {tested}."
    return restriction


def render_question_table(question: Question) -> Html:
    header, lines = list(question.table.columns), question.table.to_numpy().tolist()
    if get_row_noun(question) == "transaction":
        header, lines = (
            ["Items"],
            [[join_html(tag("span.gm-item", item) for item in items)] for [items] in lines],
        )
    if isinstance(question, PrecisionRecallQuestion):
        positive, negative = get_binary_class_names(get_classes(question), question.label)
        header[-1:] = [f"Actual {question.target}", "Predicted"]
        for line, is_flagged in zip(lines, question.is_flagged, strict=True):
            line.append(positive if is_flagged else negative)
    rows = (
        row(tag("span.gm-muted", number), *map(_prevent_wrapping, line))
        for number, line in enumerate(lines, 1)
    )
    is_wide = (
        get_row_noun(question) == "instance"
        and sum(max(map(len, column)) for column in zip(*lines, strict=True)) > MAX_ROW_WIDTH
    )
    return table(["", *header], rows, ".gm-left.gm-question-table" + ".gm-small" * is_wide)


def get_classes(question: Question) -> tuple[str, ...]:
    return tuple(question.table.iloc[:, -1].cat.categories)


def get_row_noun(question: Question) -> str:
    has_transactions = isinstance(question, ConfidenceQuestion) and question.holds_baskets
    return "transaction" if has_transactions else "instance"


def _prevent_wrapping(value: str) -> str:
    """Keep a short `value` on one line, so that the headings wrap instead."""
    return tag("span.gm-key", value) if len(value) <= 16 else value


def _format_class(question: PosteriorQuestion | PrecisionRecallQuestion) -> str:
    return f"{question.target} = {get_classes(question)[question.label]}"
