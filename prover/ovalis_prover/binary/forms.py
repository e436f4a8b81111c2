"""Polynomials over GF(2) whose coefficients are linear forms in the unknowns.

A form is a set of terms to be added, held as a bit mask. Bit 0 is the term 1, so the constants 0
and 1 are their own forms. Equal forms have equal values for all inputs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import xor

from ..failure import Unproved

Bits = tuple[int, ...]
"""A word, a vector or a polynomial: the form of each bit, least significant first."""


def constant(number: int, width: int) -> Bits:
    return tuple(number >> index & 1 for index in range(width))


def is_constant(x: Bits) -> bool:
    return max(x) <= 1


def number(x: Bits) -> int:
    """The value of a constant."""
    return sum(bit << index for index, bit in enumerate(x))


def ones(mask: int) -> Iterator[int]:
    """The positions of the set bits."""
    while mask:
        position = mask.bit_length() - 1
        yield position
        mask ^= 1 << position


def joined(words: Iterable[Bits]) -> Bits:
    return tuple(chain.from_iterable(words))


def split(x: Bits, width: int) -> list[Bits]:
    return [x[start : start + width] for start in range(0, len(x), width)]


def padded(x: Bits, width: int) -> Bits:
    return x + (0,) * (width - len(x))


def add(x: Bits, y: Bits) -> Bits:
    width = max(len(x), len(y))
    return tuple(map(xor, padded(x, width), padded(y, width)))


def shift_left(x: Bits, by: int) -> Bits:
    return ((0,) * by + x)[: len(x)]


def shift_right(x: Bits, by: int) -> Bits:
    return padded(x[by:], len(x))


def square(x: Bits) -> Bits:
    """The cross terms cancel, and a bit is its own square."""
    return joined((bit, 0) for bit in x)


def remainder(x: Bits, exponents: Sequence[int]) -> Bits:
    """x modulo the polynomial with these falling exponents, by long division."""
    rest, degree = list(x), exponents[0]
    for top in reversed(range(degree, len(x))):
        quotient = rest[top]
        for exponent in exponents:
            rest[top - degree + exponent] ^= quotient
    return tuple(rest[:degree])


def _accumulate(total: list[int], start: int, x: Bits) -> None:
    end = start + len(x)
    total[start:end] = map(xor, total[start:end], x)


class Unknowns:
    """Two operands a and b. The terms are 1, the bits of a, the bits of b, and then the bits of the
    carry-less product a[i] * b[j] for each pair of words."""

    def __init__(self, words: int, word_bits: int) -> None:
        self.words, self.word_bits = words, word_bits
        width = words * word_bits
        self.a = tuple(2 << index for index in range(width))
        self.b = tuple(bit << width for bit in self.a)

    def _summands(self, x: Bits, operand: Bits) -> list[int]:
        """The indices of the operand's words whose sum is x. Empty if there are none such."""
        starts = operand[:: self.word_bits]
        indices = [index for index, start in enumerate(starts) if x[0] & start]
        first = sum(starts[index] for index in indices)
        return indices if x == tuple(first << bit for bit in range(self.word_bits)) else []

    def multiply(self, x: Bits, y: Bits) -> Bits:
        """The carry-less product of two words."""
        width = 2 * self.word_bits
        if x == y:
            return square(x)
        for left, right in (x, y), (y, x):
            if is_constant(left):
                total = [0] * width
                for position in ones(number(left)):
                    _accumulate(total, position, right)
                return tuple(total)
            rows, columns = self._summands(left, self.a), self._summands(right, self.b)
            if rows and columns:
                pairs = sum(1 << (i * self.words + j) * width for i in rows for j in columns)
                first = pairs << 1 + len(self.a) + len(self.b)
                # The product's degree is at most width - 2.
                return padded(tuple(first << bit for bit in range(width - 1)), width)
        raise Unproved("a product's factors are not sums of whole words of the two operands")

    def product(self, x: Bits, y: Bits) -> Bits:
        """The carry-less product of two polynomials, by its definition."""
        total = [0] * (len(x) + len(y))
        for i, left in enumerate(split(x, self.word_bits)):
            for j, right in enumerate(split(y, self.word_bits)):
                _accumulate(total, (i + j) * self.word_bits, self.multiply(left, right))
        return tuple(total)
