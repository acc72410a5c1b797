"""The directories of the dashboard's scripts and datasets."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent

# A wheel carries app.py, pages/ and data/ inside the package; a checkout has them beside it.
APP_DIRECTORY = (
    _PACKAGE_DIRECTORY / "bundled" if (_PACKAGE_DIRECTORY / "bundled").is_dir() else _PACKAGE_DIRECTORY.parent
)
DATA_DIRECTORY = APP_DIRECTORY / "data"
