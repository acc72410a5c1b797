"""The settings that a step or its controls can change. docs/lessons.md describes each one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from core.data.weights import get_variable_names
from core.errors import InputError
from core.evaluation.folds import FOLDS, SEED
from core.evaluation.splits import METHOD, REPEATS, TRAIN_PERCENT
from core.lessons import queries
from core.lessons.mistakes import MISTAKES
from core.lessons.schema import Control, resolve_name
from core.models.catalogue import MODELS
from core.parameters import Choice, Number, Parameter, Switch, make_choice
from core.prepare.catalogue import STEPS
from core.setup import Setup, page_settings
from core.setup.registry import PageSetting
from core.study.instance import get_instance
from core.study.study import Study

_VALIDATION = {parameter.name: parameter for parameter in (METHOD, FOLDS, REPEATS, TRAIN_PERCENT, SEED)}


@dataclass(frozen=True)
class Setting:
    parameter: Parameter  # its default is the study's current value
    write: Callable[[Setup, Any], Setup]
    is_share: bool = False  # then it is shown as a percentage
    parse_option: Callable[[str], str] = str  # from the spelling in a lesson file to the option's value

    def read(self, raw_value: Any) -> Any:
        """Validate `raw_value` from a lesson file, where an option such as 3 needs no quotes."""
        return self.parameter.validate(
            self.parse_option(str(raw_value)) if isinstance(self.parameter, Choice) else raw_value
        )

    def as_control(self, control: Control) -> Setting:
        """Return the setting with the label of `control`, restricted to its options."""
        parameter = replace(self.parameter, label=control.label or self.parameter.label)
        if control.options:
            allowed = {self.read(option) for option in (*control.options, parameter.default)}
            if len(allowed) < 2:
                raise InputError("Its only option is its starting value. Add another.")
            if isinstance(parameter, Choice):
                options = tuple(option for option in parameter.options if option.value in allowed)
                parameter = replace(parameter, options=options)
            elif isinstance(parameter, Number):
                parameter = replace(
                    parameter, slider_values=tuple(sorted(allowed)), low=min(allowed), high=max(allowed)
                )
        return replace(self, parameter=parameter)


Family = Callable[[Study, str], Setting]
"""Returns the setting for what follows the first dot of a name, such as "confidence" in J48.confidence."""


def resolve_setting(name: str, study: Study, families: Mapping[str, Family]) -> Setting:
    """Return the setting `name` of `study`. The part before the first dot is a key of `families`."""
    family, _, member = name.partition(".")
    return families[resolve_name(family, families, "setting")](study, member)


def wrap_page_setting(study: Study, setting: PageSetting, parameter: Parameter) -> Setting:
    """Return the page `setting` as a lesson's, restricted to the values that `parameter` allows."""
    value = study.setup.get_setting(replace(setting, parameter=parameter))
    return Setting(replace(parameter, default=value), lambda setup, value: setup.with_setting(setting, value))


def create_choice(label: str, values: Iterable[Any], titles: Iterable[str] = ()) -> Choice:
    """Return a Choice of `values` as strings, labelled with `titles` or else with themselves."""
    names = [str(value) for value in values]
    return make_choice(label.lower(), label, "", dict(zip(names, [*titles] or names, strict=False)))


def _create_model_family(kind: str) -> Family:
    def create_setting(study: Study, name: str) -> Setting:
        model = study.setup.model(kind)
        parameters = {
            parameter.name: parameter
            for parameter in model.parameters
            if isinstance(parameter, Number | Switch | Choice)
        }
        return Setting(
            replace(
                parameters[resolve_name(name, parameters, f"setting of {kind}")], default=model.value(name)
            ),
            lambda setup, value: setup.with_model(setup.model(kind).with_settings(**{name: value})),
        )

    return create_setting


def _create_validation_family(name: str) -> Family:
    return lambda study, _: Setting(
        replace(_VALIDATION[name], default=getattr(study.setup, name)),
        lambda setup, value: replace(setup, **{name: value}),
    )


def _create_instance_setting(study: Study, name: str) -> Setting:
    table = study.encoded_dataset.table
    names = [column.name for column in table.columns]
    index = names.index(resolve_name(name, names, "column"))
    categories, current = table.columns[index].categories, get_instance(study).values[name]
    if categories is None:
        start = table.get_code_values(index)[:1].sum() if current is None else current
        parameter = Number(name=name, label=name, help="", default=float(start), low=-1e15, high=1e15)
        return Setting(parameter, lambda setup, value: setup.with_case({name: value}))
    values = {str(category): category for category in categories} | {"(unknown)": None}
    menu = replace(create_choice(name, values), default="(unknown)" if current is None else str(current))
    return Setting(menu, lambda setup, value: setup.with_case({name: values[value]}))


def _create_attribute_switch(study: Study, name: str) -> Setting:
    others = [name for name in get_variable_names(study.source.table) if name != study.target]
    resolve_name(name, others, "column")

    def write(setup: Setup, is_used: bool) -> Setup:
        used = {*study.with_setup(setup).columns} - {name} | ({name} if is_used else set())
        return replace(setup, left_out=tuple(other for other in others if other not in used))

    return Setting(Switch(name=name, label=f"Use {name}", help="", default=name in study.columns), write)


def _create_tree_setting(study: Study, _: str) -> Setting:
    titles = [MODELS[kind].title for kind in queries.TREES]
    return wrap_page_setting(
        study, page_settings.TREE_ALGORITHM, create_choice("Algorithm", queries.TREES, titles)
    )


def _create_stage_setting(study: Study, _: str) -> Setting:
    steps = study.setup.steps
    if not steps:
        raise InputError("There is no preparation step to show. List some under 'prepare'.")
    titles = [f"{number}. {STEPS[step.kind].title}" for number, step in enumerate(steps, 1)]
    menu = create_choice("Preparation step", range(1, len(steps) + 1), titles)
    current = replace(menu, default=str((study.setup.get_setting(page_settings.PREPARE_STEP) or 0) + 1))
    return Setting(
        current, lambda setup, number: setup.with_setting(page_settings.PREPARE_STEP, int(number) - 1)
    )


def _create_correction_switch(study: Study, mistake: str) -> Setting:
    switch = Switch(name=mistake, label=f"Correct the {mistake}", help="", default=False)
    return wrap_page_setting(
        study, page_settings.LESSON_CORRECTION.at(resolve_name(mistake, MISTAKES, "mistake")), switch
    )


SETTINGS: dict[str, Family] = {
    "use": _create_attribute_switch,
    "case": _create_instance_setting,
    "column": lambda study, _: wrap_page_setting(
        study, page_settings.DATA_COLUMN, create_choice("Attribute", study.columns or [study.target])
    ),
    "stage": _create_stage_setting,
    "tree": _create_tree_setting,
    "split": lambda study, _: wrap_page_setting(
        study, page_settings.LESSON_SPLIT, create_choice("Split on", queries.get_root_splits(study))
    ),
    "mend": _create_correction_switch,
    **{name: _create_validation_family(name) for name in _VALIDATION},
    **{kind: _create_model_family(kind) for kind in MODELS},
}
