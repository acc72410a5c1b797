"""Tables that explain Apriori: the totals of each level, and the outcome for each candidate."""

import numpy as np

from core.association.itemsets import AprioriResult, Candidates, CandidateStatus
from core.figures.markup import Html, join_html, row, swatch, table, tag
from core.figures.rules.graphs import STATUS_STYLES
from core.formatting import truncate


def build_level_table(result: AprioriResult, selected_length: int) -> Html:
    """Return the candidate totals of each level of `result`, highlighting that of `selected_length`."""
    rows = []
    for level in result.levels:
        n_frequent, n_infrequent, n_pruned = level.status_counts
        counts = (f"{count:,}" for count in (level.n_candidates, n_pruned, n_infrequent, n_frequent))
        rows.append(
            row(level.length, *counts, classes=".gm-result" if level.length == selected_length else "")
        )
    return table(["Itemset size k", "Candidates", "Pruned", "Infrequent", "Frequent"], rows)


def build_candidate_table(result: AprioriResult, candidates: Candidates) -> Html:
    """Return the parents, the status and its reason for each of `candidates`, which come from `result`."""

    def format_itemset(items: np.ndarray) -> str:
        return "{" + "; ".join(truncate(name, 40) for name in result.baskets.get_names(items)) + "}"

    rows = []
    for index, items in enumerate(candidates.itemsets):
        status, min_count = CandidateStatus(candidates.statuses[index]), result.min_support_counts[items[0]]
        reason: str
        if status != CandidateStatus.PRUNED:
            operator = "≥" if status == CandidateStatus.FREQUENT else "<"
            reason = tag("span.gm-key", f"{candidates.support_counts[index]:,} {operator} {min_count:,}")
        elif len(items) == 2:
            reason = (
                f"{format_itemset(items[1:])} alone has {result.baskets.counts[items[1]]:,} < {min_count:,}"
            )
        else:
            reason = f"{format_itemset(np.delete(items, candidates.pruned_by[index]))} is infrequent"
        parents = [format_itemset(np.delete(items, position)) for position in (-1, -2) if len(items) > 2]
        itemset = join_html([format_itemset(items), tag("small.gm-muted", " + ".join(parents))])
        label, colour = STATUS_STYLES[status]
        rows.append(row(itemset, swatch(colour, label), reason))
    header = ["Candidate itemset", "Status", "Reason"]
    return tag("div.gm-rules-tall", table(header, rows, ".gm-left.gm-wrap"))
