"""The pack: many puzzles in few bytes, checksummed, with random access.

docs/formats.md gives the layout. Anything here that decides a byte is frozen by ``VERSION``.
"""

import io
import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import BinaryIO, Self

from ohno_sat.base.errors import Declined, InputError
from ohno_sat.base.files import PathLike
from ohno_sat.base.grid import Board, Cell, Clue, Grid, Line, rows_of
from ohno_sat.families import family
from ohno_sat.formats.bitstream import BitReader, BitWriter
from ohno_sat.formats.source import Record
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.solving.enumeration import solutions

MAGIC = b"\x89OHN"
VERSION = 1
_BLOCK = 64
_SOLVE_SECONDS = 10
_FAMILIES = (
    ("ohno", ("counts_self", "no_lone_blue", "reds_apart", "blues_connected")),
    ("binary", ("distinct_lines",)),
    ("nonogram", ()),
    ("sudoku", ("tall_boxes",)),
)


def write(records: Iterable[Record]) -> Iterator[bytes]:
    head = MAGIC + bytes([VERSION])
    yield head
    source, position, total, ends = iter(records), len(head), 0, bytearray()
    while batch := list(islice(source, _BLOCK)):
        block = b"".join(_varint(len(data)) + data for data in map(_encode, batch))
        yield block + struct.pack("<I", zlib.crc32(block))
        position += len(block) + 4
        total += len(batch)
        if position >= 1 << 32:
            raise InputError("a pack holds at most 4 GiB")
        ends += struct.pack("<I", position)
    index = bytes(ends) + struct.pack("<I", total)
    yield index + struct.pack("<I", zlib.crc32(head + index))


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _encode(record: Record) -> bytes:
    puzzle, out = record.unwrap(), BitWriter()
    board, kinds = puzzle.board, [type(family(name)) for name, _ in _FAMILIES]
    if type(puzzle.rules) not in kinds:
        raise InputError(f"{record.id}: a pack holds only the built-in families")
    code = kinds.index(type(puzzle.rules))
    out.fixed(code, 3)
    for switch in _FAMILIES[code][1]:
        out.fixed(getattr(puzzle.rules, switch), 1)
    for side in puzzle.shape:
        out.gamma(side - 1)
    nonogram = _FAMILIES[code][0] == "nonogram"
    picture = _picture(record) if nonogram else None
    out.fixed(picture is not None, 1)
    if picture is not None:
        for row in picture:
            out.fixed(int("".join(map(str, row)), 2), len(row))
    else:
        by_site = {clue.site: clue for clue in puzzle.clues}
        for site in _sites(board, nonogram):
            out.fixed(site in by_site, 1)
            if (clue := by_site.get(site)) is not None:
                if clue.value is not None:
                    out.fixed(board.values.index(clue.value), (len(board.values) - 1).bit_length())
                for number in (len(clue.numbers), *clue.numbers):
                    out.gamma(number)
    name = json.dumps(record.id).encode() if record.named and record.id is not None else b""
    out.gamma(len(name))
    out.fixed(int.from_bytes(name), 8 * len(name))
    return out.to_bytes()


def _sites(board: Board, with_lines: bool) -> list[Cell | Line]:
    return [*board.cells, *(board.lines if with_lines else ())]


def _picture(record: Record) -> Grid | None:
    """A picture that gives back exactly the puzzle's clues, if one is at hand or soon found."""
    puzzle = record.unwrap()
    if puzzle.givens or len(puzzle.clues) < len(puzzle.board.lines):
        return None
    for key in ("goal", "solution"):
        marks = "".join(str(record.extras.get(key)).split())
        if len(marks) == puzzle.board.size:
            grid = rows_of([int(mark in "#1") for mark in marks], puzzle.shape[1])
            if puzzle.accepts(grid):
                return grid
    with suppress(TimeoutError, Declined):
        return next(solutions(puzzle, timeout=_SOLVE_SECONDS, solver="cadical195"), None)
    return None


