"""A Python script that repeats a comparison. Users' names appear in it only as literals, through repr."""

import re
from dataclasses import asdict
from itertools import count
from typing import Any

import core
from core.data.weights import get_variable_names
from core.evaluation.splits import list_method_parameters
from core.setup import ModelSetup
from core.study.comparison import Comparison
from core.study.source import Source
from core.study.study import Study


def generate_python_script(comparison: Comparison) -> str:
    """Return the source of a script that repeats `comparison` and prints its summary."""
    study, setup = comparison.study, comparison.study.setup
    models = [entry.model for entry in comparison.entries]
    saved_names = _assign_saved_names(study)
    used = {*study.columns, study.target}
    arguments = {
        "target": repr(study.target),
        "left_out": _format_list_literal(
            [repr(name) for name in get_variable_names(study.source.table) if name not in used], depth=1
        ),
        "steps": _format_list_literal(
            [repr((step.kind, dict(step.settings))) for step in setup.steps if step.is_on], depth=1
        ),
    }
    if setup.target_type != "auto":
        arguments["target_type"] = repr(setup.target_type)
    if others := _get_second_tables(study):
        loaded = (
            f"{name!r}: {_format_load_call(one, saved_names, is_read_alike=one is not study.others[name])}"
            for name, one in others.items()
        )
        arguments["others"] = "{" + ", ".join(loaded) + "}"
    if study.test_source and setup.validation == "test_table":
        arguments["test"] = _format_load_call(
            study.test_source, saved_names, study.test_source is not study.test
        )
    arguments["validation"] = repr(setup.validation)
    arguments |= {
        one.name: repr(getattr(setup, one.name)) for one in list_method_parameters(setup.validation)
    }
    imports = {
        "from core.export.results import summary",
        *(
            f"from {model.spec.estimator.__module__} import {model.kind}"
            for model in models
            if not _is_public(model)
        ),
    }
    lines = [
        '"""A GlassMine comparison. Run it beside any files that it names."""',
        "",
        "import core",
        *sorted(imports),
        "",
        f"table = {_format_load_call(study.source, saved_names)}",
        f"models = {_format_list_literal(list(map(_format_constructor, models)), depth=0)}",
        "comparison = core.compare(",
        "    table,",
        "    models,",
        *(f"    {name}={value}," for name, value in arguments.items() if value != "[]"),
        ")",
        "print(summary(comparison))",
    ]
    return "\n".join(lines) + "\n"


def list_tables_to_save(study: Study) -> dict[str, Source]:
    """Return the tables of `study` that have no usable file, by the name that the script reads."""
    return {name: source for source, name in _assign_saved_names(study).items()}


def _assign_saved_names(study: Study) -> dict[Source, str]:
    """A distinct file name for each table that has no file, or whose file is named like a different one."""
    sources = [study.source, *_get_second_tables(study).values()]
    if study.test_source and study.setup.validation == "test_table":
        sources.append(study.test_source)
    original_sources = {study.source, study.test, *study.others.values()}
    contents: dict[str, bytes] = {}  # by case-folded name, as Windows and macOS compare names
    unsaved = []
    for source in dict.fromkeys(sources):
        if source.dataset and source.is_public:
            continue
        # A saved first table no longer shows how its file was read, so `like` could not repeat that.
        lacks_first_file = source not in original_sources and _needs_saving(study.source)
        file = None if lacks_first_file or _needs_saving(source) else source.file
        if file is None or contents.setdefault(file.name.casefold(), file.content) != file.content:
            unsaved.append(source)
    used_names, names = set(contents), {}
    for source in unsaved:
        stem = (
            "-".join(re.findall(r"\w+", source.title) + ["test"] * (source is study.test_source)) or "table"
        )
        candidates = (f"{stem}.arff" if number == 1 else f"{stem}-{number}.arff" for number in count(1))
        names[source] = next(name for name in candidates if name.casefold() not in used_names)
        used_names.add(names[source].casefold())
    return names


def _get_second_tables(study: Study) -> dict[str, Source]:
    table_names = (
        getattr(stage.step.settings_, "table", "") for stage in study.preparation.stages if stage.step
    )
    return {name: study.second_sources[name] for name in table_names if name in study.others}


def _format_load_call(source: Source, saved_names: dict[Source, str], is_read_alike: bool = False) -> str:
    if source.dataset and source.is_public:
        return f"core.load_dataset({source.dataset.id!r}, all_columns=True)"
    if source.file is None or source in saved_names:
        return f"core.read_table({saved_names[source]!r})"
    options = {name: value for name, value in asdict(source.file.options).items() if value is not None}
    arguments = [repr(source.file.name), *["like=table"] * is_read_alike, *_format_keywords(options)]
    return f"core.read_table({', '.join(arguments)})"


def _needs_saving(source: Source) -> bool:
    """Return whether `source` was edited or entered by hand. An entered table's name has no extension."""
    return not source.is_public and (
        source.unedited is not None or not source.file or "." not in source.file.name
    )


def _is_public(model: ModelSetup) -> bool:
    return model.kind in core.__all__


def _format_constructor(model: ModelSetup) -> str:
    return f"{'core.' * _is_public(model)}{model.kind}({', '.join(_format_keywords(dict(model.settings)))})"


def _format_keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]


def _format_list_literal(items: list[str], depth: int) -> str:
    if len(line := ", ".join(items)) <= 80:
        return f"[{line}]"
    indent = "    " * depth
    return "[\n" + "".join(f"{indent}    {item},\n" for item in items) + f"{indent}]"
