"""Sets of rows as bitsets, so that one `&` intersects 64 rows."""

import numpy as np
from numpy.typing import NDArray

from core.compiled import kernel
from core.data.encoding import BoolArray

RowSet = NDArray[np.uint64]  # one set; or with more axes, an array of sets


def pack_mask(is_member: BoolArray) -> RowSet:
    """Pack the boolean mask `is_member` into a bitset."""
    rows = np.zeros(-(-len(is_member) // 64), np.uint64)
    packed = np.packbits(is_member, bitorder="little")
    rows.view(np.uint8)[: len(packed)] = packed
    return rows


def unpack_mask(rows: RowSet, n_rows: int) -> BoolArray:
    """Unpack the bitset `rows` into a boolean mask of length `n_rows`."""
    return np.unpackbits(rows.view(np.uint8), count=n_rows, bitorder="little").view(bool)


@kernel
def count_intersection(rows: RowSet, other_rows: RowSet) -> int:
    """Count the rows that are in both `rows` and `other_rows`."""
    count = 0
    for word_index in range(len(rows)):
        count += count_bits(rows[word_index] & other_rows[word_index])
    return count


@kernel
def count_bits(word: np.uint64) -> int:
    """Count the set bits of `word`. LLVM compiles this pattern to one popcount instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]
