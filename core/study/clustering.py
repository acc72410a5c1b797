"""A Study's clustering: which instances and attributes it uses, and its cached results."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Concatenate

import pandas as pd

from core.clustering.base import Clusterer, DistanceParameter
from core.clustering.catalogue import ClustererSpec, get_spec
from core.clustering.encoding import Points
from core.clustering.internal_metrics import KSweep, Silhouettes, compute_silhouettes, sweep_k
from core.clustering.profiles import (
    AttributeProfile,
    build_assignment_table,
    compute_profiles,
    undo_normalisation,
)
from core.clustering.projection import Axis, compute_principal_axes
from core.clustering.result import Clustering
from core.clustering.target_exclusion import find_supervised_steps
from core.data.target_detection import is_quantity
from core.parameters import Parameter
from core.setup import StepSetup
from core.setup.clustering import SAMPLE_SIZE, WITH_TARGET, ClusteringSetup
from core.study.cache import cached, get_cache_key
from core.study.result_cache import ResultCache
from core.study.study import TEXT_STEP, Study

JobRunner = Callable[[str, Hashable, Callable[[], Any]], Any]
"""Takes a job's title, cache key and function, and returns its result. A page's also shows progress."""


@dataclass(frozen=True, eq=False)
class ClusterAnalysis:
    """The clustering that the Setup of `study` describes. Slow results are computed through `run_job`."""

    study: Study
    run_job: JobRunner = lambda title, key, compute: compute()

    @property
    def setup(self) -> ClusteringSetup:
        """The clustering part of the study's Setup."""
        return self.study.setup.clustering

    @property
    def spec(self) -> ClustererSpec:
        """The catalogue entry of the selected clusterer."""
        return get_spec(self.setup.method, self.clusterer)

    @cached_property
    def clusterer(self) -> Clusterer[Any]:
        """The selected clusterer, unfitted."""
        return self.setup.build_clusterer(self.study.setup.data_key)

    @cached_property
    def skipped_steps(self) -> set[int]:
        """The indices of the preparation steps that depend on the target."""
        steps = [step.build() if step.is_on else None for step in self._steps]
        return find_supervised_steps(steps, lambda indices: self._disable_steps(indices).preparation)

    @cached_property
    def unsupervised_study(self) -> Study:
        """The study without `skipped_steps`."""
        return self._disable_steps(self.skipped_steps)

    @cached_property
    def with_target_parameter(self) -> Parameter:
        """WITH_TARGET, on by default if the target is a numeric last column that nobody chose."""
        setup, source = self.study.setup, self.study.source
        is_guessed = source.is_target_guessed and setup.target is None and setup.target_type == "auto"
        return replace(WITH_TARGET, default=is_guessed and _is_default_target_numeric(self.study))

    @property
    def uses_target(self) -> bool:
        """Whether the target is clustered as an attribute."""
        return self.study.has_target and self.setup.get_value(self.with_target_parameter)

    @property
    def holds_out_target(self) -> bool:
        """Whether there is a target to evaluate the clusters against."""
        return self.study.has_target and not self.uses_target

    @property
    def is_sampled(self) -> bool:
        """Whether the Setup's sample size applies."""
        n_instances = len(self.unsupervised_study.table)
        return self.clusterer.needs_distance_matrix and n_instances > SAMPLE_SIZE.default

    @property
    def all_points(self) -> Points:
        """All instances, encoded."""
        return _encode_instances(self.unsupervised_study, self.setup.scaled, self.holds_out_target)

    @property
    def points(self) -> Points:
        """The instances that are clustered: `all_points`, or a sample of them."""
        return self._input.points

    @property
    def table(self) -> pd.DataFrame:
        """The rows of `points` in their original units, with the target last."""
        return self._input.table

    @cached_property
    def row_numbers(self) -> Any:
        """The number of each of `points` in the source table, from 1."""
        return self.table.index.to_numpy() + 1

    @property
    def principal_axes(self) -> Sequence[Axis]:
        """The first two principal components of `points`."""
        return _compute_principal_axes(self._input)

    @cached_property
    def precomputed(self) -> Any:
        """The result of the clusterer's `precompute`."""
        self.clusterer.check_points(self.points)
        return self._run("Computing distances", _precompute, _select_precompute_settings(self.clusterer))

    @cached_property
    def threshold_parameters(self) -> list[DistanceParameter]:
        """The clusterer's active DistanceParameters, with defaults and slider values that suit `points`."""
        return [
            parameter.fit_slider(self.precomputed, self.clusterer.resolve_settings())
            for parameter in self.clusterer.list_active_parameters()
            if isinstance(parameter, DistanceParameter)
        ]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The clusterer's parameter values, with any suggested threshold filled in."""
        return self.clusterer.resolve_settings(self.precomputed)

    @cached_property
    def clustering(self) -> Clustering:
        """The clusters of `points`."""
        return self._run(self.spec.title, _cluster, self.clusterer)

    @property
    def cache(self) -> ResultCache:
        return self.study.cache

    @property
    def cache_key(self) -> Hashable:
        """It identifies the instances, and not the clusterer."""
        return self._input.cache_key

    def compute_silhouettes(self) -> Silhouettes:
        """Return the silhouettes of `clustering`."""
        return self._run("Silhouettes", _compute_silhouettes, self.clusterer)

    def compute_profiles(self) -> list[AttributeProfile]:
        """Return the profile of each clustered attribute, by descending explained variation."""
        return self._run("Profiles", _compute_profiles, self.clusterer)

    def sweep_k(self, max_k: int) -> KSweep | None:
        """Return the objective and silhouette for each k up to `max_k`, or None if there is no such k."""
        highest_k = min(max_k, len(self.points.distinct_indices))
        if (min_k := next(filter(self.clusterer.accepts_k, range(1, highest_k + 1)), None)) is None:
            return None
        # With a fixed k, the cached sweep is reused when the visitor changes k.
        return self._run(f"Trying k up to {max_k}", _sweep_k, self.clusterer.with_k(min_k), max_k)

    def select_attributes(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the columns of the prepared `table` that are clustered."""
        return _select_attributes(table, self.holds_out_target)

    def build_assignment_table(self) -> pd.DataFrame:
        """Return `table` with each row's cluster, and with the unused columns, which include identifiers."""
        study, source_table = self.study, self.study.source.table
        used = [*study.columns, *study.target_columns, *self.table]
        unused = source_table[source_table.columns.difference(used, sort=False)]
        return build_assignment_table(unused.reindex(self.table.index).join(self.table), self.clustering)

    @cached_property
    def _input(self) -> _ClusteringInput:
        sample_size = self.setup.sample_size if self.is_sampled else None
        return _ClusteringInput(
            self.unsupervised_study, self.setup.scaled, self.holds_out_target, sample_size
        )

    def _run[Result](
        self, title: str, function: Callable[Concatenate[_ClusteringInput, ...], Result], *arguments: Any
    ) -> Result:
        key = get_cache_key(function, self._input, *arguments)
        return self.run_job(title, key, partial(function, self._input, *arguments))

    @property
    def _steps(self) -> list[StepSetup]:
        """The study's steps, with word vectors that select their words without the target."""
        return [
            step.with_settings(per_class=False) if step.kind == TEXT_STEP.kind else step
            for step in self.study.setup.steps
        ]

    def _disable_steps(self, indices: set[int]) -> Study:
        setup = self.study.setup
        steps = (
            replace(step, is_on=False) if index in indices else step for index, step in enumerate(self._steps)
        )
        return self.study.with_setup(replace(setup, steps=tuple(steps)))


@dataclass(frozen=True, eq=False)
class _ClusteringInput:
    """The instances that a clusterer gets, as the first argument of the cached functions below."""

    study: Study
    scaled: bool
    holds_out_target: bool
    sample_size: int | None

    @property
    def cache(self) -> ResultCache:
        return self.study.cache

    @property
    def cache_key(self) -> Hashable:
        return self.study.cache_key, self.scaled, self.holds_out_target, self.sample_size

    @cached_property
    def points(self) -> Points:
        points = _encode_instances(self.study, self.scaled, self.holds_out_target)
        if self.sample_size is None:
            return points
        return points.select_instances(points.sample_indices(self.sample_size))

    @cached_property
    def table(self) -> pd.DataFrame:
        return _undo_normalisation(self.study).iloc[self.points.rows]


def _select_attributes(table: pd.DataFrame, holds_out_target: bool) -> pd.DataFrame:
    return table.iloc[:, :-1] if holds_out_target else table


def _select_precompute_settings(clusterer: Clusterer[Any]) -> Clusterer[Any]:
    """Return a copy of `clusterer` with defaults for the parameters that `precompute` does not read."""
    return type(clusterer)(**{name: getattr(clusterer, name) for name in clusterer.precompute_parameters})


@cached
def _is_default_target_numeric(study: Study) -> bool:
    return is_quantity(study.source.table[study.source.target])


@cached
def _encode_instances(study: Study, scaled: bool, holds_out_target: bool) -> Points:
    return Points.from_frame(_select_attributes(study.table, holds_out_target), scaled)


@cached
def _undo_normalisation(study: Study) -> pd.DataFrame:
    return undo_normalisation(study.preparation)


@cached
def _compute_principal_axes(data: _ClusteringInput) -> tuple[Axis, Axis]:
    return compute_principal_axes(data.points)


@cached
def _precompute(data: _ClusteringInput, clusterer: Clusterer[Any]) -> Any:
    return clusterer.precompute(data.points)


@cached
def _cluster(data: _ClusteringInput, clusterer: Clusterer[Any]) -> Clustering:
    clusterer.check_points(data.points)
    return clusterer.cluster_points(data.points, _precompute(data, _select_precompute_settings(clusterer)))


@cached
def _compute_silhouettes(data: _ClusteringInput, clusterer: Clusterer[Any]) -> Silhouettes:
    return compute_silhouettes(clusterer, data.points, _cluster(data, clusterer).labels)


@cached
def _compute_profiles(data: _ClusteringInput, clusterer: Clusterer[Any]) -> list[AttributeProfile]:
    return compute_profiles(_select_attributes(data.table, data.holds_out_target), _cluster(data, clusterer))


@cached
def _sweep_k(data: _ClusteringInput, clusterer: Clusterer[Any], max_k: int) -> KSweep:
    return sweep_k(clusterer, data.points, max_k)
