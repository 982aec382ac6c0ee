"""Rows that wait on disk, so that a file of any size is imported in little memory.

They are in temporary files without a name, which the system removes however the process ends.
"""

import pickle
import weakref
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, repeat
from tempfile import SpooledTemporaryFile
from typing import Any, Generic, NamedTuple, TypeVar, overload

import orjson

# A block is also what an import stores in one turn.
ROWS_PER_BLOCK, CHARACTERS_PER_BLOCK = 4000, 1_000_000
BYTES_IN_MEMORY = 1_000_000
BLOCKS_PILED_IN_MEMORY = 8

Row = TypeVar("Row", bound=NamedTuple)
Item = TypeVar("Item")


class _Shelf:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, values: Sequence[Any]) -> int:
        place = self._file.seek(0, 2)
        self._file.write(pickle.dumps(values, pickle.HIGHEST_PROTOCOL))
        return place

    def get(self, place: int) -> Any:
        self._file.seek(place)
        return pickle.load(self._file)


class Spool(Sequence[Row]):
    """Named tuples in blocks. Each field is stored apart, so reading labels costs no reading of texts."""

    def __init__(self, kind: type[Row], rows: Iterable[Row] = ()) -> None:
        self._kind, self._shelf = kind, _Shelf()
        self._blocks: list[dict[str, int]] = []  # each field's place on the shelf
        self._bounds = [0]
        self._tail: list[Row] = []
        self._characters = 0
        for row in rows:
            self.append(row)

    def append(self, row: Row, characters: int = 0) -> None:
        """`characters` is the length of whatever may be long in it."""
        self._tail.append(row)
        self._characters += characters
        if len(self._tail) >= ROWS_PER_BLOCK or self._characters >= CHARACTERS_PER_BLOCK:
            self._close_block()

    def _stored(self, rows: Sequence[Row]) -> dict[str, int]:
        return dict(zip(self._kind._fields, map(self._shelf.put, zip(*rows, strict=True)), strict=True))

    def _close_block(self) -> None:
        if self._tail:
            self._blocks.append(self._stored(self._tail))
            self._bounds.append(len(self))
            self._tail, self._characters = [], 0

    def _rows(self, block: dict[str, int]) -> list[Row]:
        columns = map(self._shelf.get, block.values())
        return list(map(tuple.__new__, repeat(self._kind), zip(*columns, strict=True)))

    def spans(self) -> list[slice]:
        """Of the blocks, each of which fits in memory."""
        self._close_block()
        return [slice(*bounds) for bounds in pairwise(self._bounds)]

    def block_of(self, index: int) -> int:
        return bisect_right(self._bounds, index) - 1

    def column(self, field: str) -> Iterator[Any]:
        self._close_block()
        return chain.from_iterable(self._shelf.get(block[field]) for block in self._blocks)

    def columns(self, *fields: str) -> Iterator[Any]:
        return zip(*map(self.column, fields), strict=True)

    def replace(self, field: str, values: Iterable[Any]) -> None:
        """`values` has one for each row, and may be drawn from that same column."""
        values = iter(values)
        for span, block in zip(self.spans(), self._blocks, strict=True):
            block[field] = self._shelf.put(list(islice(values, span.stop - span.start)))

    def _blocks_in(self, span: slice) -> slice:
        self._close_block()
        return slice(self.block_of(span.start), self.block_of(span.stop - 1) + 1)

    def __setitem__(self, span: slice, rows: list[Row]) -> None:
        """Replaces as many rows."""
        touched = self._blocks_in(span)
        start = self._bounds[touched.start]
        if (start, self._bounds[touched.stop]) != (span.start, span.stop):
            rows = self[start : span.start] + rows + self[span.stop : self._bounds[touched.stop]]
        for block, (low, high) in enumerate(pairwise(self._bounds[touched.start : touched.stop + 1])):
            self._blocks[touched.start + block] = self._stored(rows[low - start : high - start])

    def __len__(self) -> int:
        return self._bounds[-1] + len(self._tail)

    def __iter__(self) -> Iterator[Row]:
        self._close_block()
        return chain.from_iterable(map(self._rows, self._blocks))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            return self[wanted : wanted + 1][0]
        if not wanted:
            return []
        low, high = sorted((wanted[0], wanted[-1]))
        touched = self._blocks_in(slice(low, high + 1))
        rows = list(chain.from_iterable(map(self._rows, self._blocks[touched])))
        return rows[wanted[0] - self._bounds[touched.start] :: wanted.step][: len(wanted)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)


class Piles(Generic[Item]):
    """Items that come in any order, and are taken up pile by pile, each in the order of their coming."""

    def __init__(self) -> None:
        self._shelf = _Shelf()
        self._places: dict[int, list[int]] = defaultdict(list)
        self._waiting: dict[int, list[Item]] = defaultdict(list)
        self._blocks = 0.0  # how much is waiting

    def add(self, pile: int, item: Item, characters: int = 0) -> None:
        self._waiting[pile].append(item)
        self._blocks += 1 / ROWS_PER_BLOCK + characters / CHARACTERS_PER_BLOCK
        if self._blocks >= BLOCKS_PILED_IN_MEMORY:
            self._put_away()

    def _put_away(self) -> None:
        for pile, items in self._waiting.items():
            self._places[pile].append(self._shelf.put(items))
        self._waiting.clear()
        self._blocks = 0

    def __iter__(self) -> Iterator[tuple[int, Iterator[Item]]]:
        self._put_away()
        for pile, places in sorted(self._places.items()):
            yield pile, chain.from_iterable(map(self._shelf.get, places))


def json_list(items: Iterable[Any]) -> Iterator[bytes]:
    """The bytes of `orjson.dumps(list(items))` in pieces, for a digest."""
    items, before = iter(items), b"["
    while piece := list(islice(items, 20)):
        yield before + orjson.dumps(piece)[1:-1]
        before = b","
    yield b"]" if before == b"," else b"[]"
