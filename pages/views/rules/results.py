"""The mined rules, as a list, a plot or a graph. Each `render_*(study)` returns its headline."""

import streamlit as st

from core.association.best_rules import compute_metric
from core.association.rule_generation import Rules
from core.export.rules import export_rules
from core.figures.markup import Html
from core.figures.point_thinning import MAX_UNTHINNED_POINTS
from core.figures.rules.charts import plot_rules
from core.figures.rules.graphs import build_image, build_rule_graph
from core.figures.rules.listing import build_rule_list, describe_rules, format_sides, format_support
from core.formatting import format_count, format_number
from core.setup import page_settings
from core.setup.registry import PageSetting
from core.study.association import RuleMining
from core.study.cache import cached
from core.study.study import Study
from pages.views.rules import controls
from pages.widgets.bound_widgets import render_setting
from pages.widgets.chart import render_chart
from pages.widgets.downloads import render_download_button
from pages.widgets.text import render_note

PAGE_SIZE = 25
MAX_PAGES = 40
MAX_GRAPH_RULES = 10


def render_list(study: Study) -> str:
    """Draw one page of the rules of `study`."""
    mining = RuleMining(study)
    rules = load_rules(mining)
    # A drag keeps the page's structure, and omits the downloads and the collapsed calculations.
    is_dragging, offset = controls.is_dragging(), 0
    list_container = st.container()
    if len(rules) and not is_dragging:
        with st.container(horizontal=True, vertical_alignment="center"):
            offset = render_pager(rules, page_settings.RULES_OFFSET)
            all_rules, measure = mining.find_rules(), mining.settings["sort_by"]
            if len(rules) < len(all_rules):
                label = f"Download all {len(all_rules):,}"
                render_download_button(
                    label, "all rules.csv", lambda: export_rules(all_rules.sort_by(measure))
                )
    if len(rules) or is_dragging:
        visible_rules, metric = rules[offset : offset + PAGE_SIZE], _get_ranking(mining)
        with list_container:
            render_note(f"Click a rule for its calculation. {describe_min_support(mining)}")
            st.html(
                build_rule_list(visible_rules, mining.noun, has_calculations=not is_dragging, metric=metric)
            )
    return describe_result(mining)


def render_plot(study: Study) -> str:
    """Draw the confidence of the rules of `study` against their support."""
    mining = RuleMining(study)
    rules = load_rules(mining)
    if len(rules):
        render_chart(
            plot_rules(rules), "rule plot", "Each rule's support and confidence, coloured by its lift"
        )
        sentences = [
            f"Hover over a point for its rule. The highest lift is {format_number(rules.lift.max(), 3)}."
        ]
        if len(rules) > MAX_UNTHINNED_POINTS:
            sentences.append("Of overlapping rules, only the one with the highest lift is drawn.")
        render_note(" ".join(sentences))
    return describe_result(mining)


def render_graph(study: Study) -> str:
    """Draw the best rules of `study` as a graph."""
    mining = RuleMining(study)
    if n_rules := min(len(load_rules(mining)), MAX_GRAPH_RULES):
        st.html(_build_graph_image(mining))
        render_note(
            f"The best {format_count(n_rules, 'rule')} by {_get_ranking(mining)}: "
            "antecedents on the left, consequents on the right, and confidence and lift between them."
        )
    return describe_result(mining)


def load_rules(mining: RuleMining) -> Rules:
    """Return the filtered rules of `mining`, and draw a warning if their search exceeded its budget."""
    rules = mining.filter_rules()
    render_budget_warning(rules.exceeded_limit, rules.complete_length, "rule")
    return rules


def describe_result(mining: RuleMining) -> str:
    """Return the number of rules of `mining` and the best one, or the reason why there is none."""
    all_rules, rules = mining.find_rules(), mining.filter_rules()
    if not len(all_rules):
        if all_rules.exceeded_limit:
            return "These settings exceed the budget. Raise the minimum support."
        if not any(len(level.itemsets) for level in mining.find_itemsets().levels[1:]):
            return (
                "No itemset of two or more items is frequent. Lower the minimum support, or allow more items."
            )
        noun = "class association rule" if mining.settings["class_rules_only"] else "rule"
        if mining.best_rules:
            return f"No {noun} reaches this {_get_ranking(mining)}. Lower it, or the lower bound on support."
        return f"No {noun} reaches these thresholds. Lower the minimum confidence, lift or support."
    if not len(rules):
        return f"The filters hide every one of {format_count(len(all_rules), 'rule')}. Choose other items."
    antecedent, consequent = format_sides(rules, 0, 30)
    total = format_count(len(rules), "rule") + (
        f" of {len(all_rules):,}" if len(rules) < len(all_rules) else ""
    )
    if mining.best_rules and (metric := _get_ranking(mining)) != "confidence":
        value = format_number(compute_metric(rules, metric)[0], 3)
        return f"{total}. The best: {antecedent} → {consequent}, with {metric} {value}."
    confidence = f"{rules.count[0]:,}/{rules.antecedent_count[0]:,}"
    return f"{total}. The best: {antecedent} → {consequent}, with confidence {confidence}."


def describe_min_support(mining: RuleMining) -> str:
    """Return a sentence that gives the minimum support of `mining` as a count."""
    if mining.settings["use_ms_apriori"]:
        return "Each item has its own minimum support, as set in the MS-Apriori section."
    if best := mining.best_rules:
        return (
            f"After {format_count(best.cycle_count, 'cycle')}, the minimum support is "
            f"{format_support(best.min_support)}: {best.min_support_count:,} of "
            f"{format_count(len(mining.baskets), mining.noun)}."
        )
    min_support, total = (
        format_support(mining.settings["min_support"]),
        format_count(len(mining.baskets), mining.noun),
    )
    return f"A minimum support of {min_support} is {mining.min_support_count:,} of {total}."


def render_budget_warning(exceeded_limit: str | None, complete_length: int, noun: str) -> None:
    """If there is an `exceeded_limit`, say that each `noun` is listed only up to `complete_length` items."""
    if exceeded_limit:
        sentences = [f"The search stopped at its budget of {exceeded_limit}."]
        if complete_length:
            length = format_count(complete_length, "item")
            sentences.append(f"Every {noun} of up to {length} is here, and none longer.")
        sentences.append("Raise the thresholds, or lower the maximum itemset size.")
        st.warning(" ".join(sentences), icon=":material/front_hand:")


def render_pager(rules: Rules, setting: PageSetting) -> int:
    """Draw a download of `rules` and a menu of pages, and return the offset that `setting` selects."""
    n_rules = len(rules)
    render_download_button(
        f"Download {format_count(n_rules, 'rule')}", "rules.csv", lambda: export_rules(rules)
    )
    if n_rules <= PAGE_SIZE:
        return 0
    return render_setting(
        st.selectbox,
        "Page",
        setting,
        is_navigation=True,
        options=range(0, min(n_rules, MAX_PAGES * PAGE_SIZE), PAGE_SIZE),
        format_func=lambda offset: f"Rules {offset + 1:,} to {min(offset + PAGE_SIZE, n_rules):,}",
        label_visibility="collapsed",
        width=200,
    )


def _get_ranking(mining: RuleMining) -> str:
    return mining.settings["metric" if mining.settings["find_best"] else "sort_by"]


@cached
def _build_graph_image(mining: RuleMining) -> Html:
    rules = mining.filter_rules()[:MAX_GRAPH_RULES]
    return build_image(build_rule_graph(rules), describe_rules(rules))
