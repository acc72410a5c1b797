"""Lists of rules, in which each rule expands to its contingency table and formulas, and related tables."""

from collections.abc import Collection, Sequence

from core.association.baskets import Baskets
from core.association.best_rules import compute_metric
from core.association.rule_generation import Rules
from core.figures.markup import Html, fraction, join_html, row, table, tag
from core.formatting import format_count, format_number, format_percent, truncate


def format_support(support: float) -> str:
    """Format `support` as a percentage with three significant digits, as it can be far below 1%."""
    return f"{100 * support:.3g}%"


def format_sides(rules: Rules, index: int, max_length: int = 60) -> tuple[str, str]:
    """Return the antecedent and consequent of the rule at `index`, with items cut to `max_length`."""
    antecedent, consequent = (
        rules.baskets.get_names(side[index]) for side in (rules.antecedent, rules.consequent)
    )
    return _format_conjunction(antecedent, max_length), _format_conjunction(consequent, max_length)


def describe_rules(rules: Rules) -> str:
    """Return a sentence for each of `rules`, as the alternative text of their graph."""
    return " ".join(
        "If {}, then {}: ".format(*format_sides(rules, index))
        + f"confidence {rules.confidence[index]:.0%}, lift {format_number(rules.lift[index], 3)}."
        for index in range(len(rules))
    )


def build_rule_list(
    rules: Rules,
    noun: str,
    remarks: Sequence[str] = (),
    is_open: bool = False,
    has_calculations: bool = True,
    metric: str = "lift",
) -> Html:
    """Return `rules` as rows that start expanded if `is_open`.

    `noun` is what a basket is called. Each of `remarks` is added to the calculation of its rule, which is
    omitted unless `has_calculations`. The last column is `metric` for leverage or conviction, else lift.
    """
    metric = metric if metric in ("leverage", "conviction") else "lift"
    metric_values = compute_metric(rules, metric)
    titles = "", "Antecedent → consequent", "Support", "Confidence", metric.capitalize()
    header, entries = tag("div.gm-rules-head", *(tag("span", title) for title in titles)), []
    for index in range(len(rules)):
        rule = rules[index : index + 1]
        antecedent, consequent = (
            _build_chips(rule.baskets.get_names(side[0])) for side in (rule.antecedent, rule.consequent)
        )
        confidence = rule.confidence[0]
        cells = (
            join_html([antecedent, tag("span.gm-muted", " → "), tag("b", consequent)]),
            f"{rule.support[0]:.2%}",
            tag("span.gm-confidence", format_percent(confidence), style=f"--share:{confidence:.1%}"),
            f"{metric_values[index]:,.2f}",
        )
        summary = tag("summary", *(tag("span", cell) for cell in cells))
        remark = remarks[index] if remarks else ""
        calculation = build_rule_calculation(rule, noun, remark) if has_calculations else ""
        entries.append(tag("details", summary, calculation, open="" if is_open else None))
    return tag("div.gm-scroll", tag("div.gm-rules", header, *entries))


def build_rule_calculation(
    rule: Rules, noun: str, remark: str = "", only: Collection[str] | None = None
) -> Html:
    """Return the contingency table and the formulas of the single `rule`, after any `remark`.

    `noun` is what a basket is called. `only` restricts the measures, as in ("Support", "Confidence").
    """
    n_total, n_both = len(rule.baskets), int(rule.count[0])
    n_antecedent, n_consequent = int(rule.antecedent_count[0]), int(rule.consequent_count[0])
    antecedent, consequent = format_sides(rule, 0)
    counts = [
        ("A", n_both, n_antecedent),
        ("not A", n_consequent - n_both, n_total - n_antecedent),
        ("Total", n_consequent, n_total),
    ]
    count_rows = [
        row(name, f"{count:,}", f"{total - count:,}", f"{total:,}") for name, count, total in counts
    ]

    def build_ratio(numerator: int, denominator: int = n_total) -> Html:
        return fraction(f"{numerator:,}", f"{denominator:,}")

    conviction = format_number(rule.conviction[0]) if n_both < n_antecedent else "∞"
    formulas: dict[str, tuple[str, list[str], str]] = {
        "Support": ("P(A, B)", [build_ratio(n_both)], format_support(rule.support[0])),
        "Confidence": ("P(B | A)", [build_ratio(n_both, n_antecedent)], format_percent(rule.confidence[0])),
        "Lift": (
            "P(B | A) ÷ P(B)",
            [build_ratio(n_both, n_antecedent), " ÷ ", build_ratio(n_consequent)],
            format_number(rule.lift[0]),
        ),
        "Leverage": (
            "P(A, B) − P(A) P(B)",
            [build_ratio(n_both), " − ", build_ratio(n_antecedent), " × ", build_ratio(n_consequent)],
            format_number(rule.leverage[0]),
        ),
        "Conviction": (
            "P(not B) ÷ P(not B | A)",
            [build_ratio(n_total - n_consequent), " ÷ ", build_ratio(n_antecedent - n_both, n_antecedent)],
            conviction if n_consequent < n_total else "undefined",
        ),
    }
    formula_rows = (
        row(name, formula, join_html([*terms, " = ", tag("b", value)]))
        for name, (formula, terms, value) in formulas.items()
        if only is None or name in only
    )
    weka_note = (
        f"Weka adds 1 to the count of A without B, so its conviction is {rule.weka_conviction[0]:.2f}."
    )
    return tag(
        "div.gm-rule-calculation",
        tag(
            "p",
            f"The antecedent A is {antecedent}. The consequent B is {consequent}. "
            f"Of {format_count(n_antecedent, noun)} with A, {n_both:,} also had B. {remark}",
        ),
        table([f"{noun.capitalize()}s", "B", "not B", "Total"], count_rows),
        tag("table.gm-table.gm-left", *formula_rows),
        tag("p.gm-muted", weka_note) if only is None or "Conviction" in only else "",
    )


def build_item_table(baskets: Baskets, noun: str, max_items: int) -> Html:
    """Return the `max_items` most frequent items of `baskets`. `noun` is what a basket is called."""
    rows, max_count = [], max(baskets.counts.max(), 1)
    for item in baskets.rank_items()[:max_items]:
        count = baskets.counts[item]
        bar = tag("span.gm-share", style=f"width:{6 * count / max_count:.2f}rem")
        rows.append(
            row(
                truncate(baskets.items[item], 50),
                f"{count:,}",
                join_html([bar, format_support(count / len(baskets))]),
            )
        )
    return table(["Item", f"{noun.capitalize()}s", "Support"], rows, ".gm-left")


def _format_conjunction(items: Sequence[str], max_length: int = 60) -> str:
    return " and ".join(truncate(item, max_length) for item in items)


def _build_chips(items: Sequence[str]) -> Html:
    separator = tag("span.gm-muted", " and ")
    return Html(separator.join(tag("span.gm-rule-item", truncate(item, 60)) for item in items))
