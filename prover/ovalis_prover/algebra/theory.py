"""All that is known at one point of a proof: each atom's range, and the facts that relate them.

Every fact is made here, from a definition, an assumption of the contract, a case or a proved lemma.
A fact has a *head*, which is the monomial that a search may replace by means of it.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from math import prod
from typing import NamedTuple

from .poly import Monomial, Poly

EARLY, LATE = 1 << 40, -(1 << 40)
"""Added to an atom's priority. Otherwise a search replaces the newest atom first."""


class Fact(NamedTuple):
    """poly = 0, or poly >= 0."""

    poly: Poly
    head: Monomial
    is_equation: bool


class Division(NamedTuple):
    """dividend = remainder + 2^bits * quotient, where the last two are atoms."""

    dividend: Poly
    bits: int
    remainder: int
    quotient: int

    @property
    def equation(self) -> Poly:
        return self.dividend - Poly({(self.remainder,): 1, (self.quotient,): 1 << self.bits})

    @property
    def fact(self) -> Fact:
        return Fact(self.equation, (self.remainder,), True)


class Theory:
    def __init__(self) -> None:
        self.ranges = list[tuple[int, int]]()
        self.priorities = list[int]()
        self.samples = list[int]()
        """A likely value of each atom. It only suggests which lemmas to try."""
        self.equations = dict[int, Fact]()
        self.limits = dict[tuple[Monomial, bool], Fact]()
        """By the head, and by whether the limit is an upper one."""
        self.divisions = dict[int, Division]()
        """By the remainder, and by the quotient for as long as nothing else defines that."""
        self.congruences = dict[Monomial, Fact]()
        """Equations that simplify their head modulo any power of two."""
        self.parities = dict[Monomial, Fact]()
        """The same, modulo 2."""
        self.conditions = list[tuple[Fact, Fact]]()
        """Both limits of a form that a case has confined. No search reaches these by a head."""

    def fork(self) -> Theory:
        twin = copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items()})
        return twin

    def range(self, poly: Poly) -> tuple[int, int]:
        least = most = 0
        for monomial, coefficient in poly.items():
            bottom, top = self.monomial_range(monomial)
            least += coefficient * (bottom if coefficient > 0 else top)
            most += coefficient * (top if coefficient > 0 else bottom)
        return least, most

    def monomial_range(self, monomial: Monomial) -> tuple[int, int]:
        if len(monomial) == 1:
            return self.ranges[monomial[0]]
        least = most = 1
        for atom in monomial:
            bottom, top = self.ranges[atom]
            corners = (least * bottom, least * top, most * bottom, most * top)
            least, most = min(corners), max(corners)
        return least, most

    def sample(self, poly: Poly) -> int:
        return sum(c * prod(map(self.samples.__getitem__, m)) for m, c in poly.items())

    def atom(self, least: int, most: int, sample: int, priority: int = 0) -> int:
        self.priorities.append(len(self.ranges) + priority)
        self.ranges.append((least, most))
        self.samples.append(sample)
        return len(self.ranges) - 1

    def unknown(self, least: int, most: int, sample: int, priority: int = 0) -> Poly:
        return (
            Poly.of(least) if least == most else Poly.atom(self.atom(least, most, sample, priority))
        )

    def define(self, atom: int, equation: Poly) -> None:
        self.equations[atom] = Fact(equation, (atom,), True)

    def limit(self, head: Poly, excess: Poly) -> None:
        """States excess >= 0, as a limit on the monomial `head`."""
        (monomial,) = head
        self.limits[monomial, excess[monomial] < 0] = Fact(excess, monomial, False)

    def range_fact(self, atom: int, is_upper: bool) -> Fact:
        least, most = self.ranges[atom]
        excess = Poly.of(most) - Poly.atom(atom) if is_upper else Poly.atom(atom) - least
        return Fact(excess, (atom,), False)

    def name(self, poly: Poly, least: int, most: int) -> Poly:
        """An atom for a polynomial that is known to lie in this range."""
        bottom, top = self.range(poly)
        if bottom == top or poly.only_atom is not None and least <= bottom and top <= most:
            return Poly.of(top) if bottom == top else poly
        atom = self.atom(max(least, bottom), min(most, top), self.sample(poly))
        self.define(atom, poly - Poly.atom(atom))
        return Poly.atom(atom)

    def divide(self, dividend: Poly, bits: int) -> Division:
        least, most = self.range(dividend)
        quotient, remainder = divmod(self.sample(dividend), 1 << bits)
        division = Division(
            dividend,
            bits,
            self.atom(0, (1 << bits) - 1, remainder),
            self.atom(least >> bits, most >> bits, quotient),
        )
        self.divisions[division.remainder] = self.divisions[division.quotient] = division
        self.define(division.quotient, division.equation)
        return division

    def words(
        self, number: Poly, most: Sequence[int], bits: int, top_priority: int = 0
    ) -> list[Poly]:
        """Atoms for the words of a number, each at most its entry of `most`."""
        (bottom, top), sample, last = self.range(number), self.sample(number), len(most) - 1
        words = [
            self.unknown(0, limit, sample >> bits * index & (1 << bits) - 1)
            for index, limit in enumerate(most[:last])
        ]
        below = self.range(Poly.number(words, bits))[1]
        least, shift = max(0, -(below - bottom >> bits * last)), bits * last
        atom = self.atom(least, min(most[last], top >> shift), sample >> shift, top_priority)
        words.append(Poly.atom(atom))
        self.define(atom, number - Poly.number(words, bits))
        return words

    def assume(self, form: Poly, value: int) -> None:
        """Enters the case in which a linear form has this value."""
        assert form.is_linear
        least, most = self.range(form)
        open_terms = {m[0]: c for m, c in form.items() if m and len(set(self.ranges[m[0]])) > 1}
        if value in (least, most):
            for atom, coefficient in open_terms.items():
                end = self.ranges[atom][(coefficient > 0) == (value == most)]
                self._confine(atom, Poly.atom(atom) - end)
                self.ranges[atom] = (end, end)
        elif open_terms:
            self._confine(max(open_terms), form - value)

    def _confine(self, atom: int, zero: Poly) -> None:
        """Enters zero = 0, as the equation of an atom that occurs in it."""
        division, known = self.divisions.get(atom), self.equations.get(atom)
        if division and atom == division.quotient:
            del self.divisions[atom]
            if division.remainder not in self.equations:
                self.define(division.remainder, division.equation)
            # The remainder, times |c|, without the quotient.
            c, step = zero[atom,], 1 << division.bits
            rest = (division.dividend - Poly({(atom,): step})) * abs(c) + zero * (
                step * c // abs(c)
            )
            limits = (rest, Poly.of(abs(c) * (step - 1)) - rest)
            self.conditions.append((Fact(limits[0], (), False), Fact(limits[1], (), False)))
        elif known:
            rest = zero * known.poly[atom,] - known.poly * zero[atom,]
            if rest.is_linear:
                self.assume(rest, 0)
            return
        elif division and (odd := [m for m, c in division.dividend.items() if m and c % 2]):
            self.parities[max(odd)] = Fact(division.equation, max(odd), True)
        self.define(atom, zero)
