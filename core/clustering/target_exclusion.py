"""Keeping the target out of clustering, also where a supervised preparation step would leak it."""

from collections.abc import Callable, Sequence

from core.prepare.base import Step
from core.prepare.stage import StepError


def find_supervised_steps(
    steps: Sequence[Step | None], prepare_without: Callable[[set[int]], object]
) -> set[int]:
    """Return the indices of the `steps` that use the class, and of later ones that fail without those.

    A disabled step is None. `prepare_without` runs the preparation without the steps at the given indices.
    """
    skipped = {index for index, step in enumerate(steps) if step is not None and step.uses_class}
    while True:
        try:
            prepare_without(skipped)
        except StepError as error:
            if error.place <= min(skipped, default=len(steps)):
                raise
            skipped.add(error.place)
        else:
            return skipped
