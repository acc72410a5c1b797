"""Opening the table that a command names."""

from pathlib import Path

from core.data.catalogue import datasets
from core.data.reading import MalformedLineError, ReadOptions, limits
from core.errors import InputError
from core.study.source import Layout, Source, SourceFile, built_in_source, read_file_source


def open_source(name: str, read_options: ReadOptions, layout: Layout = "table") -> Source:
    """Open `name` as a file or, if there is no such file, as a built-in dataset."""
    path = Path(name)
    try:
        if name in datasets() and not path.is_file():
            return built_in_source(name)
        source = read_file_source(SourceFile(path.name, limits.read_bytes(path), read_options, layout))
    except OSError as error:
        ids = ", ".join(id for id, dataset in datasets().items() if dataset.kind == "table")
        suggestion = "Check the path." if path.suffix else f"Check the path, or use one of: {ids}."
        raise InputError(f"Cannot open {name}: {error.strerror}. {suggestion}") from None
    except MalformedLineError as error:
        suggestion = "" if read_options.skip_bad_lines else " To skip such lines, pass --skip-bad-lines."
        raise InputError(f"{name}: {error}{suggestion}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return source
