"""Results as JSON. The keys are documented in docs/command-line.md: add to them, but never rename."""

import json
from math import isfinite
from typing import Any

from core.diagnostics import Diagnostic
from core.evaluation.metrics import Scores
from core.evaluation.splits import list_method_parameters
from core.export.weka_text import format_scheme
from core.figures.compare.conclusion import describe_conclusion, describe_ranking
from core.figures.compare.measures import compute_measure, convert_loss_to_score, get_measures
from core.setup import ModelSetup, Setup
from core.study.comparison import Comparison, Entry
from core.study.multi_dataset import MultiDatasetComparison

Record = dict[str, Any]


def export_comparison_json(comparison: Comparison) -> str:
    """Return `comparison`, of models on one dataset, as JSON."""
    study, baseline = comparison.study, comparison.baseline.result
    return _serialise(
        {
            "dataset": study.source.title,
            "target": study.target_name,
            "classes": list(baseline.classes) if isinstance(baseline, Scores) else None,
            "columns": list(study.columns),
            "rows": len(study.table),
            "validation": _convert_validation(study.setup),
            "models": [_convert_entry(comparison, entry) for entry in comparison.all_entries],
            "failures": [{"name": name, "error": reason} for name, reason in comparison.failures.items()],
            "differences": [
                {
                    "better": better,
                    "worse": worse,
                    "test": difference.test,
                    "lead": difference.mean_difference,
                }
                | {
                    "p": difference.p,
                    "adjusted_p": difference.adjusted_p,
                    "significant": difference.is_significant,
                }
                for (better, worse), difference in comparison.differences.items()
            ],
            "verdict": describe_conclusion(comparison),
            "copies_kept_together": comparison.is_grouped,
            "diagnostics": list(map(_convert_diagnostic, comparison.diagnostics)),
        }
    )


def export_ranking_json(comparison: MultiDatasetComparison, setup: Setup) -> str:
    """Return `comparison`, of models on several datasets, as JSON. `setup` supplies the validation."""
    ranking = comparison.ranking
    return _serialise(
        {
            "datasets": list(comparison.losses.index),
            "validation": _convert_validation(setup),
            "models": [_convert_model(name, model) for name, model in comparison.models.items()],
            "measure": "mean_absolute_error" if comparison.is_numeric else "accuracy",
            "scores": (comparison.losses if comparison.is_numeric else 1 - comparison.losses)
            .to_numpy()
            .tolist(),
            "failures": [
                {"dataset": title, "name": name, "error": reason}
                for (title, name), reason in comparison.failures.items()
            ],
            "ranking": ranking
            and {
                "mean_ranks": ranking.mean_ranks.tolist(),
                "wins": ranking.wins.tolist(),
                "chi_square": ranking.statistic,
                "p": ranking.p,
                "critical_difference": ranking.critical_difference,
            },
            "verdict": describe_ranking(comparison),
            "weka_scores": {
                title: [convert_loss_to_score(comparison.is_numeric, loss) for loss in losses]
                for title, losses in comparison.weka_losses.items()
            },
            "diagnostics": list(map(_convert_diagnostic, comparison.diagnostics)),
        }
    )


def _convert_validation(setup: Setup) -> Record:
    return {"method": setup.validation} | {
        parameter.name: getattr(setup, parameter.name)
        for parameter in list_method_parameters(setup.validation)
    }


def _convert_model(name: str, model: ModelSetup) -> Record:
    settings = {parameter.name: model.value(parameter.name) for parameter in model.parameters}
    return {"name": name, "kind": model.kind, "scheme": format_scheme(model), "settings": settings}


def _convert_entry(comparison: Comparison, entry: Entry) -> Record:
    record = _convert_model(entry.name, entry.model) | {"baseline": entry is comparison.baseline}
    weka_result = entry.result.weka_result
    record |= _convert_scores(comparison, entry.result)
    return record | {"weka": weka_result and _convert_scores(comparison, weka_result)}


def _convert_diagnostic(diagnostic: Diagnostic) -> Record:
    return {name: getattr(diagnostic, name) for name in ("kind", "severity", "message", "columns", "table")}


def _convert_scores(comparison: Comparison, result: Any) -> Record:
    baseline = comparison.baseline.result.on_splits(result.splits.is_grouped)
    record = {"tested": result.n_rows} | {
        measure: compute_measure(measure, result, baseline) for measure in get_measures(comparison)
    }
    if not comparison.study.is_numeric:
        record["correct"], record["confusion"] = result.n_correct, result.confusion.to_numpy().tolist()
        record["by_class"] = result.by_class.reset_index().to_dict("records")
    return record | {"seconds": result.seconds}


def _serialise(record: Record) -> str:
    return json.dumps(_replace_non_finite(record), indent=2, allow_nan=False) + "\n"


def _replace_non_finite(value: Any) -> Any:
    """Replace NaN and infinity in `value` with None, recursively, because JSON has neither."""
    if isinstance(value, dict):
        return {name: _replace_non_finite(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_replace_non_finite, value))
    return None if isinstance(value, float) and not isfinite(value) else value
