"""Proves that a graph of integer operations is a carry-less product.

A sum or a product is held as columns: its value is the sum of count[k] * 2^k. Each count has an
upper bound, and a parity that is a form. Bit k of the value is the parity of count[k] if the
columns below cannot reach 2^k together. Otherwise nothing is known of that bit, and the kernel
must mask it off.

The terms of a form are 1, the bits of a, the bits of b, and each bit of a times each bit of b.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from ..failure import Unproved
from ..graph import Node, Op, Value, cone
from .forms import constant, ones

Bit = int | None
"""A form, or None if the bit is not followed."""


def _xor(x: Bit, y: Bit) -> Bit:
    return None if x is None or y is None else x ^ y


class _Columns:
    def __init__(self) -> None:
        self.most = defaultdict[int, int](int)
        self.parity = defaultdict[int, Bit](int)

    @classmethod
    def of_bits(cls, bits: Sequence[Bit]) -> _Columns:
        columns = cls()
        for column, bit in enumerate(bits):
            columns.add(column, int(bit != 0), bit)
        return columns

    def add(self, column: int, most: int, parity: Bit) -> None:
        self.most[column] += most
        self.parity[column] = _xor(self.parity[column], parity)

    def bits(self) -> list[Bit]:
        bound = sum(most << column for column, most in self.most.items())
        bits, below = list[Bit](), 0
        for column in range(bound.bit_length()):
            bits.append(None if below >> column else self.parity[column])
            below += self.most[column] << column
        return bits


class _Follower:
    """Finds the bits of nodes. No value that it accepts is negative."""

    def __init__(self, a: Sequence[Node], b: Sequence[Node], word_bits: int) -> None:
        self.width = len(a) * word_bits
        self.found: dict[Node, Sequence[Bit]] = {
            word: [2 << index * word_bits + bit for bit in range(word_bits)]
            for index, word in enumerate([*a, *b])
        }
        self._counted = dict[Value, _Columns]()
        self._terms_of_a = (1 << self.width) - 1 << 1
        self._terms_of_b = self._terms_of_a << self.width

    def bits(self, x: Value) -> Sequence[Bit]:
        if isinstance(x, Node):
            return self.found[x]
        if x < 0:
            raise Unproved("a constant is negative")
        return constant(x, x.bit_length())

    def times(self, x: Bit, y: Bit) -> Bit:
        for left, right in (x, y), (y, x):
            if left in (0, 1):
                return right if left else 0
        if x is None or y is None:
            return None
        for left, right in (x, y), (y, x):
            if left & self._terms_of_a == left and right & self._terms_of_b == right:
                # The terms with bit i of a are those of b, moved up by (i + 1) * width.
                return sum(right << term * self.width for term in ones(left))
        return None

    def follow(self, node: Node) -> Sequence[Bit]:
        match node.op, [self.bits(argument) for argument in node.arguments]:
            case Op.LOW, [x]:
                return x[: int(node.detail)]
            case Op.SHIFT, [x]:
                return x[int(node.detail) :]
            case Op.AND, [x, y]:
                return list(map(self.times, x, y))
            case Op.XOR, [x, y]:
                return [_xor(left, right) for left, right in zip_longest(x, y, fillvalue=0)]
            case Op.PRODUCT, [x, y]:
                self._counted[node] = self._product(x, y)
            case Op.SUM, _:
                self._counted[node] = self._sum(node)
            case _:
                raise Unproved(f"{node.op.name} has no place in a product by combs")
        return self._counted[node].bits()

    def _product(self, x: Sequence[Bit], y: Sequence[Bit]) -> _Columns:
        columns = _Columns()
        left, right = ([(k, bit) for k, bit in enumerate(z) if bit != 0] for z in (x, y))
        for i, left_bit in left:
            for j, right_bit in right:
                columns.add(i + j, 1, self.times(left_bit, right_bit))
        return columns

    def _sum(self, node: Node) -> _Columns:
        columns = _Columns()
        for x, coefficient in _terms(node).items():
            if coefficient < 0:
                raise Unproved("a subtraction has no place in a product by combs")
            term = self._counted.get(x) or _Columns.of_bits(self.bits(x))
            for shift in ones(coefficient):
                for column, most in term.most.items():
                    columns.add(column + shift, most, term.parity[column])
        return columns


def _terms(node: Node) -> dict[Value, int]:
    """A sum's coefficients. Two halves of a value are put together again, which keeps its counts:
    x mod 2^k + 2^k (x >> k) = x."""
    terms = dict(zip((*node.arguments, 1), node.detail, strict=True))
    halves = {(x.op, x.detail, x.arguments): x for x in node.arguments if isinstance(x, Node)}
    for (op, k, arguments), low in halves.items():
        high = halves.get((Op.SHIFT, k, arguments))
        if op is Op.LOW and high and terms[high] == terms[low] << k:
            terms[arguments[0]] = terms.get(arguments[0], 0) + terms[low]
            terms[low] = terms[high] = 0
    return terms


def prove_product(
    outputs: Sequence[Value], a: Sequence[Node], b: Sequence[Node], word_bits: int
) -> None:
    follower = _Follower(a, b, word_bits)
    for node in cone(outputs):
        if node not in follower.found:
            follower.found[node] = follower.follow(node)

    wanted: list[Bit] = [0] * (2 * follower.width)
    left, right = ([bit for word in x for bit in follower.bits(word)] for x in (a, b))
    for i, x in enumerate(left):
        for j, y in enumerate(right):
            wanted[i + j] = _xor(wanted[i + j], follower.times(x, y))

    for index, word in enumerate(outputs):
        pairs = zip_longest(
            follower.bits(word), wanted[index * word_bits :][:word_bits], fillvalue=0
        )
        for position, (bit, right_bit) in enumerate(pairs):
            if bit is None:
                raise Unproved(f"bit {position} of word {index} may hold a carry, or is not linear")
            if bit != right_bit:
                raise Unproved(f"bit {position} of word {index} is not that of the product")
