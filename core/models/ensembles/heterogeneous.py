"""The base of Vote and Stacking, whose members are different models."""

from copy import copy
from typing import Any, ClassVar

import numpy as np

from core.data.encoding import EncodedTable, FloatArray, IntArray
from core.data.size import ProblemSize
from core.ensembles.base import AnyTarget, Ensemble
from core.memory import FLOAT_BYTES
from core.models.nested import ModelListParameter
from core.progress import progress_section


class HeterogeneousEnsemble(Ensemble):
    """An ensemble with one member for each model in `members`."""

    members: Any
    members_parameter: ClassVar[ModelListParameter]

    def create_members(self) -> list[Any]:
        """Return the unfitted members."""
        return self.members_parameter.build(self.members)

    def estimate_memory(self, size: ProblemSize) -> float:
        """Return the sum over the members, whose outputs are all held at once."""
        return sum(
            member.estimate_memory(size) + 3 * FLOAT_BYTES * size.rows * size.classes
            for member in self.create_members()
        )

    def _estimate_required_memory(self, size: ProblemSize) -> float:
        return sum(
            member._estimate_required_memory(size) + 3 * FLOAT_BYTES * size.rows * size.classes
            for member in self.create_members()
        )

    def _stack_member_outputs(self, table: EncodedTable, rows: IntArray) -> FloatArray:
        """Return the outputs, [member, row, output], for `rows` of `table`."""
        return np.stack(list(self.predict_members(table, rows)))


def fit_models(models: list[Any], table: EncodedTable, target: AnyTarget, rows: IntArray) -> list[Any]:
    """Return a copy of each of the unfitted `models`, fitted on `rows` of `table` and `target`."""
    fitted_models = []
    for index, model in enumerate(models):
        with progress_section(index, len(models)):
            fitted_models.append(copy(model).fit_rows(table, target, rows))
    return fitted_models
