"""Terminal output, with the control characters in users' text escaped."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from core.formatting import collapse_whitespace
from core.progress import progress_callback


def escape_unprintable(text: str) -> str:
    """Escape the control characters in `text`, and those that stdout's encoding lacks, as in \\x1b."""
    escaped = text
    if not text.replace("\n", "").isprintable():  # the loop is slow on a large table
        escaped = "".join(
            character if character.isprintable() or character in "\n\t" else ascii(character)[1:-1]
            for character in text
        )
    encoding = sys.stdout.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def make_printable_line(text: str) -> str:
    """Return `text` as one line, with unprintable characters escaped."""
    return escape_unprintable(collapse_whitespace(text))


def warn(text: str) -> None:
    """Print `text` to standard error as one escaped line."""
    print(make_printable_line(text), file=sys.stderr)


@contextmanager
def show_progress(task_names: Sequence[str]) -> Iterator[None]:
    """On a terminal, show which of the equally weighted `task_names` is running. Clear the line on exit."""
    width = shutil.get_terminal_size().columns - 1

    def write_line(line: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{line[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)

    def report_progress(progress: float) -> None:
        index = min(int(progress * len(task_names) + 1e-9), len(task_names) - 1)
        write_line(
            f"{index + 1} of {len(task_names)}  {progress * len(task_names) - index:z4.0%}  "
            f"{make_printable_line(task_names[index])}"
        )

    try:
        with progress_callback(report_progress) if task_names else nullcontext():
            yield
    finally:
        write_line("")
