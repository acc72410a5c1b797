"""The names of an ensemble's members, and the sentences about one member."""

from core.ensembles.bagging import BaggedEnsemble
from core.ensembles.base import Ensemble, IteratedEnsemble
from core.ensembles.boosting import BoostedEnsemble
from core.formatting import format_count, format_number, format_percent, truncate
from core.models.ensembles.parameters import to_nested_model
from core.study.ensembles import list_fitted_models
from core.trees.base import TreeModel
from core.trees.random_tree import RandomTree, RandomTreeRegressor, resolve_attribute_count


def get_member_noun(ensemble: Ensemble) -> str:
    """Return "tree" if `ensemble` consists of copies of one tree model, and otherwise "member"."""
    has_trees = isinstance(ensemble, IteratedEnsemble) and isinstance(ensemble.members_[0], TreeModel)
    return "tree" if has_trees else "member"


def list_member_names(ensemble: Ensemble) -> list[str]:
    """Return a name for each of `list_fitted_models(ensemble)`."""
    if isinstance(ensemble, IteratedEnsemble):
        noun = get_member_noun(ensemble).capitalize()
        return [f"{noun} {number}" for number in range(1, len(ensemble.members_) + 1)]
    return [
        f"{index + 1}. {to_nested_model(model)}"
        if index < len(ensemble.members_)
        else f"Meta model: {to_nested_model(model)}"
        for index, model in enumerate(list_fitted_models(ensemble))
    ]


def describe_member(ensemble: Ensemble, index: int) -> str:
    """Return the headline for the model at `index` of `list_fitted_models(ensemble)`."""
    member, count = list_fitted_models(ensemble)[index], len(ensemble.members_)
    title = to_nested_model(member).spec.title
    if index == count:
        return f"The meta model, {title}, learns from the predictions of {format_count(count, 'member')}."
    subject = f"{get_member_noun(ensemble).capitalize()} {index + 1} of {count:,}"
    if not isinstance(member, TreeModel):
        return f"{subject} is a model of type {title}."
    if member.tree_.is_leaf(0):
        return f"{subject} is a single leaf."
    attribute = truncate(next(member.tree_.get_branches(0)).column)
    return (
        f"{subject} splits on {attribute} first, and has {format_count(member.n_leaves, 'leaf', 'leaves')}."
    )


def describe_training(ensemble: Ensemble, index: int) -> str:
    """Return a note on what the model at `index` of `list_fitted_models(ensemble)` was trained on."""
    if isinstance(ensemble, BaggedEnsemble):
        sample = (
            f"Built on a bootstrap sample of {format_count(ensemble.sample_size_, 'instance')}, "
            f"{ensemble.distinct_counts_[index]:,} of them distinct."
        )
        member, column_count = ensemble.members_[index], len(ensemble.columns_)
        if not isinstance(member, RandomTree | RandomTreeRegressor):
            return sample
        drawn_count = resolve_attribute_count(member.attribute_count, column_count)
        return (
            f"{sample} Each node draws {drawn_count:,} of the {format_count(column_count, 'attribute')}, "
            "and more if none has a gain."
        )
    if isinstance(ensemble, BoostedEnsemble):
        boosting_round = ensemble.rounds_[index]
        training = "a sample drawn by weight" if ensemble.is_resampled_ else "the weighted instances"
        return (
            f"Built on {training}. Its weighted error is {format_percent(boosting_round.error)}, "
            f"and its vote weight is {format_number(boosting_round.vote, 3)}."
        )
    if index == len(ensemble.members_):
        return "Its attributes are the members' predictions for instances that they were not trained on."
    return "Built on all instances."
