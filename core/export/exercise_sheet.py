"""A sheet of exercises and its answer key: each is one HTML file that needs no network, for printing."""

from collections.abc import Callable

from core.exercises.question import Question
from core.exercises.sheet import KIND, LENGTH, Sheet
from core.export.html_document import render_document, render_note
from core.figures.exercises.asking import (
    HOW_TO_ANSWER,
    describe_conventions,
    format_prompt,
    render_question_table,
)
from core.figures.exercises.marks import format_correct_answer, render_mistake_table
from core.figures.exercises.working import render_solution
from core.figures.markup import Html, row, table, tag
from core.formatting import format_count


def question_sheet(sheet: Sheet, length: int = LENGTH.default) -> str:
    def render_unanswered(question: Question) -> list[Html]:
        return [
            render_question_table(question),
            tag("div.gm-blanks", *(_render_blank(part.name) for part in question.parts)),
        ]

    introduction = [_render_blank("Name"), tag("p", f"{HOW_TO_ANSWER} Show your calculation.")]
    return _render_sheet("Exercises", sheet, sheet.questions(length), introduction, render_unanswered)


def answer_key(sheet: Sheet, length: int = LENGTH.default) -> str:
    def format_answers(question: Question) -> str:
        return "; ".join(f"{part.name}: {format_correct_answer(part)}" for part in question.parts)

    def render_answered(question: Question) -> list[Html]:
        return [
            render_question_table(question),
            tag(
                "div",
                tag("p.gm-mark.gm-right", tag("b", format_answers(question))),
                render_solution(question),
                *map(render_mistake_table, question.parts),
            ),
        ]

    questions = sheet.questions(length)
    rows = (row(number, format_answers(question)) for number, question in enumerate(questions, 1))
    return _render_sheet(
        "Answer key", sheet, questions, [table(["Question", "Answer"], rows, ".gm-left")], render_answered
    )


def _render_blank(label: str) -> Html:
    return tag("p", label, tag("span.gm-blank"))


def _render_sheet(
    name: str,
    sheet: Sheet,
    questions: list[Question],
    introduction: list[Html],
    render_body: Callable[[Question], list[Html]],
) -> str:
    source, n_steps = sheet.study.source, sum(step.is_on for step in sheet.study.setup.steps)
    kind = KIND.format_value(sheet.kind)
    prepared = f", after {format_count(n_steps, 'preparation step')}" if n_steps else ""
    credit = f"Data: {source.dataset.credit} ({source.dataset.licence})." if source.dataset else ""
    parts = [
        render_note(f"{kind}, seed {sheet.seed}, {format_count(len(questions), 'question')}{prepared}."),
        *introduction,
        *(
            tag(
                "section.gm-question",
                tag("h2", f"{number}. {format_prompt(question)}"),
                tag("p", describe_conventions(question)),
                tag("div", *render_body(question)),
            )
            for number, question in enumerate(questions, 1)
        ),
    ]
    return render_document(f"{name}: {source.title}", parts, credit)
