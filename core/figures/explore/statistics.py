"""The table of summary statistics, overall and by class."""

from collections.abc import Sequence
from math import isnan

from core.explore.attributes import Attribute
from core.explore.statistics import Summary
from core.figures.explore.style import get_group_colour, get_group_name
from core.figures.markup import Html, swatch, tag
from core.formatting import format_fixed, format_number, truncate
from core.study.cache import cached
from core.study.exploration import Exploration

_NUMERIC_HEADERS = ("Minimum", "Q1", "Median", "Q3", "Maximum", "Mean", "Std. dev.")
_COUNT_HEADERS = ("Instances", "Missing", "Distinct", "Unique")
_MILLISECONDS_PER_DAY = 86_400_000
DEFINITIONS = (
    "Std. dev. is the sample standard deviation. Q1 and Q3 are the quartiles, interpolated linearly. "
    "Distinct counts the different values, and Unique those that occur only once, as in Weka."
)


@cached
def build_statistics_table(exploration: Exploration, names: Sequence[str], is_by_class: bool) -> Html:
    """Return a row for each of the attributes `names`, followed by one for each class if `is_by_class`."""
    bodies, groups = [], exploration.groups
    for name in names:
        attribute = exploration.get_attribute(name)
        heading = tag("b", truncate(name, 30), title=name)
        rows = [_build_row(heading, attribute, exploration.summarise(name))]
        if is_by_class and (name != exploration.target or groups.is_binned):
            for label, summary in exploration.summarise_by_group(name).items():
                key = swatch(get_group_colour(groups, label), truncate(get_group_name(groups, label), 26))
                rows.append(_build_row(key, attribute, summary))
        bodies.append(tag("tbody", *rows))
    headers = (tag("th", header, scope="col") for header in ("Attribute", *_NUMERIC_HEADERS, *_COUNT_HEADERS))
    table = tag(
        "table.gm-table.gm-statistics" + ".gm-by-class" * is_by_class,
        tag("thead", tag("tr", *headers)),
        *bodies,
    )
    return tag("div.gm-scroll", table, tabindex=0, role="region", aria_label="Summary statistics")


def _build_row(heading: Html, attribute: Attribute, summary: Summary) -> Html:
    if isnan(summary.mean):
        text = "no values"
        if not isnan(summary.mode):
            mode = truncate(attribute.format_value(summary.mode), 40)
            text = f"nominal; mode: {mode} ({summary.mode_fraction:.0%})"
        cells = [tag("td.gm-mode", text, colspan=len(_NUMERIC_HEADERS))]
    else:
        values = (summary.minimum, *summary.quartiles, summary.maximum, summary.mean)
        if attribute.is_date:
            texts = [attribute.format_value(value).split()[0] for value in values]
            days = summary.standard_deviation / _MILLISECONDS_PER_DAY
            texts.append(_format_statistic(days) + " days" * (not isnan(days)))
        else:
            texts = list(map(_format_statistic, (*values, summary.standard_deviation)))
        cells = [tag("td", text) for text in texts]
    missing_fraction = summary.missing_count / summary.row_count
    percent = f" ({missing_fraction:.0%})" if missing_fraction >= 0.005 else ""
    counts = (
        f"{summary.row_count:,}",
        f"{summary.missing_count:,}{percent}",
        f"{summary.distinct_count:,}",
        f"{summary.unique_count:,}",
    )
    return tag("tr", tag("th", heading, scope="row"), *cells, *(tag("td", count) for count in counts))


def _format_statistic(value: float) -> str:
    """Format `value` to three decimals, as Weka does, and a small one to three significant digits."""
    if isnan(value):
        return "–"
    if 0.1 <= abs(value) < 1e12:
        return format_fixed(value, 3).rstrip("0").rstrip(".")
    return format_number(value, 3)
