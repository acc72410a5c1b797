"""The settings in which two studies differ."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from core.clustering.base import SCALED, DistanceParameter
from core.clustering.catalogue import get_method_parameter
from core.data.target_detection import TARGET_TYPE
from core.errors import InputError
from core.evaluation.folds import FOLDS, SEED
from core.evaluation.splits import METHOD, REPEATS, TRAIN_PERCENT
from core.parameters import Choice, Parameter
from core.prepare.catalogue import STEPS
from core.prepare.parameters import SecondTable
from core.setup import ModelSetup, Setup, StepSetup, label_models
from core.setup.association import PARAMETERS as ASSOCIATION_PARAMETERS
from core.setup.clustering import SAMPLE_SIZE, WITH_TARGET
from core.setup.playground import PAINTED_KEY
from core.study.association import RuleMining
from core.study.clustering import ClusterAnalysis
from core.study.instance import get_instance
from core.study.study import Study


@dataclass
class ViewControl:
    """The `label` of a page setting's control, its `page`, and the `texts` of its values."""

    page: str  # its title
    label: str
    texts: dict[str, str] = field(default_factory=dict)  # by the stored value's repr; "None" for the default

    def record_text(self, stored_value: Any, text: str) -> None:
        """Record that the control displays `stored_value` as `text`."""
        self.texts[repr(stored_value)] = text

    def get_text(self, stored_value: Any) -> Any:
        """Return the recorded text of `stored_value`, or the value itself if there is none."""
        return self.texts.get(repr(stored_value), "automatic" if stored_value is None else stored_value)


@dataclass(frozen=True)
class Change:
    """The label of a `setting`, and its values `before` and `after` a change."""

    setting: str
    before: Any
    after: Any


def list_changes(before: Study, after: Study) -> list[Change]:
    """Return the differences between `before` and `after` in data, steps, instance, models and validation."""
    old, new = before.setup, after.setup
    candidates = [
        *_list_data_changes(before, after),
        *_list_model_changes(old, new),
        *_list_clustering_changes(before, after),
        *_list_association_changes(before, after),
    ]
    for parameter in METHOD, FOLDS, REPEATS, TRAIN_PERCENT, SEED:
        candidates.append(
            _create_change("", parameter, getattr(old, parameter.name), getattr(new, parameter.name))
        )
    candidates.append(
        Change("Test set", *(study.test.title if study.test else "none" for study in (before, after)))
    )
    return [change for change in candidates if change.before != change.after]


def list_view_changes(old: Setup, new: Setup, controls: Mapping[str, ViewControl], page: str) -> list[Change]:
    """Return the page settings that differ between `old` and `new` and have one of `controls`.

    The others, such as the section, only navigate. A control that is not on `page` is prefixed with its
    page's title.
    """
    candidates = (
        Change(
            control.label if control.page == page else f"{control.page} · {control.label}",
            control.get_text(dict(old.view).get(name)),
            control.get_text(dict(new.view).get(name)),
        )
        for name, control in controls.items()
    )
    return [change for change in candidates if change.before != change.after]


def _list_data_changes(before: Study, after: Study) -> Iterator[Change]:
    old, new = before.setup, after.setup
    if before.source.fingerprint != after.source.fingerprint:
        title = after.source.title
        label = "Points" if old.dataset == new.dataset == PAINTED_KEY else "Dataset"
        yield Change(label, before.source.title, title + " (changed)" * (title == before.source.title))
    if old.dataset != new.dataset:
        return  # every attribute differs, so none is listed
    yield Change(
        "Class (target)", *(study.target if study.has_target else "none" for study in (before, after))
    )
    if before.has_target and after.has_target:
        yield _create_change("", TARGET_TYPE, old.target_type, new.target_type)
    previous, current = ({*study.columns, *study.target_columns} for study in (before, after))
    for name in after.source.table.columns:
        yield Change(
            f"Attribute {name}", *("in use" if name in used else "left out" for used in (previous, current))
        )
    yield from _list_step_changes(before, after)
    if (old.case_row, old.case) != (new.case_row, new.case):
        with suppress(InputError):  # without a prepared table there is no instance
            yield from _list_case_changes(before, after)


def _list_case_changes(before: Study, after: Study) -> Iterator[Change]:
    def describe_row(study: Study) -> int | str:
        has_example = study.source.dataset and study.source.dataset.case
        return study.setup.case_row or ("the dataset's example" if has_example else 1)

    instances = get_instance(before).values, get_instance(after).values
    yield Change("Instance's row", describe_row(before), describe_row(after))
    for name in dict((*before.setup.case, *after.setup.case)):
        if all(name in instance for instance in instances):
            yield Change(
                f"Instance's {name}",
                *("missing" if instance[name] is None else instance[name] for instance in instances),
            )


