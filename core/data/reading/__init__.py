"""Reading files as tables.

1. Unpack and decode the bytes: dispatch, archives, decoding.
2. Split them into string cells: delimited, excel, json_records.
3. Find the header and the data rows: header_detection, header_block, non_data_rows.
4. Infer each column's type and convert its values: type_inference, unique_strings.

ARFF, Parquet, SPSS and Stata declare their types, so they skip steps 2 to 4.
"""

from core.data.reading.decoding import decode_text
from core.data.reading.dispatch import FILE_TYPES, Reading, read_file, read_table
from core.data.reading.errors import MalformedLineError
from core.data.reading.notes import Note, ReadingWarning
from core.data.reading.options import ENCODINGS, NO_HEADER, SEPARATORS, ReadOptions

__all__ = [
    "ENCODINGS",
    "FILE_TYPES",
    "NO_HEADER",
    "SEPARATORS",
    "MalformedLineError",
    "Note",
    "ReadOptions",
    "Reading",
    "ReadingWarning",
    "decode_text",
    "read_file",
    "read_table",
]
