"""The tables that a model's own steps receive, for editing those steps."""

from dataclasses import replace

from core.errors import InputError
from core.prepare.context import Context
from core.prepare.dataframe_utils import make_unique_name
from core.prepare.nested import NestedSteps
from core.prepare.stage import run_step
from core.study.cache import cached
from core.study.study import Study


@cached
def compute_step_input(study: Study, preceding: NestedSteps) -> Context | None:
    """Return the prepared table of `study` after the steps `preceding`, or None if one of them fails."""
    if not preceding:
        result = study.preparation.result
        if result.target is None:
            return result
        name = make_unique_name("class", result.input_dtypes)  # a model does not know the target's own name
        return replace(
            result, table=result.table.rename(columns={result.target: name}), target=name, target_index=None
        )
    context = compute_step_input(study, NestedSteps(preceding[:-1]))
    try:
        return context and run_step(preceding[-1].build(), context)
    except InputError:
        return None
