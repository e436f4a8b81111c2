"""Follows field elements through a kernel, one operation at a time.

Of each element it is proved how large it can be, and which polynomial in the kernel's inputs it is
congruent to. The operations after it know only that, and not how it was computed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, prod
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from . import karatsuba, parts
from .algebra import hints, lemmas
from .algebra.poly import Monomial, Poly
from .algebra.relation import Relations, by_output
from .algebra.slice import Slice
from .algebra.theory import LATE, Theory
from .algebra.translate import cases
from .failure import Unproved
from .fields import Declared, Field, Limit
from .graph import Node, Value

Residue = fmpq_mpoly
"""What an element stands for: its number over the field's radix, modulo p. Denominators are powers
of two, so an identity between residues holds modulo every odd p."""

RESIDUES = fmpq_mpoly_ctx.get(("x", 16))

_GRAIN = 1024
"""A limit is rounded up to so many parts of the unit, so that more steps are alike."""


@dataclass(frozen=True, eq=False)
class Element:
    words: Sequence[Value]
    limit: Limit
    word_limits: tuple[int, ...]
    residue: Residue


class _Outcome(NamedTuple):
    limit: Limit
    word_limits: tuple[int, ...]
    terms: dict[Monomial, fmpq]
    """The residue, as a polynomial in those of the elements that the step reads."""


_outcomes = dict[bytes, _Outcome]()


class Elements:
    def __init__(self, field: Field, relations: Relations | None = None) -> None:
        self.field, self.relations = field, relations or {}
        self.ranges = dict[Node, tuple[int, int]]()
        """Of inputs that are no elements, such as a mask."""
        self.product_limit: Limit | None = None
        """For the product of the two elements that a step reads."""
        self._owners = dict[Node, tuple[Element, int]]()
        self._stops = set(field.leaves)

    def assume(
        self, words: Sequence[Value], limit: Limit, residue: Residue, slack: int = 1
    ) -> Element:
        """An input, whose words are at most `slack` times B - 1."""
        word_limits = (slack * ((1 << self.field.bits) - 1),) * len(words)
        return self._keep(Element(words, limit, word_limits, residue))

    def derive(self, words: Sequence[Value], limit: Limit | None = None) -> Element:
        """Proves that the words are an element within the limit, or else finds a limit. Later steps
        start from it."""
        return self._keep(self._element(words, limit))

    def result(self, words: Sequence[Value], limit: Limit, slack: int = 1) -> Residue:
        """Proves an output, whose words must be at most `slack` times B - 1."""
        element = self._element(words, limit)
        if max(element.word_limits) > slack * ((1 << self.field.bits) - 1):
            raise Unproved("a word of a result is not shown to be within its bounds")
        return element.residue

    def _element(self, words: Sequence[Value], limit: Limit | None) -> Element:
        piece = Slice(words, self._stops, self.relations)
        read = list(dict.fromkeys(self._owners[x][0] for x in piece.leaves if x in self._owners))
        roles = [self._role(leaf, read) for leaf in piece.leaves]
        known = [(element.limit, element.word_limits) for element in read]
        key = piece.fingerprint((self.field.key, roles, known, limit, self.product_limit))
        parts.prove_all(piece, self.relations)
        if key not in _outcomes:
            _outcomes[key] = self._prove(piece, read, limit)
        outcome, residue = _outcomes[key], RESIDUES.constant(0)
        for monomial, c in outcome.terms.items():
            factors = (read[index].residue for index in monomial)
            residue += prod(factors, start=RESIDUES.constant(c))
        return Element(words, outcome.limit, outcome.word_limits, residue)

    def _keep(self, element: Element) -> Element:
        for index, word in enumerate(element.words):
            if isinstance(word, Node):
                self._owners[word] = element, index
                self._stops.add(word)
        return element

    def _role(self, leaf: Node, read: list[Element]) -> object:
        if leaf in self._owners:
            return "element", read.index(self._owners[leaf][0]), self._owners[leaf][1]
        if leaf in self.field.leaves:
            return "constant", self.field.leaves.index(leaf)
        return self.ranges.get(leaf, (leaf.least, leaf.most))

    def _prove(self, piece: Slice, read: list[Element], limit: Limit | None) -> _Outcome:
        theory, random, bits = Theory(), Random(0), self.field.bits
        declared = self.field.declare(theory, random)
        numbers = [_declare(theory, declared.unit, element.limit, random) for element in read]
        words = [theory.words(n, e.word_limits, bits) for n, e in zip(numbers, read, strict=True)]
        if self.product_limit and len(numbers) == 2:
            both = numbers[0] * numbers[1]
            theory.limit(both, self.product_limit.excess(both, declared.unit))
        leaves = dict[Node, Poly]()
        for leaf in piece.leaves:
            if leaf in self._owners:
                element, index = self._owners[leaf]
                leaves[leaf] = words[read.index(element)][index]
            elif leaf in declared.leaves:
                leaves[leaf] = declared.leaves[leaf]
            else:
                least, most = self.ranges.get(leaf, (leaf.least, leaf.most))
                leaves[leaf] = theory.unknown(least, most, random.randint(least, most))

        outcomes = []
        for case, found in cases(theory, self._with_product(piece, read), leaves):
            number = Poly.number(found, bits)
            if not all(lemmas.is_at_most(case, -word, 0) for word in found):
                raise Unproved("a word may be negative")
            terms = self._residue(case, number, numbers, declared)
            own = limit or _likely_limit(case, number, declared.unit)
            unit = declared.prime if own.is_in_primes else declared.spelled_unit or declared.unit
            if not lemmas.is_at_most(case, -own.excess(number, unit), 0):
                raise Unproved("a result is not shown to be within its bounds")
            # No word is negative, so the limit bounds the top one.
            tops = [case.range(word)[1] for word in found]
            tops[-1] = min(tops[-1], own.at(case.range(declared.unit)[1]) >> bits * (len(tops) - 1))
            outcomes.append(_Outcome(own, tuple(max(top, (1 << bits) - 1) for top in tops), terms))
        limits, word_limits_of_cases, residues = zip(*outcomes, strict=True)
        if any(residue != residues[0] for residue in residues):
            raise Unproved("the cases of a mask give different residues")
        widest = tuple(map(max, zip(*word_limits_of_cases, strict=True)))
        return _Outcome(Limit(*map(max, zip(*limits, strict=True))), widest, residues[0])

    def _with_product(self, piece: Slice, read: list[Element]) -> Slice:
        """The slice, with any product by Karatsuba's method that is written out in it set apart."""
        factors = [[x for x in element.words if isinstance(x, Node)] for element in read]
        if not karatsuba.is_in(piece) or not 1 <= len(read) <= 2:
            return piece
        roots = [root for root in piece.roots if isinstance(root, Node)]
        product = karatsuba.Finder(roots, sum(factors, []), self.field.bits).product(factors)
        parts.prove(product, {})
        return Slice(piece.roots, self._stops, by_output([product]))

    def _residue(
        self, theory: Theory, number: Poly, inputs: list[Poly], declared: Declared
    ) -> dict[Monomial, fmpq]:
        indices = {input.only_atom: index for index, input in enumerate(inputs)}
        multiples = {declared.prime.only_atom, declared.unit.only_atom}
        radix, terms = Fraction(1 << self.field.radix_bits), {}
        for monomial, whole in lemmas.normal_form(theory, number).items():
            coefficient = self.field.coefficient(whole * radix ** (len(monomial) - 1))
            if coefficient and multiples.isdisjoint(monomial):
                if not indices.keys() >= set(monomial):
                    raise Unproved("a result is not shown to be congruent to its operands'")
                terms[tuple(indices[atom] for atom in monomial)] = coefficient
        return terms


def _declare(theory: Theory, unit: Poly, limit: Limit, random: Random) -> Poly:
    most, likely = limit.at(theory.range(unit)[1]), limit.at(theory.sample(unit))
    number = Poly.atom(theory.atom(0, most, random.randint(0, likely), LATE))
    theory.limit(number, limit.excess(number, unit))
    return number


def _likely_limit(theory: Theory, number: Poly, unit: Poly) -> Limit:
    """A hint, which the caller proves."""
    least = theory.range(unit)[0]
    if unit.only_atom is None:
        most = min(found.most // found.scale for found in hints.bounds(theory, number))
        return Limit(0, most)
    found = hints.deepest(theory, number)
    multiple = found.rest.get((unit.only_atom,), 0)
    rest = found.most - theory.range(unit * multiple)[1]
    size = Fraction(multiple * least + max(rest, 0), found.scale * least)
    return Limit(Fraction(ceil(size * _GRAIN), _GRAIN))