def _list_association_changes(before: Study, after: Study) -> Iterator[Change]:
    """Yield the values in use for each setting that was edited. Those of another dataset do not compare."""
    old, new = before.setup, after.setup
    if old.dataset != new.dataset or old.association == new.association:
        return
    minings = RuleMining(before), RuleMining(after)
    for name, parameter in ASSOCIATION_PARAMETERS.items():
        if getattr(old.association, name) != getattr(new.association, name):
            with suppress(InputError):  # without transactions there are no defaults
                texts = [parameter.format_value(mining.get_value(name)) for mining in minings]
                yield Change(f"Apriori · {parameter.label}", *texts)


def _list_step_changes(before: Study, after: Study) -> Iterator[Change]:
    old, new = before.setup.steps, after.setup.steps
    kinds = [step.kind for step in old], [step.kind for step in new]
    for action, start, end, new_start, new_end in SequenceMatcher(None, *kinds, autojunk=False).get_opcodes():
        removed, added = old[start:end], new[new_start:new_end]
        if action != "equal":
            yield from (
                Change(STEPS[step.kind].title, _format_step_state(step), "no step") for step in removed
            )
            yield from (Change(STEPS[step.kind].title, "no step", _format_step_state(step)) for step in added)
            continue
        for offset, (previous, current) in enumerate(zip(removed, added, strict=True)):
            title = STEPS[previous.kind].title
            yield Change(title, _format_step_state(previous), _format_step_state(current))
            for parameter in previous.build().parameters if previous.settings != current.settings else ():
                if dict(previous.settings).get(parameter.name) != dict(current.settings).get(parameter.name):
                    values = (
                        _get_step_value(before, start + offset, parameter),
                        _get_step_value(after, new_start + offset, parameter),
                    )
                    yield _create_change(title, parameter, *values)


def _get_step_value(study: Study, index: int, parameter: Parameter) -> Any:
    """The value in use. A step fills a blank setting from its table, and names a second table by its key."""
    value = dict(study.setup.steps[index].settings).get(parameter.name, parameter.default)
    with suppress(InputError):
        if (step := study.preparation.stages[index].step) is not None:
            value = getattr(step.settings_, parameter.name)
    is_table = isinstance(parameter, SecondTable) and value in study.others
    return study.others[value].title if is_table else value


def _format_step_state(step: StepSetup) -> str:
    return "on" if step.is_on else "off"


def get_numbered_title(label: str, model: ModelSetup) -> str:
    """The title of the model that `label_models` names `label`: "J48 no. 2" for J48-2."""
    return model.title + label.removeprefix(model.kind).replace("-", " no. ")


def _list_model_changes(old: Setup, new: Setup) -> Iterator[Change]:
    before, after = label_models(old.models), label_models(new.models)
    for label, model in (before | after).items():
        previous, current = (models.get(label) or ModelSetup(model.kind) for models in (before, after))
        title = get_numbered_title(label, model)
        yield Change(
            title,
            *(
                "compared" if model_setup.is_compared else "not compared"
                for model_setup in (previous, current)
            ),
        )
        yield from _list_parameter_changes(title, model.parameters, previous, current)


def _list_clustering_changes(before: Study, after: Study) -> Iterator[Change]:
    """A parameter that has no effect on the clusterer of `after` is omitted."""
    old, new = ClusterAnalysis(before), ClusterAnalysis(after)
    if old.setup == new.setup:
        return
    parameters = get_method_parameter(), *new.clusterer.list_active_parameters(), SCALED, SAMPLE_SIZE
    for parameter in {parameter.name: parameter for parameter in parameters}.values():
        if isinstance(parameter, DistanceParameter):
            thresholds = (
                study.setup.clustering.get_threshold(parameter.name, study.setup.data_key)
                for study in (before, after)
            )
            values = ["automatic" if threshold is None else threshold for threshold in thresholds]
        else:
            values = [old.setup.get_value(parameter), new.setup.get_value(parameter)]
        yield _create_change("Clusters", parameter, *values)
    if old.setup.with_target != new.setup.with_target:
        yield _create_change("Clusters", WITH_TARGET, old.uses_target, new.uses_target)


def _list_parameter_changes(
    title: str, parameters: tuple[Parameter, ...], previous: Any, current: Any
) -> Iterator[Change]:
    for parameter in parameters:
        yield _create_change(
            title,
            parameter,
            *(dict(owner.settings).get(parameter.name, parameter.default) for owner in (previous, current)),
        )


def _create_change(owner: str, parameter: Parameter, before: Any, after: Any) -> Change:
    if isinstance(parameter, Choice):
        before, after = parameter.format_value(before), parameter.format_value(after)
    return Change(f"{owner} · {parameter.label}" if owner else parameter.label, before, after)
