"""Discovery and parsing of lesson files."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.data import dataset_directory
from core.errors import InputError
from core.lessons.schema import Control, Lesson, Step, Text, error_context, resolve_name
from core.lessons.template import parse_template
from core.models.catalogue import COMPARED_BY_DEFAULT
from core.paths import DATA_DIRECTORY
from core.setup import ModelSetup, Setup, StepSetup, list_comparable_kinds
from core.sharing import v2
from core.study.source import list_public_titles

FILE_SUFFIX = ".lesson.toml"
MAX_FILE_BYTES = 200_000
MAX_STEPS = 12

_INHERITED_KEYS = {"dataset": str, "target": str, "prepare": list, "compare": list, "set": dict}
_LESSON_KEYS = {"title": str, "about": str, "step": list, **_INHERITED_KEYS}
_TEXT_KEYS = ("question", "notice", "answer", "try", "now")
_STEP_KEYS = {"view": str, "controls": list, **dict.fromkeys(_TEXT_KEYS, str), **_INHERITED_KEYS}
_CONTROL_KEYS = {"name": str, "label": str, "options": list}
_TYPE_DESCRIPTIONS: dict[type, str] = {
    str: "text in quotes",
    list: "a list, as in [...] or [[...]]",
    dict: "a table, as in {...}",
}


def find_lesson_files() -> dict[str, Path]:
    """Return the paths by link name, custom lessons first. A built-in file's number prefix only sorts it."""
    directory = os.environ.get(dataset_directory.ENVIRONMENT_VARIABLE)
    custom_paths = sorted(Path(directory).expanduser().glob(f"[!.]*{FILE_SUFFIX}")) if directory else []
    built_in_paths = sorted((DATA_DIRECTORY / "lessons").glob(f"*{FILE_SUFFIX}"))
    return {path.name: path for path in custom_paths} | {
        re.sub(r"^\d+-", "", path.name.removesuffix(FILE_SUFFIX)): path for path in built_in_paths
    }


def read_lesson(path: Path, views: Collection[str]) -> Lesson:
    """Parse the lesson at `path`. `views` holds the valid view names.

    Anything that depends on the data, such as a column name, is validated when its step is shown.
    """
    with error_context(path.name):
        document = _validate_entries(_load_toml(path), _LESSON_KEYS, "title", "step")
        if len(document["step"]) > MAX_STEPS:
            raise InputError(f"It has more than {MAX_STEPS} steps. Divide it into two lessons.")
        steps = []
        for number, entries in enumerate(document["step"], 1):
            with error_context(f"step {number}"):
                steps.append(
                    _parse_step(_validate_entries(entries, _STEP_KEYS, "question", "view"), document, views)
                )
        return Lesson(path.name, document["title"], _parse_text(document, "about"), tuple(steps))


def _load_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"It is larger than {MAX_FILE_BYTES:,} bytes. Divide it into several lessons.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8 text. Save it again with that encoding.") from None
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from None


def _validate_entries(entries: Any, types_by_key: Mapping[str, type], *required: str) -> dict[str, Any]:
    if not isinstance(entries, dict):
        raise InputError(f"{entries!r} should be a table with '{required[0]}' in it.")
    for key, value in entries.items():
        if not isinstance(value, expected_type := types_by_key[resolve_name(key, types_by_key, "key")]):
            raise InputError(f"'{key}' should be {_TYPE_DESCRIPTIONS[expected_type]}.")
    for key in required:
        if not entries.get(key):
            raise InputError(f"'{key}' is missing. Add it.")
    return entries


def _parse_step(entries: dict[str, Any], document: dict[str, Any], views: Collection[str]) -> Step:
    """A step inherits missing keys from `document`, unless it selects another dataset."""
    inherited = (
        document
        if "dataset" not in document or entries.get("dataset", document["dataset"]) == document["dataset"]
        else {}
    )
    controls = tuple(map(_parse_control, entries.get("controls", ())))
    if len({control.name for control in controls}) < len(controls):
        raise InputError("A control is listed twice. Remove one.")
    return Step(
        resolve_name(entries["view"], views, "view"),
        _parse_setup(inherited | entries),
        v2.upgrade_model_settings(
            _flatten_keys(inherited.get("set", {})) | _flatten_keys(entries.get("set", {}))
        ),
        controls,
        *(_parse_text(entries, key) for key in _TEXT_KEYS),
    )


def _parse_text(entries: dict[str, Any], key: str) -> Text:
    with error_context(key):
        return parse_template(entries.get(key, ""))


def _parse_control(entry: Any) -> Control:
    entries = _validate_entries({"name": entry} if isinstance(entry, str) else entry, _CONTROL_KEYS, "name")
    return Control(entries["name"], entries.get("label", ""), tuple(entries.get("options", ())))


def _parse_setup(entries: dict[str, Any]) -> Setup:
    if "dataset" not in entries:
        raise InputError("'dataset' is missing. Add it to the step, or at the top of the file.")
    kinds = entries.get("compare") or COMPARED_BY_DEFAULT
    models = (ModelSetup(resolve_name(kind, list_comparable_kinds(numeric=False), "model")) for kind in kinds)
    return Setup(
        resolve_name(entries["dataset"], list_public_titles(), "dataset"),
        entries.get("target"),
        steps=tuple(map(_parse_preparation_step, entries.get("prepare", ()))),
        models=tuple(replace(model, is_compared=True) for model in dict.fromkeys(models)),
    )


def _parse_preparation_step(entries: Any) -> StepSetup:
    with error_context("prepare"):
        if not isinstance(entries, dict) or not isinstance(entries.get("kind"), str):
            raise InputError('Each entry needs a kind, as in { kind = "fill_missing" }.')
        settings = {name: value for name, value in entries.items() if name != "kind"}
        return StepSetup(entries["kind"], tuple(v2.upgrade_step_settings(entries["kind"], settings).items()))


def _flatten_keys(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads J48.confidence as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = _flatten_keys(value) if isinstance(value, dict) else {"": value}
        flat |= {".".join(filter(None, [key, name])): leaf for name, leaf in inner.items()}
    return flat
