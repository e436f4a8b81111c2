"""Sparse polynomials with integer coefficients. An *atom* is a variable, known by its number."""

from __future__ import annotations

from collections.abc import Iterable

Monomial = tuple[int, ...]
"""Atoms in rising order, with repeats."""


def times(a: Monomial, b: Monomial) -> Monomial:
    return tuple(sorted(a + b)) if a and b else a or b


def without(monomial: Monomial, factor: Monomial) -> Monomial:
    rest = list(monomial)
    for atom in factor:
        rest.remove(atom)
    return tuple(rest)


class Poly(dict[Monomial, int]):
    """It has no term that is zero, and is not changed once it is made."""

    @staticmethod
    def of(value: Poly | int) -> Poly:
        return value if isinstance(value, Poly) else Poly({(): value} if value else {})

    @staticmethod
    def atom(atom: int) -> Poly:
        return Poly({(atom,): 1})

    @staticmethod
    def combine(terms: Iterable[tuple[int, Poly]], constant: int = 0) -> Poly:
        whole: dict[Monomial, int] = {(): constant}
        for factor, poly in terms:
            for monomial, coefficient in poly.items():
                whole[monomial] = whole.get(monomial, 0) + factor * coefficient
        return Poly({monomial: c for monomial, c in whole.items() if c})

    @staticmethod
    def number(words: Iterable[Poly], bits: int) -> Poly:
        return Poly.combine((1 << bits * index, word) for index, word in enumerate(words))

    def __add__(self, other: Poly | int) -> Poly:
        return Poly.combine([(1, self), (1, Poly.of(other))])

    def __sub__(self, other: Poly | int) -> Poly:
        return Poly.combine([(1, self), (-1, Poly.of(other))])

    def __neg__(self) -> Poly:
        return self * -1

    def __mul__(self, other: Poly | int) -> Poly:
        return Poly.combine(
            (factor, Poly({times(own, monomial): c for own, c in self.items()}))
            for monomial, factor in Poly.of(other).items()
        )

    @property
    def atoms(self) -> set[int]:
        return {atom for monomial in self for atom in monomial}

    @property
    def is_linear(self) -> bool:
        return all(len(monomial) < 2 for monomial in self)

    @property
    def only_atom(self) -> int | None:
        """x, if this is ax + b."""
        if len(self) - (() in self) != 1 or not self.is_linear:
            return None
        return max(self)[0]

    def modulo(self, bits: int) -> Poly:
        """A congruent polynomial, with each coefficient as near to zero as it can be."""
        modulus, half = 1 << bits, 1 << bits >> 1
        nearest = {m: c if abs(c) <= half else half - (half - c) % modulus for m, c in self.items()}
        return Poly({monomial: c for monomial, c in nearest.items() if c})
