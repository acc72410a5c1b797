"""Parquet, whose columns come with their types."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.data.reading.header_detection import make_unique_names
from core.data.reading.limits import check_bytes, check_shape
from core.data.reading.notes import Note
from core.data.reading.number_parsing import mask_infinities
from core.data.reading.string_arrays import build_categorical
from core.errors import InputError

PARQUET_SIGNATURE = b"PAR1"


def read_parquet(content: bytes, notes: list[Note]) -> pd.DataFrame:
    """Parse the Parquet bytes `content`, and append any notes to `notes`."""
    try:
        metadata = pq.read_metadata(pa.BufferReader(content))
        groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
        check_shape(sum(group.num_rows for group in groups), metadata.num_columns)
        check_bytes(sum(group.total_byte_size for group in groups), " once unpacked")
        schema = metadata.schema.to_arrow_schema()
        if nested := [field.name for field in schema if pa.types.is_nested(field.type)]:
            raise InputError(f"Column '{nested[0]}' holds lists or records. Flatten it, or leave it out.")
        # As dictionaries, a long text that fills every row is held only once.
        stored = pq.ParquetFile(pa.BufferReader(content), read_dictionary=schema.names).read()
        stored.validate(full=True)
        # pandas saves the row labels of a filtered table under this name.
        retained = stored.drop_columns([name for name in schema.names if name.startswith("__index_level_")])
        if dropped_count := stored.num_columns - retained.num_columns:
            notes.append(Note("index_columns", count=dropped_count))
        columns = zip(make_unique_names(retained.column_names, notes), retained.columns, strict=True)
        return pd.DataFrame({name: _convert_column(values, name, notes) for name, values in columns})
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"The Parquet file cannot be read ({error}). Save it again.") from None


def _convert_column(values: pa.ChunkedArray, name: str, notes: list[Note]) -> object:
    arrow_type = values.type
    if pa.types.is_integer(arrow_type):
        return values.to_numpy()
    if pa.types.is_decimal(arrow_type):
        values = values.cast(pa.string())  # cast directly, 0.3 would come out as 0.30000000000000004
    if pa.types.is_floating(arrow_type) or pa.types.is_decimal(arrow_type) or pa.types.is_null(arrow_type):
        return mask_infinities(values.cast(pa.float64()).to_numpy(), name, notes)
    if pa.types.is_timestamp(arrow_type) or pa.types.is_date(arrow_type):
        if getattr(arrow_type, "tz", None):
            notes.append(Note("time_zone", name))
        return values.cast(pa.timestamp("us"), safe=False).to_numpy()
    encoded = values.dictionary_encode().combine_chunks()
    return build_categorical(encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary.cast(pa.string()))
