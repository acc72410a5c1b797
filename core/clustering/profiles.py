"""Per-cluster statistics of each attribute, and the table of cluster assignments."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.clustering.result import NOISE, Clustering, format_cluster_name
from core.data.encoding import is_numeric
from core.prepare.dataframe_utils import make_unique_name
from core.prepare.preparation import Preparation
from core.prepare.scaling import Normalise


@dataclass(frozen=True)
class AttributeSummary:
    """A numeric attribute's mean and standard deviation, or a nominal one's mode and its proportion."""

    value: Hashable
    spread: float
    z_score: float  # of that mean or proportion, relative to all instances


@dataclass(frozen=True)
class AttributeProfile:
    """One attribute's non-missing values, summarised for each cluster and for all instances."""

    attribute: str
    is_numeric: bool
    overall: AttributeSummary | None  # None if every value is missing
    by_cluster: dict[int, AttributeSummary]
    explained: float  # between-cluster variation as a fraction of the total


def compute_profiles(table: pd.DataFrame, clustering: Clustering) -> list[AttributeProfile]:
    """Return the profile of each column of `table` under `clustering`, by descending explained variation."""
    profiles = (compute_profile(values, clustering) for _, values in table.items())
    return sorted(profiles, key=lambda profile: -round(profile.explained, 12))


def compute_profile(values: pd.Series, clustering: Clustering) -> AttributeProfile:
    """Return the profile of one attribute's `values` under `clustering`."""
    non_missing = values.notna().to_numpy()
    if not non_missing.any():
        return AttributeProfile(str(values.name), is_numeric(values), None, {}, 0.0)
    compute = _compute_numeric_profile if is_numeric(values) else _compute_nominal_profile
    return compute(values[non_missing], clustering.labels[non_missing])


def build_assignment_table(table: pd.DataFrame, clustering: Clustering) -> pd.DataFrame:
    """Return `table`, preceded by each row's number and its cluster and details from `clustering`."""
    names = [format_cluster_name(label) for label in (*range(clustering.n_clusters), NOISE)]
    clusters = pd.Categorical.from_codes(clustering.labels % len(names), names).remove_unused_categories()
    details = {
        name: np.where(values, "yes", "no") if values.dtype == bool else values
        for name, values in clustering.details.items()
    }
    new_columns = {"row": table.index + 1, "cluster": clusters, **details}
    renamed = {make_unique_name(name, table.columns): values for name, values in new_columns.items()}
    return pd.concat([pd.DataFrame(renamed, table.index), table], axis=1)


def undo_normalisation(preparation: Preparation) -> pd.DataFrame:
    """Return the table of `preparation`, with the columns that were last normalised in their prior units."""
    table = preparation.result.table.copy(deep=False)
    for stage in reversed(preparation.stages):
        if isinstance(stage.step, Normalise):
            for name in table.columns.intersection(stage.change.columns_changed):
                if table[name].equals(stage.after.table[name].reindex(table.index)):
                    table[name] = stage.before.table[name]
    return table


def _compute_numeric_profile(values: pd.Series, labels: np.ndarray) -> AttributeProfile:
    groups = values.groupby(labels).agg(["mean", "std", "size"])
    mean, deviation = values.mean(), values.std(ddof=0) if values.min() < values.max() else np.inf
    z_scores = (groups["mean"] - mean) / deviation
    summaries = map(AttributeSummary, groups["mean"], groups["std"], z_scores, strict=True)
    explained = float(z_scores**2 @ groups["size"] / len(values))
    by_cluster = dict(zip(groups.index, summaries, strict=True))
    overall = AttributeSummary(mean, values.std(), 0.0)
    return AttributeProfile(str(values.name), True, overall, by_cluster, explained)


def _compute_nominal_profile(values: pd.Series, labels: np.ndarray) -> AttributeProfile:
    """Measure variation by Gini impurity, which makes `explained` Goodman and Kruskal's tau."""
    nominal = pd.Categorical(values)
    overall_proportions = np.bincount(nominal.codes) / len(nominal)
    by_cluster, within_impurity = {}, 0.0
    for label, codes in pd.Series(nominal.codes).groupby(labels):
        proportions = np.bincount(codes) / len(codes)
        mode = proportions.argmax()
        expected = overall_proportions[mode]
        z_score = (proportions[mode] - expected) / (np.sqrt(expected * (1 - expected)) or np.inf)
        by_cluster[label] = AttributeSummary(nominal.categories[mode], proportions[mode], z_score)
        within_impurity += float(1 - proportions @ proportions) * len(codes) / len(nominal)
    impurity = float(1 - overall_proportions @ overall_proportions)
    overall_mode = nominal.categories[overall_proportions.argmax()]
    overall = AttributeSummary(overall_mode, overall_proportions.max(), 0.0)
    explained = 1 - within_impurity / impurity if impurity else 0.0
    return AttributeProfile(str(values.name), False, overall, by_cluster, explained)
