import ast
from pathlib import Path

from packaging.requirements import Requirement
from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]
PUBLIC_MODULES = {"streamlit", "streamlit.typing", "streamlit.delta_generator.DeltaGenerator"}


def list_imported_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.module if node.module == "streamlit.typing" else f"{node.module}.{alias.name}"


def test_one_module_imports_streamlits_private_api():
    importers = {
        path.name
        for path in [ROOT / "app.py", *(ROOT / "pages").rglob("*.py")]
        for name in list_imported_names(path)
        if name.partition(".")[0] == "streamlit" and name not in PUBLIC_MODULES
    }
    assert importers == {"streamlit_internals.py"}


def test_libraries_with_private_apis_in_use_have_upper_bounds():
    lines = (line.partition("#")[0].strip() for line in (ROOT / "requirements.txt").read_text().splitlines())
    requirements = [Requirement(line) for line in lines if line]
    capped = {item.name for item in requirements if any(bound.operator == "<" for bound in item.specifier)}
    assert capped >= {"streamlit", "numba"}


def test_the_page_id_changes_with_the_page_alone():
    def run_app():
        import streamlit as st

        from pages.widgets.streamlit_internals import get_page_id

        def record_page_id():
            st.session_state.setdefault("ids", []).append(get_page_id())

        url_path = st.session_state.get("url_path", "first")
        st.navigation([st.Page(record_page_id, url_path=url_path)]).run()

    app = AppTest.from_function(run_app, default_timeout=60).run().run()
    app.session_state["url_path"] = "second"
    first, repeated, second = app.run().session_state["ids"]
    assert first == repeated != second
