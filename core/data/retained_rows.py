"""Which of its input rows a step retained, repeated or relabelled.

A scikit-learn Pipeline hands every stage the original y. A step that changes the training rows therefore
records their source rows in its output's `attrs`, and later stages select their targets and weights by that
record.
"""

import json
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd

from core.data.frames import to_series

_KEY = "retained_rows"


class _Record(NamedTuple):
    """Its arrays are strings, since pandas copies `attrs` in every operation and stores them as JSON."""

    source_count: int
    positions: str  # of each row among the original rows, as hexadecimal int32
    targets: str  # as JSON, if a step changed them
    index_hash: int

    def get_positions(self) -> np.ndarray:
        return np.frombuffer(bytes.fromhex(self.positions), np.int32)


def record_retained(
    output: pd.DataFrame, source: pd.DataFrame, positions: np.ndarray, targets: pd.Series | None = None
) -> None:
    """Record that `output` derives from the rows of `source` at `positions`, with any changed `targets`."""
    source_count, texts = len(source), "" if targets is None else json.dumps(targets.tolist(), default=str)
    if previous := _get_record(source):
        if previous.targets and not texts:
            texts = json.dumps(np.array(json.loads(previous.targets), dtype=object)[positions].tolist())
        source_count, positions = previous.source_count, previous.get_positions()[positions]
    if texts or not np.array_equal(positions, np.arange(source_count)):
        output.attrs[_KEY] = [
            source_count,
            positions.astype(np.int32).tobytes().hex(),
            texts,
            _hash_index(output),
        ]


def select_retained(frame: pd.DataFrame, values: Any) -> Any:
    """Select the `values` of the rows of `frame`, if there is one for each of the original rows.

    A Series with the index of `frame` is taken to be selected already.
    """
    record = _get_record(frame)
    if record is None or np.shape(values) != (record.source_count,):
        return values
    if isinstance(values, pd.Series) and values.index.equals(frame.index):
        return values
    return to_series(values).iloc[record.get_positions()]


def select_targets(frame: pd.DataFrame, y: Any) -> Any:
    """Call `select_retained` on the target `y`, and apply any changes that a step made to it."""
    record, y = _get_record(frame), select_retained(frame, y)
    if record is None or not record.targets or np.shape(y) != (len(frame),):
        return y
    y = to_series(y)
    targets = pd.Series(json.loads(record.targets), y.index, name=y.name)
    is_fractional = y.dtype.kind in "iu" and (targets % 1 != 0).any()
    return targets if is_fractional else targets.astype(y.dtype)


def is_reordered(frame: pd.DataFrame) -> bool:
    """Return whether `frame` has as many rows as the original, but not each at its original position."""
    record = _get_record(frame)
    if record is None or record.source_count != len(frame):
        return False
    return not np.array_equal(record.get_positions(), np.arange(len(frame)))


def _get_record(frame: pd.DataFrame) -> _Record | None:
    """None also if rows were removed or reordered after the record was made."""
    if _KEY not in frame.attrs:
        return None
    record = _Record(*frame.attrs[_KEY])
    return record if record.index_hash == _hash_index(frame) else None


def _hash_index(frame: pd.DataFrame) -> int:
    return crc32(pd.util.hash_pandas_object(frame.index).to_numpy())
