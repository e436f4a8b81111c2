"""Finds the facts from which a lemma follows, by going backwards through the kernel.

A carry t has the equation x + y = r + Bt. Replacing each t of a form by (x + y - r) / B, newest
first, adds up a chain's equations with their right weights. This module is not trusted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from heapq import heappop, heappush
from itertools import combinations

from .poly import Monomial, Poly, times, without
from .solver import Use
from .theory import EARLY, Fact, Theory

Order = Callable[[Monomial], int | None]
"""A monomial's priority, or None if it is left alone."""

_MAX_CONGRUENCE_STEPS = 5000


class Rewriting:
    """Keeps rest = scale * form + the uses, and `most`, which bounds the rest by ranges."""

    def __init__(self, theory: Theory, form: Poly, order: Order) -> None:
        self.theory, self.order = theory, order
        self.rest, self.scale, self.most = dict[Monomial, int](), 1, 0
        self.first_seen = dict[Monomial, tuple[int, int]]()
        """Each monomial's first coefficient, and the scale at that time."""
        self._uses = list[tuple[Fact, Monomial, int, int]]()
        self._waiting = list[tuple[int, int, Monomial]]()
        self._add(form, (), 1)

    def _add(self, poly: Poly, cofactor: Monomial, weight: int) -> None:
        rest, span = self.rest, self.theory.monomial_range
        for monomial, coefficient in poly.items():
            if cofactor:
                monomial = times(monomial, cofactor)
            old = rest.pop(monomial, 0)
            new = old + weight * coefficient
            ends = span(monomial)
            self.most += new * ends[new > 0] - old * ends[old > 0]
            if new:
                rest[monomial] = new
            if not old and monomial:
                self.first_seen.setdefault(monomial, (new, self.scale))
                if (priority := self.order(monomial)) is not None:
                    heappush(self._waiting, (-priority, -len(monomial), monomial))

    def __iter__(self) -> Iterator[Monomial]:
        while self._waiting:
            monomial = heappop(self._waiting)[2]
            if monomial in self.rest:
                yield monomial

    def rescale(self, factor: int) -> None:
        self.rest.update({monomial: c * factor for monomial, c in self.rest.items()})
        self.scale, self.most = self.scale * factor, self.most * factor

    def use(self, fact: Fact, cofactor: Monomial, weight: int) -> None:
        self._uses.append((fact, cofactor, weight, self.scale))
        self._add(fact.poly, cofactor, weight)

    def eliminate(self, monomial: Monomial, fact: Fact) -> None:
        lead = fact.poly[fact.head]
        if self.rest[monomial] % lead:
            self.rescale(abs(lead) << 256)
        self.use(fact, without(monomial, fact.head), -self.rest[monomial] // lead)

    def uses(self) -> list[Use]:
        return [Use(f, cofactor, w * (self.scale // then)) for f, cofactor, w, then in self._uses]


def _upwards(theory: Theory, monomial: Monomial, is_upper: bool) -> Fact | None:
    atom = max(monomial, key=theory.priorities.__getitem__)
    if atom in theory.equations:
        return theory.equations[atom]
    if len(monomial) == 1:
        return theory.limits.get((monomial, is_upper))
    others = without(monomial, (atom,))
    if any(theory.ranges[other][0] < 0 for other in others):
        return None
    for head in (*(times((atom,), (other,)) for other in others), (atom,)):
        if (head, is_upper) in theory.limits:
            return theory.limits[head, is_upper]
    return theory.range_fact(atom, is_upper)


def _descend(
    theory: Theory, form: Poly, start: tuple[Fact, Fraction] | None = None
) -> Iterator[Rewriting]:
    """The form after each step. Each is an upper bound for it, from an earlier point in time."""
    priority = theory.priorities.__getitem__
    rewriting = Rewriting(theory, form, lambda monomial: max(map(priority, monomial)))
    if start:
        rewriting.rescale(start[1].denominator)
        rewriting.use(start[0], (), start[1].numerator)
    yield rewriting
    for monomial in rewriting:
        if fact := _upwards(theory, monomial, rewriting.rest[monomial] > 0):
            rewriting.eliminate(monomial, fact)
            yield rewriting


def deepest(theory: Theory, form: Poly) -> Rewriting:
    *_, last = _descend(theory, form)
    return last


def bounds(theory: Theory, form: Poly) -> Iterator[Rewriting]:
    """Upper bounds for the form: first plain ones, and then with each condition of the case."""
    for rewriting in _descend(theory, form):
        yield rewriting
    own = rewriting.first_seen
    for lower, upper in reversed(theory.conditions):
        seen, weights = deepest(theory, lower.poly).first_seen, list[Fraction]()
        # A condition helps with a weight at which it cancels a term.
        shared = sorted(own.keys() & seen.keys(), key=lambda m: -theory.priorities[m[-1]])
        for monomial in shared[:6]:
            weight = -Fraction(*own[monomial]) / Fraction(*seen[monomial])
            if weight not in weights and len(weights) < 2:
                weights.append(weight)
                yield from _descend(theory, form, (lower if weight > 0 else upper, abs(weight)))


def normal_form(theory: Theory, form: Poly) -> Rewriting:
    """Replaces every atom that has an equation."""

    def lead(monomial: Monomial) -> int | None:
        defined = (atom for atom in monomial if atom in theory.equations)
        return max(defined, key=theory.priorities.__getitem__, default=None)

    def order(monomial: Monomial) -> int | None:
        return None if (atom := lead(monomial)) is None else theory.priorities[atom]

    rewriting = Rewriting(theory, form, order)
    for monomial in rewriting:
        atom = lead(monomial)
        assert atom is not None
        rewriting.eliminate(monomial, theory.equations[atom])
    return rewriting


def congruence(theory: Theory, form: Poly, bits: int) -> Rewriting:
    """Replaces remainders by their dividends, wherever a term is not yet a multiple of 2^bits."""
    modulus = 1 << bits
    special = theory.congruences | theory.parities if bits == 1 else theory.congruences

    def rule(monomial: Monomial) -> tuple[int, Fact] | None:
        for head in combinations(monomial, 2):
            if head in special:
                return 2 * EARLY, special[head]
        rules = []
        for atom in monomial:
            division, known = theory.divisions.get(atom), theory.equations.get(atom)
            if (atom,) in special:
                rules.append((atom, special[atom,]))
            elif known and known.poly[atom,] % 2 and not (division and atom == division.quotient):
                rules.append((atom, known))
            elif division and atom == division.remainder:
                # The halves of a word are put together before that word is looked into.
                is_half = division.dividend.only_atom is not None and len(monomial) > 1
                rules.append((atom + EARLY * is_half, division.fact))
        return max(rules, key=lambda found: found[0], default=None)

    rewriting = Rewriting(theory, form, lambda m: found[0] if (found := rule(m)) else None)
    for _, monomial in zip(range(_MAX_CONGRUENCE_STEPS), rewriting, strict=False):
        if (found := rule(monomial)) and (coefficient := rewriting.rest[monomial]) % modulus:
            fact = found[1]
            lead = fact.poly[fact.head]
            inverse = lead if abs(lead) == 1 else pow(lead, -1, modulus)
            rewriting.use(fact, without(monomial, fact.head), -coefficient * inverse)
    return rewriting
