"""A script that converts an SPSS or Stata file on standard input to an Arrow stream on standard output.

ReadStat can crash on a damaged file, so it runs in a process of its own, and never in the server's.
Arguments: the format, the row limit and the cell limit.
"""

import io
import json
import sys
from typing import Any

import pyarrow as pa
import pyreadstat


def convert_file(content: bytes, format: str, max_rows: int, max_cells: int) -> pa.Table:
    """Read `content` in `format` ("spss" or "stata"), to one row past `max_rows` or `max_cells`.

    The schema's metadata holds the declared row count and each column's labels and missing codes.
    """
    read: Any = pyreadstat.read_sav if format == "spss" else pyreadstat.read_dta
    _, metadata = read(io.BytesIO(content), metadataonly=True)
    declared_row_count = metadata.number_rows or 0  # SPSS may leave it out
    max_rows = min(max_rows, max_cells // max(metadata.number_columns, 1))
    frame, metadata = read(
        io.BytesIO(content),
        user_missing=format == "spss",
        dates_as_pandas_datetime=True,
        row_limit=1 if declared_row_count > max_rows else max_rows + 1,
    )
    columns = [
        {
            "labels": list(metadata.variable_value_labels.get(name, {}).items()),
            "missing": [(bounds["lo"], bounds["hi"]) for bounds in metadata.missing_ranges.get(name, ())],
        }
        for name in frame
    ]
    description = {"row_count": max(declared_row_count, len(frame)), "columns": columns}
    table = pa.Table.from_pandas(frame, preserve_index=False)
    return table.replace_schema_metadata({"description": json.dumps(description, default=str)})


def main() -> None:
    """Convert standard input to standard output. On a parse error, print it and exit with status 1."""
    try:
        table = convert_file(sys.stdin.buffer.read(), sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        print(error)
        sys.exit(1)
    with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as writer:
        writer.write_table(table)


if __name__ == "__main__":
    main()
