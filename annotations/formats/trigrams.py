"""A search index that finds words inside words, in any script, and is quick to build.

Every three bytes of a folded text fall in one of 1,024 buckets. For a run of sentences, a bucket has one bit
per sentence. Only a sentence with its bit set in all of a word's buckets can hold that word.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

BUCKET_BITS = 10
# Buckets are stored in shelves, since a row for each would slow the import.
SHELVES, BUCKETS_PER_SHELF = 32, 32


def _bucket(first: Any, second: Any, third: Any) -> Any:
    """Of three bytes, or of three arrays of them. Part of the stored format."""
    return ((first << 16 | second << 8 | third) * 2654435761 & 0xFFFFFFFF) >> (32 - BUCKET_BITS)


def buckets_of(word: str) -> set[int]:
    encoded = word.encode(errors="replace")
    return set(map(_bucket, encoded, encoded[1:], encoded[2:]))


def shelves_of(texts: Sequence[str], positions: Sequence[int]) -> list[bytes]:
    """`positions` rise, and say which bit is each text's."""
    import numpy as np

    encoded = [text.encode() for text in texts]
    # Trigrams that span two texts only add a candidate now and then.
    data = np.frombuffer(b"".join([*encoded, b"  "]), np.uint8).astype(np.uint32)
    width = (positions[-1] // 8 + 1) * 8
    cells = np.repeat(np.array(positions) << BUCKET_BITS, [len(text) for text in encoded])
    cells += _bucket(data[:-2], data[1:-1], data[2:])
    grid = np.zeros(width << BUCKET_BITS, np.uint8)
    grid[cells] = 1
    eights = grid.reshape(width // 8, 8, -1)
    packed = np.einsum("ijk,j->ik", eights, 1 << np.arange(8, dtype=np.uint8))
    return [shelf.tobytes() for shelf in packed.T.reshape(SHELVES, -1)]


def in_every_bucket(shelves: dict[int, bytes], buckets: Iterable[int]) -> int:
    """The bits of the sentences that are in all of these buckets."""
    bits = -1
    for bucket in buckets:
        number, place = divmod(bucket, BUCKETS_PER_SHELF)
        size = len(shelves[number]) // BUCKETS_PER_SHELF
        bits &= int.from_bytes(shelves[number][place * size : (place + 1) * size], "little")
    return bits


def set_bits(bits: int, start: int) -> list[int]:
    """Their positions, counted from `start`."""
    return [start + one.start() for one in re.finditer("1", f"{bits:b}"[::-1])]
