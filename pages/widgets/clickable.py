"""HTML from core.figures with click callbacks, which st.html does not support."""

from collections.abc import Callable

import streamlit as st

from core.figures.markup import Html

_SCRIPT = """
export default function ({ parentElement, setTriggerValue }) {
  const holder = parentElement.closest('[class*="st-key-clickable"]');
  holder.onclick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (!button) return;
    holder.picked = button.dataset.pick;
    setTriggerValue("pick", JSON.parse(holder.picked));
  };
  // New HTML drops the focus, which would send a keyboard user back to the top of the page.
  const redrawn = new MutationObserver(() => {
    if (holder.picked && document.activeElement === document.body)
      holder.querySelector(`[data-pick="${CSS.escape(holder.picked)}"]`)?.focus({ preventScroll: true });
  });
  redrawn.observe(holder, { childList: true, subtree: true });
  return () => redrawn.disconnect();
}
"""


def render_clickable_html(markup: Html, key: str, on_pick: Callable[..., None]) -> None:
    """Draw `markup`. A click on a button calls `on_pick` with the items of its data-pick attribute."""
    mount_listener = st.components.v2.component("clickable", js=_SCRIPT, isolate_styles=False)

    def handle_pick() -> None:
        if pick := st.session_state[key].pick:
            on_pick(*pick)

    with st.container(key=f"clickable {key}", gap=None):
        st.html(markup)
        mount_listener(key=key, on_pick_change=handle_pick)
