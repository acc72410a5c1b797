"""The declaration of a view that a lesson step can name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core.setup.registry import PageSetting
from core.study.study import Study


@dataclass(frozen=True)
class View:
    draw: Callable[[Study], str]  # draws without controls, and returns the headline
    page: str  # the URL path of the full page
    section: str  # the id of its section there
    settings: Sequence[tuple[PageSetting, Any]] = ()  # further page settings that select the view there
    takes_baskets: bool = False
    runs_models: bool = False  # if so, it is redrawn as each slow model finishes