def _decode(data: bytes) -> Record:
    bits = BitReader(data)
    if (code := bits.fixed(3)) >= len(_FAMILIES):
        raise InputError("the record names an unknown family")
    preset, switches = _FAMILIES[code]
    rules = replace(family(preset), **{switch: bool(bits.fixed(1)) for switch in switches})
    puzzle = Puzzle(rules, (bits.gamma() + 1, bits.gamma() + 1))
    board = puzzle.board
    clues: list[Clue] = []
    if bits.fixed(1):
        if preset != "nonogram":
            raise InputError("only a nonogram can be a picture")
        clues += rules.clues_of(rows_of([bits.fixed(1) for _ in board.cells], board.shape[1]))
    else:
        for site in _sites(board, preset == "nonogram"):
            if bits.fixed(1):
                value = None
                if isinstance(site, tuple):
                    value = board.values[0] + bits.fixed((len(board.values) - 1).bit_length())
                clues.append(Clue(site, value, tuple(bits.gamma() for _ in range(bits.gamma()))))
    length = bits.gamma()
    name = bits.fixed(8 * length).to_bytes(length)
    return Record(puzzle.with_clues(clues), json.loads(name) if name else None)


class Pack:
    """A pack file, opened for random access. Reading one puzzle reads one block of 64.

    >>> import tempfile
    >>> from ohno_sat import dump, parse
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = dump([parse(".1."), parse("2..")], f"{folder}/two.pack", format="pack")
    ...     with Pack(f"{folder}/two.pack") as pack:
    ...         print(len(pack), pack[1], end="")
    2 2..
    """

    def __init__(self, file: PathLike | BinaryIO) -> None:
        is_path = isinstance(file, str | os.PathLike)
        self._stream: BinaryIO = open(file, "rb") if is_path else file  # type: ignore[arg-type,assignment]
        self._name = getattr(self._stream, "name", "standard input")
        self._block: tuple[int, list[bytes]] = (-1, [])
        try:
            self._read_index()
        except InputError:
            self.close()
            raise

    def _damaged(self, what: str) -> InputError:
        return InputError(f"{self._name}: the pack is damaged or cut short: {what}")

    def _read_index(self) -> None:
        head = self._stream.read(5)
        if head[:4] != MAGIC:
            raise InputError(f"{self._name}: not a pack")
        size = self._stream.seek(0, io.SEEK_END)
        if size < 13:
            raise self._damaged("it has no index")
        if head[4] != VERSION:
            raise InputError(f"{self._name}: pack version {head[4]} needs a newer ohno-sat")
        self._stream.seek(size - 8)
        self._total, checksum = struct.unpack("<II", self._stream.read(8))
        blocks = -(-self._total // _BLOCK)
        if (start := size - 8 - 4 * blocks) < len(head):
            raise self._damaged("its index does not fit")
        self._stream.seek(start)
        index = self._stream.read(4 * blocks + 4)
        self._bounds = (len(head), *struct.unpack(f"<{blocks}I", index[:-4]))
        if zlib.crc32(head + index) != checksum or self._bounds[-1] != start:
            raise self._damaged("its index fails the checksum")

    def _entries(self, number: int) -> list[bytes]:
        if self._block[0] != number:
            start, end = self._bounds[number : number + 2]
            self._stream.seek(start)
            data = self._stream.read(max(0, min(end, self._bounds[-1]) - start))
            if struct.pack("<I", zlib.crc32(data[:-4])) != data[-4:]:
                raise self._damaged(f"block {number + 1} fails the checksum")
            block, entries, length, shift = io.BytesIO(data[:-4]), [], 0, 0
            while byte := block.read(1):
                length, shift = length | (byte[0] & 127) << shift, shift + 7
                if byte[0] < 128 or shift > 28:
                    entries.append(block.read(length))
                    length = shift = 0
            self._block = (number, entries)
        return self._block[1]

    def _record(self, position: int) -> Record:
        block, offset = divmod(range(self._total)[position], _BLOCK)
        entries = self._entries(block)
        try:
            return _decode(entries[offset])
        except (ValueError, IndexError, RecursionError) as error:
            raise self._damaged(f"puzzle {position + 1}: {error}") from None

    def __len__(self) -> int:
        return int(self._total)

    def __getitem__(self, position: int) -> Puzzle:
        return self._record(position).unwrap()

    def close(self) -> None:
        self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def read(stream: BinaryIO) -> Iterator[Record]:
    pack = Pack(stream if stream.seekable() else io.BytesIO(stream.read()))
    for position in range(len(pack)):
        try:
            yield pack._record(position)
        except InputError as error:
            yield Record(error=str(error))
