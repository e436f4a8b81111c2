"""What a register or a word of memory can hold.

Data is a node of the graph. Everything else is public: an `int`, a `Pointer`, a `Count` or a
`Nonzero`. Only those may decide a branch or an address, which is what proves constant time.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ..failure import CONSTANT_TIME, MEMORY, Unproved
from ..graph import Node, Value, low, shift_right, total


@dataclass(eq=False)
class Region:
    """A buffer at an unknown address, whose bytes have the offsets from `start` to `end`."""

    name: str
    start: int
    end: int
    is_writable: bool
    alignment: int
    same_as: Region | None = None
    """An output that may have the same address."""


class Pointer(NamedTuple):
    region: Region
    offset: int

    def plus(self, amount: int) -> Pointer:
        return Pointer(self.region, self.offset + amount)


class Count(NamedTuple):
    """The number of turns that a loop was asked for, which is at least 1, less so many."""

    less: int


class Nonzero:
    """The exclusive or of two different addresses in one buffer. Nothing more is known of it."""


Word = Value | Pointer | Count | Nonzero
Flag = Value | None
"""None if the instruction leaves it undefined, or if the model does not follow it."""


def data(word: Any) -> Value:
    if not isinstance(word, Node | int):
        what = "an undefined flag" if word is None else "an address or a count"
        raise Unproved(f"it computes with {what}", MEMORY)
    return word


def _signed(word: int, bits: int) -> int:
    return word - (word >> bits - 1 << bits)


def _moved(word: Pointer | Count, amount: Word, sign: int, bits: int) -> tuple[Word, Flag]:
    if isinstance(amount, Node):
        raise Unproved("an address or a count depends on an operand", CONSTANT_TIME)
    if not isinstance(amount, int):
        raise Unproved("it combines two addresses", MEMORY)
    step = sign * _signed(amount, bits)
    if isinstance(word, Count):
        return Count(word.less - step), None
    # No buffer wraps around the end of memory.
    moved, region = word.plus(step), word.region
    is_inside = all(region.start <= end.offset <= region.end for end in (word, moved))
    return moved, 0 if is_inside and sign * step >= 0 else None


def add(a: Word, b: Word, carry: Flag, bits: int) -> tuple[Word, Flag]:
    """The sum and its carry."""
    if isinstance(b, Pointer):
        a, b = b, a
    if isinstance(a, Pointer | Count) and carry == 0:
        return _moved(a, b, 1, bits)
    whole = total((1, data(a)), (1, data(b)), (1, data(carry)))
    return low(whole, bits), shift_right(whole, bits)


def subtract(a: Word, b: Word, borrow: Flag, bits: int) -> tuple[Word, Flag]:
    """The difference and its borrow."""
    if a is b and a is not None:
        a = b = 0
    if isinstance(a, Pointer) and isinstance(b, Pointer) and a.region is b.region and borrow == 0:
        return low(a.offset - b.offset, bits), None
    if isinstance(a, Pointer | Count) and borrow == 0:
        return _moved(a, b, -1, bits)
    whole = total((1, data(a)), (-1, data(b)), (-1, data(borrow)))
    return low(whole, bits), total((-1, shift_right(whole, bits)))


Key = TypeVar("Key")


class Store(dict[Key, Any]):
    """Registers or memory. Within a counted loop it holds what the turn has written, and notes
    what the turn reads from `before`."""

    def __init__(self, before: dict[Key, Any]) -> None:
        self.before, self.inherited = before, dict[Key, Any]()

    def __missing__(self, key: Key) -> Any:
        word = self.inherited[key] = self.before[key]
        return word

    def whole(self) -> dict[Key, Any]:
        return {**self.before, **self}
