"""What a variable of a Rust kernel can hold.

Data is `Bits`, even when it is constant. Only the other kinds may decide a branch or an address,
which is what proves constant time.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..failure import MEMORY, Unproved
from .forms import Bits, constant, joined, split
from .syntax import unknown


@dataclass(eq=False)
class Buffer:
    name: str
    length: int
    word_bits: int
    is_writable: bool
    words: dict[int, Bits]
    """Those that are initialised."""


@dataclass(frozen=True)
class Pointer:
    """To a word."""

    buffer: Buffer
    index: int

    @classmethod
    def to_input(cls, name: str, contents: Bits, word_bits: int) -> Pointer:
        words = dict(enumerate(split(contents, word_bits)))
        return cls(Buffer(name, len(words), word_bits, False, words), 0)

    @classmethod
    def to_uninitialised(cls, name: str, length: int, word_bits: int) -> Pointer:
        return cls(Buffer(name, length, word_bits, True, {}), 0)

    def indices(self, length: int) -> range:
        if self.index + length > self.buffer.length:
            raise Unproved(f"it goes past the end of {self.buffer.name}", MEMORY)
        return range(self.index, self.index + length)

    def plus(self, words: int) -> Pointer:
        return Pointer(self.buffer, self.indices(words).stop)

    def load(self, length: int) -> Bits:
        for index in self.indices(length):
            if index not in self.buffer.words:
                raise Unproved(f"word {index} of {self.buffer.name} is uninitialised", MEMORY)
        return joined(self.buffer.words[index] for index in self.indices(length))

    def store(self, x: Bits) -> None:
        if not self.buffer.is_writable:
            raise Unproved(f"it writes to {self.buffer.name}", MEMORY)
        words = split(x, self.buffer.word_bits)
        self.buffer.words.update(zip(self.indices(len(words)), words, strict=True))


@dataclass(frozen=True)
class CastPointer:
    """Its type is inferred from its use, so no offset may be added to it."""

    pointer: Pointer


@dataclass(frozen=True)
class Count:
    name: str


TIMES = Count("the turns that were asked for")
REMAINING = Count("the turns that remain, with this one")
REMAINING_AFTER = Count("the turns that remain after this one")


@dataclass(frozen=True)
class IsNonzero:
    tested: Value


Value = Bits | int | Pointer | CastPointer | Count | IsNonzero | None
"""An `int` is a literal, and None is ()."""


def data(value: Value, width: int) -> Bits:
    if isinstance(value, int) and not value >> width:
        return constant(value, width)
    if isinstance(value, tuple) and len(value) == width:
        return value
    raise unknown(f"way to take this value as {width} bits")
