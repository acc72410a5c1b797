"""The parts of Weka's text format that ensembles share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.ensembles.bagging import BaggedEnsemble
from core.estimator import Classifier
from core.formatting import format_count, format_number, format_percent
from core.models.ensembles.parameters import to_nested_model
from core.trees.base import TreeModel
lazy from core.models import weka_schemes


def format_model_scheme(model: Any) -> str:
    """Return the scheme line of the catalogue's `model`, or its title if no line expresses its settings."""
    nested = to_nested_model(model)
    return weka_schemes.format_scheme(nested) or format(nested)


def join_member_texts(members: Sequence[Any]) -> str:
    """Return the texts of the fitted `members`, with an empty line between two."""
    return "\n\n".join(member.to_text().strip("\n") for member in members) + "\n"


def format_bagging_summary(model: BaggedEnsemble) -> str:
    """Return the base model, the samples, the tree sizes and any out-of-bag error of the fitted `model`."""
    lines = [
        f"Bagging with {len(model.members_)} iterations and base learner\n",
        f"{format_model_scheme(model.create_base())}\n",
        f"Each sample has {format_count(model.sample_size_, 'instance')}, "
        f"of which {format_number(float(np.mean(model.distinct_counts_)))} are distinct on average.",
    ]
    if isinstance(model.members_[0], TreeModel):
        leaf_counts = [member.n_leaves for member in model.members_]
        lines.append(
            f"Leaves per tree: {min(leaf_counts):,} to {max(leaf_counts):,}, "
            f"{format_number(float(np.mean(leaf_counts)))} on average."
        )
    if model.out_of_bag:
        error = model.out_of_bag_error_
        measure = (
            f"error: {format_percent(error)}"
            if isinstance(model, Classifier)
            else f"mean absolute error: {format_number(error)}"
        )
        lines.append(f"Out-of-bag {measure}, on {format_count(model.out_of_bag_count_, 'instance')}.")
    return "\n".join(lines) + "\n"
