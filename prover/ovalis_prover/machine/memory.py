"""Memory as words in separate regions. An access outside the stated buffers fails the proof."""

from __future__ import annotations

from collections.abc import Sequence

from ..failure import CONSTANT_TIME, MEMORY, Unproved
from ..graph import Node, variable
from .values import Pointer, Region, Store, Word


class Memory:
    def __init__(self, word_bytes: int) -> None:
        self.word_bytes = word_bytes
        self.cells = Store[tuple[Region, int]]({})
        self.written = set[tuple[Region, int]]()

    def buffer(
        self,
        name: str,
        words: Sequence[Word] | int,
        is_writable: bool = False,
        alignment: int | None = None,
        same_as: Pointer | None = None,
    ) -> Pointer:
        """A buffer with these words, or with so many of which nothing is known."""
        size = self.word_bytes * (words if isinstance(words, int) else len(words))
        output = same_as.region if same_as else None
        region = Region(name, 0, size, is_writable, alignment or self.word_bytes, output)
        if not isinstance(words, int):
            for index, word in enumerate(words):
                self.cells[region, index * self.word_bytes] = word
        return Pointer(region, 0)

    def _check(self, address: Word, alignment: int) -> Pointer:
        if isinstance(address, Node):
            raise Unproved("an address depends on an operand", CONSTANT_TIME)
        if not isinstance(address, Pointer):
            raise Unproved("an address is in none of the buffers", MEMORY)
        region, offset = address
        if not region.start <= offset <= region.end - self.word_bytes:
            raise Unproved(f"byte {offset} is outside {region.name}", MEMORY)
        if offset % alignment or region.alignment % alignment:
            raise Unproved(f"byte {offset} of {region.name} is not aligned", MEMORY)
        return address

    def load(self, address: Word, alignment: int = 0) -> Word:
        region, offset = cell = self._check(address, alignment or self.word_bytes)
        if region.same_as and (region.same_as, offset) in self.written:
            raise Unproved(f"in place, {region.name} is read after it is overwritten", MEMORY)
        return self.peek(cell)

    def peek(self, cell: Pointer) -> Word:
        try:
            word: Word = self.cells[cell]
        except KeyError:
            word = self.cells[cell] = variable("unwritten memory", 8 * self.word_bytes)
        return word

    def store(self, address: Word, word: Word, alignment: int = 0) -> None:
        cell = self._check(address, alignment or self.word_bytes)
        if not cell.region.is_writable:
            raise Unproved(f"it writes to {cell.region.name}", MEMORY)
        self.cells[cell] = word
        self.written.add(cell)

    def places(self, start: Word, length: int) -> list[Pointer]:
        first = self._check(start, self.word_bytes)
        return [first.plus(index * self.word_bytes) for index in range(length)]

    def load_all(self, start: Word, length: int, alignment: int = 0) -> list[Word]:
        self._check(start, alignment or self.word_bytes)
        return [self.load(place) for place in self.places(start, length)]

    def store_all(self, start: Word, words: Sequence[Word], alignment: int = 0) -> None:
        self._check(start, alignment or self.word_bytes)
        for place, word in zip(self.places(start, len(words)), words, strict=True):
            self.store(place, word)

    def move_stack(self, top: Pointer) -> None:
        """An interrupt may overwrite whatever lies below the stack pointer."""
        region, offset = top
        for freed in range(region.start, offset, self.word_bytes):
            self.cells.pop((region, freed), None)
            self.cells.before.pop((region, freed), None)
        region.start = offset
