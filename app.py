"""GlassMine's dashboard: navigation and the sidebar."""

import streamlit as st
from starlette.middleware import Middleware

from core.study.painted_source import check_has_points
from pages.widgets import (
    backup,
    chart,
    glossary,
    jobs,
    lifespan,
    live_control,
    network,
    page_shell,
    pin,
    rerun_filter,
    session,
    share_menu,
    sidebar,
    site_map,
    tools_menu,
    undo,
    url_state,
    weka_line,
)


@jobs.run_as_job()
def main() -> None:
    """Run the script once: restore the session, draw the page shell and the page, and update the URL."""
    st.set_page_config(
        page_title="GlassMine", page_icon=page_shell.ICON, layout="wide", initial_sidebar_state=256
    )
    page = st.navigation(site_map.create_navigation(), position="top")
    page_path = page.url_path or "home"
    share_menu.go_to_saved_page(page_path)
    url_state.capture_query()
    live_control.start_run()
    if is_ready := backup.restore(page_path):
        url_state.load_setup_from_url(page_path)
        undo.record_changes()
    with st.container(key="out-of-flow"):
        page_shell.apply_style()
        url_state.patch_browser_history()
        page_shell.install_scripts()
        backup.mount(page_path)
        live_container = st.container()
        tools_menu.apply_style(page_path)
        tools_menu.render_presenting_bar()
    if not is_ready:
        backup.show_progress()
        return
    sidebar.render_sidebar(page_path)
    glossary.render_dialog_if_open()
    weka_line.render_dialog_if_open()
    url_state.show_notices()
    backup.show_warning(page_path)
    with pin.show_pin_banner(page_path), page_shell.catch_input_errors():
        check_has_points(session.get_setup(), page_path)
        page.run()
    url_state.report_rejected_settings()
    url_state.write_url(page_path)  # the page may have changed the Setup
    with live_container:
        live_control.mount(jobs.count_other_runs())


# With a callable, a deep link runs main() too. Otherwise Streamlit would serve pages/ by itself.
app = st.App(
    main,
    lifespan=lifespan.manage_background_tasks,
    routes=[chart.LIBRARY_ROUTE],
    middleware=[Middleware(network.restrict_hosts), Middleware(rerun_filter.filter_reruns)],
    on_script_error=page_shell.handle_uncaught_error,
)
