"""Scrolling to the top when a page replaces its content, which Streamlit does only for another page."""

import streamlit as st

_SCRIPT = """
export default function ({ data }) {
  const main = document.querySelector('[data-testid="stMain"]');
  if (main.contentId !== data.contentId) main.scrollTo(0, 0);
  main.contentId = data.contentId;
}
"""


def reset_scroll_on_change(content_id: str) -> None:
    """Scroll the page to its top if `content_id` differs from that of the previous run."""
    st.components.v2.component("scroll_reset", js=_SCRIPT)(key="scroll-reset", data={"contentId": content_id})
