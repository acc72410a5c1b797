"""The same models on several datasets. Tasks run through joblib, so a cluster backend can take them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd
from joblib import Parallel, delayed

from core.diagnostics import Diagnostic, sort_diagnostics
from core.evaluation.friedman import Ranking
from core.evaluation.inflation import Losses, describe_inflation, is_any_inflated, select_losses
from core.progress import progress_section
from core.setup import ModelSetup
from core.study.comparison import Failure, call_or_fail, index_by_label
from core.study.diagnostics import collect_diagnostics
from core.study.evaluator import evaluate_model
from core.study.study import Study


@dataclass(frozen=True, eq=False)
class MultiDatasetComparison:
    """The `losses` of several `models` on several datasets."""

    models: dict[str, ModelSetup]
    losses: pd.DataFrame  # datasets by models: the error rate or the mean absolute error; NaN for a failure
    failures: dict[tuple[str, str], str]  # by dataset and model
    is_numeric: bool
    # For each dataset whose `losses` keep the copies of a row together, the models' losses on Weka's splits.
    weka_losses: dict[str, list[float]] = field(default_factory=dict)
    diagnostics: tuple[Diagnostic, ...] = ()  # of all datasets; `table` starts with the dataset's title

    @classmethod
    def run(cls, studies: Mapping[str, Study], models: Sequence[ModelSetup], is_numeric: bool) -> Self:
        """Evaluate each of `models` on each of `studies`, whose targets are all numeric if `is_numeric`.

        The tasks run sequentially, each with its folds on threads, unless `joblib.parallel_config` is active.
        """
        named = index_by_label(models)
        pairs = [(title, name) for title in studies for name in named]
        outcomes = Parallel()(
            delayed(_evaluate_task)(studies[title], named[name], index, len(pairs))
            for index, (title, name) in enumerate(pairs)
        )
        failures = {
            pair: outcome.reason
            for pair, outcome in zip(pairs, outcomes, strict=True)
            if isinstance(outcome, Failure)
        }
        by_pair = dict(
            zip(
                pairs,
                (Losses() if isinstance(outcome, Failure) else outcome for outcome in outcomes),
                strict=True,
            )
        )
        rows, weka_losses, diagnostics = [], {}, []
        for title, study in studies.items():
            losses = {name: by_pair[title, name] for name in named}
            if is_grouped := is_any_inflated(losses.values()):
                weka_losses[title] = select_losses(losses.values(), is_grouped=False)
            rows.append(select_losses(losses.values(), is_grouped))
            for diagnostic in (*describe_inflation(losses, is_numeric), *collect_diagnostics(study)):
                diagnostics.append(
                    replace(diagnostic, table=", ".join(filter(None, [title, diagnostic.table])))
                )
        table = pd.DataFrame(rows, list(studies), list(named), dtype=float)
        return cls(named, table, failures, is_numeric, weka_losses, sort_diagnostics(diagnostics))

    @cached_property
    def ranking(self) -> Ranking | None:
        """The ranks over the datasets on which every model ran. None with fewer than two of either."""
        complete = self.losses.dropna()
        return Ranking(complete.to_numpy()) if min(complete.shape) > 1 else None


def _evaluate_task(study: Study, model: ModelSetup, index: int, task_count: int) -> Any:
    with progress_section(index, task_count):
        result = call_or_fail(evaluate_model, study, model)
    return result if isinstance(result, Failure) else Losses.from_result(result)
