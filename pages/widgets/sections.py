"""What a page declares about itself: its sections, and what a pin scores on it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass

import streamlit as st

from core.setup import ModelSetup, page_settings
from core.setup.registry import PageSetting
from core.study.study import Study
from pages.widgets.bound_widgets import bind_widget, create_edit, resolve_option

_ACTIVE_PAGE = "active page"


@dataclass(frozen=True)
class Section[Context]:
    """`id` is stored in links, so it never changes; `title` can be reworded.

    `render` draws the section and returns its headline, or None if it has none or has drawn it itself.
    Sections with the same `group` share one entry of that title in the page's menu, and get a second menu.
    """

    id: str
    title: str
    render: Callable[[Context], str | None]
    _: KW_ONLY
    group: str = ""


@dataclass(frozen=True)
class Page[Context]:
    """A page's script creates one and calls `activate`, before anything that can raise."""

    url_path: str
    sections: Sequence[Section[Context]] = ()
    list_scored_models: Callable[[Study], Sequence[ModelSetup]] = lambda _: ()
    uses_chosen_validation: bool = False  # otherwise its scores are from cross-validation
    adds_default_models: bool = False  # to a comparison that has none for the target
    has_fixed_headline: bool = False  # a slogan or a question, which does not state the result
    has_own_study: bool = False  # as a lesson has, so that the visitor's data and models do not affect it

    @property
    def section_setting(self) -> PageSetting:
        return page_settings.SECTION.at(self.url_path)

    def activate(self) -> None:
        st.session_state[_ACTIVE_PAGE] = self

    def select_section(self, hidden_ids: Collection[str] = ()) -> Section[Context]:
        """Draw the section menu without `hidden_ids`, and return the selected section, or the first."""
        visible = {section.id: section for section in self.sections if section.id not in hidden_ids}
        selected = visible[resolve_option(self.section_setting, visible)]
        groups: dict[str, list[Section[Context]]] = {}
        for section in visible.values():
            groups.setdefault(section.group or section.title, []).append(section)
        members = groups[selected.group or selected.title]
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            titles = {sections[0].id: title for title, sections in groups.items()}
            self._render_menu(st.segmented_control, "Show", "", titles, members[0].id)
            if len(members) > 1:
                titles = {section.id: section.title for section in members}
                self._render_menu(st.pills, selected.group, ".member", titles, selected.id)
        return selected

    def _render_menu(
        self,
        widget: Callable[..., object],
        label: str,
        key_suffix: str,
        titles: dict[str, str],
        selected_id: str,
    ) -> None:
        """Streamlit retains a format_func, so it gets `titles`. A Section would keep its table alive."""
        bind_widget(
            widget,
            label,
            f"view.{self.section_setting.key}{key_suffix}",
            selected_id,
            create_edit(self.section_setting),
            options=list(titles),
            format_func=titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            wrap=True,
        )


def get_active_page() -> Page | None:
    """Return the page that this run has activated, if any."""
    return st.session_state.get(_ACTIVE_PAGE)


def reset_active_page() -> None:
    st.session_state.pop(_ACTIVE_PAGE, None)
