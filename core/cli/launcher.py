"""Starting the dashboard."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

lazy from streamlit.web import cli  # so that the other commands start sooner

from core.data.dataset_directory import ENVIRONMENT_VARIABLE
from core.errors import InputError
from core.paths import APP_DIRECTORY


def add_launch_arguments(parser: ArgumentParser) -> None:
    """Add the dashboard's arguments to `parser`."""
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--address", help="default: 127.0.0.1, this machine only; 0.0.0.0 lets others in")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--datasets",
        metavar="FOLDER",
        default=os.environ.get(ENVIRONMENT_VARIABLE),
        help=f"offer every visitor the data files in this folder; default: ${ENVIRONMENT_VARIABLE}",
    )
    parser.set_defaults(run=run_dashboard)


def run_dashboard(options: Namespace) -> None:
    """Start Streamlit's server with `options`, and block until it stops."""
    if options.datasets:
        directory = Path(options.datasets).expanduser().resolve()
        if not directory.is_dir():
            raise InputError(f"There is no folder {directory}. Name the folder that holds your datasets.")
        os.environ[ENVIRONMENT_VARIABLE] = str(directory)

    settings = {"port": options.port, "address": options.address, "headless": options.no_browser or None}
    flags = [f"--server.{name}={value}" for name, value in settings.items() if value is not None]
    cli.main(["run", str(APP_DIRECTORY / "app.py"), *flags], prog_name="glassmine")
