"""A prime field in vector lanes, and the constants that the library computes for it.

M is p shifted left to a fixed length. The names are those of the library's `lanes::Constant`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from random import Random

from ..algebra.poly import Poly
from ..algebra.theory import EARLY, LATE, Theory
from ..failure import Unproved
from ..fields import Declared, Field, declare_inverse, negated_inverse
from ..graph import Value, cut, low, total, variables
from .reciprocal import declare_reciprocal


class LaneField(Field):
    def __init__(
        self,
        bits: int,
        length: int,
        prime: int | None,
        radix_bits: int,
        prime_bits: int,
        multiple_bits: int,
        constants: str,
    ) -> None:
        super().__init__(bits, length, prime, radix_bits)
        self.prime_bits, self.multiple_bits = prime_bits, multiple_bits
        self.listed = [
            (name, [int(number) for number in re.findall(r"\d+", numbers)])
            for name, numbers in re.findall(r"([A-Z]\w+)(\(.*?\))?", constants)
        ]
        self._words = list[Value]()
        for name, numbers in self.listed:
            self._words += self._words_of(name, numbers)

    @property
    def key(self) -> object:
        return super().key, self.prime_bits, self.multiple_bits, self.listed

    def constants(self) -> list[Value]:
        return self._words

    def _words_of(self, name: str, numbers: Sequence[int]) -> list[Value]:
        if name == "Literal":
            return [numbers[0]]
        if name == "Multiple" and numbers[0] << self.multiple_bits > 1 << self.bits * self.length:
            raise Unproved("a multiple of M does not fit the limbs")
        words: list[Value]
        if self.prime:
            multiple = self.prime << self.multiple_bits - self.prime.bit_length()
            words = [*self._values(name, numbers, self.prime, multiple)]
        else:
            fresh = variables(name, 1 if name in ("Inverse", "Reciprocal") else self.length, 64)
            self.leaves += fresh
            words = [*fresh]
        loan = numbers[1] if name == "Multiple" else 0
        changes = [
            (loan << self.bits) * (n + 1 < len(words)) - loan * (n > 0) for n in range(len(words))
        ]
        return [low(total((1, word), (1, by)), 64) for word, by in zip(words, changes, strict=True)]

    def _values(self, name: str, numbers: Sequence[int], p: int, multiple: int) -> list[int]:
        inverse, top = negated_inverse(p, self.bits), multiple >> self.bits * (self.length - 1)
        if name in ("Inverse", "Reciprocal"):
            return [inverse if name == "Inverse" else (numbers[0] << self.bits) // (top + 1)]
        number = {
            "Prime": p,
            "Friendly": inverse * p + 1 >> self.bits,
            "Complement": -multiple,
            "Multiple": sum(numbers[:1]) * multiple,
        }[name]
        return cut(number, self.length, self.bits)

    def declare(self, theory: Theory, random: Random) -> Declared:
        if self.prime:
            shift = self.multiple_bits - self.prime.bit_length()
            return Declared({}, Poly.of(self.prime), Poly.of(self.prime << shift))
        bits, length, ones = self.bits, self.length, (1 << self.bits) - 1
        sample = random.getrandbits(self.prime_bits) | 1 << self.prime_bits - 1 | 1
        shifted, least = sample << self.multiple_bits - self.prime_bits, 1 << self.multiple_bits - 1
        multiple = theory.unknown(least, 2 * least - 1, shifted, LATE)
        p = theory.unknown(3, (1 << self.prime_bits) - 1, sample, LATE)
        theory.limit(p, multiple - p)

        def limbs(number: Poly, denominator: int = 1) -> list[Poly]:
            """Of a number that is known to be whole."""
            bottom, top = (end // denominator for end in theory.range(number))
            if top == 0:
                return [Poly()] * length
            atom = theory.atom(bottom, top, theory.sample(number) // denominator, LATE)
            theory.define(atom, number - Poly.atom(atom) * denominator)
            return theory.words(Poly.atom(atom), [ones] * length, bits)

        prime = theory.words(p, [ones] * length, bits)
        inverse, words = declare_inverse(theory, prime[0], bits), list[Poly]()
        for name, numbers in self.listed:
            if name == "Inverse":
                words.append(inverse)
            elif name == "Reciprocal":
                words.append(
                    declare_reciprocal(theory, multiple, numbers[0] << bits, bits * (length - 1))
                )
            elif name == "Prime":
                words += prime
            elif name == "Friendly":
                words += limbs(inverse * p + 1, 1 << bits)
            elif name == "Complement":
                words += self._complement(theory, multiple)
            elif name == "Multiple":
                words += limbs(multiple * numbers[0])
            elif name != "Literal":
                raise Unproved(f"the prover does not know the constant {name}")
        return Declared(dict(zip(self.leaves, words, strict=True)), p, multiple)

    def _complement(self, theory: Theory, multiple: Poly) -> list[Poly]:
        """The limbs of R - M. The top one is B - u, so that R drops out modulo R."""
        base, last = 1 << self.bits, self.length - 1
        *lower, top = cut(-theory.sample(multiple), self.length, self.bits)
        limbs = [theory.unknown(0, base - 1, sample) for sample in lower]
        u = theory.atom(1, base, base - top, EARLY)
        theory.define(u, multiple + Poly.number(limbs, self.bits) - Poly.atom(u) * base**last)
        return [*limbs, Poly.of(base) - Poly.atom(u)]
