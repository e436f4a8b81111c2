"""What a kernel may assume of its modulus, and of the constants that the library derives from it.

B is the base of the words or limbs, and R is B to the power of their number.
"""

from __future__ import annotations

from fractions import Fraction
from random import Random
from typing import NamedTuple

from flint import fmpq

from .algebra.poly import Poly
from .algebra.theory import LATE, Fact, Theory
from .graph import Node, Value, cut, variable, variables


class Limit(NamedTuple):
    """multiple * unit + offset, where the field says what the unit is."""

    multiple: Fraction | int
    offset: int = 0
    is_in_primes: bool = False
    """For a result: the multiple is one of p, which is at most the unit."""

    def excess(self, number: Poly, unit: Poly) -> Poly:
        """A multiple of the limit less the number, with whole coefficients."""
        multiple = Fraction(self.multiple)
        return unit * multiple.numerator + (Poly.of(self.offset) - number) * multiple.denominator

    def at(self, unit: int) -> int:
        return int(self.multiple * unit) + self.offset


BELOW_P = Limit(1, -1)


class Declared(NamedTuple):
    """A field's constants, as they stand in one theory."""

    leaves: dict[Node, Poly]
    prime: Poly
    unit: Poly
    """A multiple of the prime."""
    spelled_unit: Poly | None = None
    """The unit in the words that the kernel reads."""


class Field:
    """The integers modulo one odd p, whose words the kernel gets as constants."""

    def __init__(self, bits: int, length: int, prime: int | None, radix_bits: int) -> None:
        self.bits, self.length, self.prime = bits, length, prime
        self.radix_bits = radix_bits
        """A product is divided by two to this power."""
        self.leaves = list[Node]()
        """The constants that are not numbers, because the modulus is not."""

    @property
    def key(self) -> object:
        """Two fields with one key make the same assumptions."""
        return type(self).__name__, self.bits, self.length, self.prime, self.radix_bits

    def constants(self) -> list[Value]:
        """p, and then -1/p modulo B."""
        assert self.prime
        return [*cut(self.prime, self.length, self.bits), negated_inverse(self.prime, self.bits)]

    def declare(self, theory: Theory, random: Random) -> Declared:
        assert self.prime
        return Declared({}, Poly.of(self.prime), Poly.of(self.prime))

    def coefficient(self, value: Fraction) -> fmpq:
        """One form for all congruent values: with a known p, the number of eighths nearest zero."""
        if not self.prime:
            return fmpq(value.numerator, value.denominator)
        eighths = 8 * value.numerator * pow(value.denominator, -1, self.prime) % self.prime
        return fmpq(eighths - self.prime if 2 * eighths > self.prime else eighths, 8)

    def draw(self, random: Random) -> tuple[int, dict[Node, int]]:
        """A unit, and the constants that go with it."""
        theory = Theory()
        declared = self.declare(theory, random)
        values = {node: theory.sample(poly) for node, poly in declared.leaves.items()}
        return theory.sample(declared.unit), values


class AnyModulus(Field):
    """Montgomery's form, for every odd p of at most so many bits."""

    def __init__(self, bits: int, length: int, spare_bits: int = 0) -> None:
        super().__init__(bits, length, None, bits * length)
        self.modulus_bits, self.least = bits * length - spare_bits, 1
        self.top_priority = 0
        self.words, self.inverse = variables("p", length, bits), variable("inverse", bits)
        self.leaves = [*self.words, self.inverse]

    @property
    def key(self) -> object:
        return super().key, self.modulus_bits, self.least

    def constants(self) -> list[Value]:
        return [*self.words, self.inverse]

    def declare(self, theory: Theory, random: Random) -> Declared:
        # Near R, both ways of each conditional subtraction are likely.
        sample = random.getrandbits(self.modulus_bits) | 3 << self.modulus_bits - 2 | 1
        p = theory.unknown(self.least, (1 << self.modulus_bits) - 1, sample, LATE)
        words = theory.words(p, [(1 << self.bits) - 1] * self.length, self.bits, self.top_priority)
        inverse = declare_inverse(theory, words[0], self.bits)
        leaves = dict(zip(self.leaves, [*words, inverse], strict=False))
        return Declared(leaves, p, p, Poly.number(words, self.bits))


def negated_inverse(odd: int, bits: int) -> int:
    return pow(-odd, -1, 1 << bits)


def declare_inverse(theory: Theory, word: Poly, bits: int) -> Poly:
    """States that a word is odd, and gives an atom for -1/word modulo B."""
    most, sample = (1 << bits) - 1, theory.sample(word)
    inverse = theory.unknown(0, most, negated_inverse(sample, bits))
    half, quotient = theory.unknown(0, most, sample >> 1), theory.unknown(0, most, 0)
    (both,), (alone,) = word * inverse, word
    theory.congruences[both] = Fact(word * inverse + 1 - quotient * (1 << bits), both, True)
    theory.parities[alone] = Fact(word - half * 2 - 1, alone, True)
    return inverse
