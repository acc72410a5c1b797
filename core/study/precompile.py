"""Compiling the kernels before the first request needs them."""

from core.models.catalogue import COMPARED_BY_DEFAULT
from core.setup import ModelSetup, Setup
from core.study.evaluator import cross_validate_model, fit_model
from core.study.first_launch import is_precompiling
from core.study.source import built_in_source
from core.study.study import Study


def precompile_kernels() -> None:
    """Compile the default models' kernels. Others compile on first use, as the compiler retains memory."""
    is_precompiling.set()
    study = Study(Setup("labor", folds=2), built_in_source("labor"))
    for kind in COMPARED_BY_DEFAULT:
        cross_validate_model(study, ModelSetup(kind))
    is_precompiling.clear()
    explanation = fit_model(study, ModelSetup("J48")).explain()
    explanation.node(0)
    explanation.frame(len(explanation.steps))
