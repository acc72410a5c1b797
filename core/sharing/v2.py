"""Migration of the fields of format version 2 to today's, driven by three tables.

Version 1 is first translated to version 2 by core.sharing.v1. In the tables, a name is a link's, except that
"KNN.k" also stands for "KNN-2.k", and "step:discretise.bins" for "stepN.bins" of each step of that kind.
"""

from collections.abc import Mapping
from typing import Any

from core.sharing.serialisation import DecodedSetup, Fields, from_fields, list_model_ids

VERSION = 2

# By name, the value that version 2 omitted as the default, where today's default differs.
FORMER_DEFAULTS: Fields = {
    "clusters.method": "kmeans",
    "view.section.neighbours": "kstar",
    "view.neighbours.leave_out": False,
}

# By name and stored value, the fields that replace it.
REPLACED_VALUES: dict[tuple[str, Any], Fields] = {
    ("view.section.rules", "cba"): {"view.rule_learners.model": "CBA"},
    ("view.section.rules", "genetic"): {"view.rule_learners.model": "GeneticRules"},
}

# By page and section id, the page that now has that section. Its fields go in REPLACED_VALUES.
MOVED_SECTIONS: dict[tuple[str, str], str] = {
    ("rules", "cba"): "rule-learners",
    ("rules", "genetic"): "rule-learners",
}

# By section of Trees, the section of Rule learners that shows the same of a C4.5 rule set.
_RULE_SET_SECTIONS = {
    None: "list",
    "rules": "list",
    "instance": "instance",
    "overfitting": "overfitting",
    "text": "text",
    "tree": "tree",
    "steps": "tree",
    "importance": "tree",
}

_STEP_PREFIX = "step:"
_PER_DATASET_PREFIXES = (_STEP_PREFIX, "rules.")


def read_fields(fields: Mapping[str, Any], is_versioned: bool = True) -> DecodedSetup:
    """Decode version 2's `fields`. Unless `is_versioned`, omitted values get today's defaults."""
    decoded = from_fields(upgrade_fields(fields, FORMER_DEFAULTS if is_versioned else {}))
    decoded.moved_pages = {
        page: new_page
        for (page, section_id), new_page in MOVED_SECTIONS.items()
        if fields.get(f"view.section.{page}") == section_id
    }
    if _find_rule_set_section(fields):
        decoded.moved_pages["trees"] = "rule-learners"
    return decoded


def upgrade_fields(fields: Mapping[str, Any], defaults: Fields) -> Fields:
    """Return `fields` with `defaults` for omitted values, and then with REPLACED_VALUES applied."""
    fields_by_prefix: dict[str, Fields] = {"": {}}
    for name, value in _move_rule_set(fields).items():
        prefix = "".join(name.rpartition("/")[:2]) if name.startswith("on.") else ""
        fields_by_prefix.setdefault(prefix, {})[name.removeprefix(prefix)] = value
    per_dataset = {name: value for name, value in defaults.items() if name.startswith(_PER_DATASET_PREFIXES)}
    return {
        prefix + name: value
        for prefix, group in fields_by_prefix.items()
        for name, value in _replace_values(_add_defaults(group, per_dataset if prefix else defaults)).items()
    }


def upgrade_model_settings(settings: Mapping[str, Any]) -> Fields:
    """Return a lesson's `settings`, which name models' parameters as links do, with today's values."""
    return upgrade_fields(
        settings, {name: value for name, value in FORMER_DEFAULTS.items() if name[0].isupper()}
    )


def upgrade_step_settings(kind: str, settings: Mapping[str, Any]) -> Fields:
    """Return the `settings` of a lesson's preparation step of `kind`, with today's values."""
    fields = {"step1": kind} | {f"step1.{name}": value for name, value in settings.items()}
    upgraded = upgrade_fields(fields, FORMER_DEFAULTS)
    return {name.removeprefix("step1."): upgraded[name] for name in upgraded if name.startswith("step1.")}


def _find_rule_set_section(fields: Mapping[str, Any]) -> str | None:
    """If `fields` show a C4.5 rule set on Trees, return the section of Rule learners that replaces theirs."""
    section_id = fields.get("view.section.trees")
    if fields.get("view.trees.algorithm") != "RuleSet" or not isinstance(section_id, str | None):
        return None
    return _RULE_SET_SECTIONS.get(section_id)


def _move_rule_set(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    if not (section_id := _find_rule_set_section(fields)):
        return fields
    moved_names = "view.trees.algorithm", "view.section.trees"
    return {name: value for name, value in fields.items() if name not in moved_names} | {
        "view.rule_learners.model": "RuleSet",
        "view.section.rule-learners": section_id,
    }


def _add_defaults(fields: Fields, defaults: Fields) -> Fields:
    fields = dict(fields)
    for name, value in defaults.items():
        owner, dot, parameter = name.partition(".")
        for label in _list_labels(owner, fields):
            fields.setdefault(label + dot + parameter, value)
            if owner[0].isupper() and "models" in fields:  # a page also shows a model that is not listed
                fields["models"] = list(dict.fromkeys([*list_model_ids(fields), label]))
    return fields


def _replace_values(fields: Fields) -> Fields:
    fields = dict(fields)
    for (name, old_value), replacement in REPLACED_VALUES.items():
        owner, dot, parameter = name.partition(".")
        for label in _list_labels(owner, fields):
            stored_name = label + dot + parameter
            if stored_name in fields and fields[stored_name] == old_value:
                del fields[stored_name]
                for new_name, value in replacement.items():
                    has_same_owner = new_name.startswith(f"{owner}.")
                    fields[label + new_name.removeprefix(owner) if has_same_owner else new_name] = value
    return fields


def _list_labels(owner: str, fields: Fields) -> list[str]:
    """Return what `owner`, the part of a table's name before the first dot, stands for in `fields`."""
    if owner.startswith(_STEP_PREFIX):
        kind = owner.removeprefix(_STEP_PREFIX)
        return [name for name in fields if name.removeprefix("step").isdigit() and fields[name] == kind]
    if owner[0].isupper():
        return [label for label in list_model_ids(fields) if label.partition("-")[0] == owner] or [owner]
    return [owner]
