"""The kinds of lemma. Each takes a hint, and has the solver check it."""

from __future__ import annotations

from fractions import Fraction
from math import gcd

from ..failure import Unproved
from . import hints, solver
from .poly import Poly
from .theory import Theory


def is_at_most(theory: Theory, form: Poly, most: int) -> bool:
    if theory.range(form)[1] <= most:
        return True
    # A multiple of n that is below a multiple of n is a whole n below it.
    common = gcd(*(c for monomial, c in form.items() if monomial))
    if common > 1:
        smaller = Poly({monomial: c // common for monomial, c in form.items() if monomial})
        return is_at_most(theory, smaller, (most - form.get((), 0)) // common)
    for found in hints.bounds(theory, form):
        if found.most < (most + 1) * found.scale:
            solver.check_bound(theory, form, most, found.uses(), found.rest)
            return True
    return False


def is_within(theory: Theory, form: Poly, least: int, most: int) -> bool:
    return is_at_most(theory, form, most) and is_at_most(theory, -form, -least)


def is_multiple(theory: Theory, form: Poly, bits: int) -> bool:
    """Whether 2^bits divides the form."""
    found = hints.congruence(theory, form, bits)
    if any(coefficient % (1 << bits) for coefficient in found.rest.values()):
        return False
    solver.check_zero(theory, form - Poly(found.rest), found.uses())
    return True


def is_zero(theory: Theory, form: Poly) -> bool:
    """By its normal form, or as a multiple of a power of two that is beyond its range."""
    bits = max(end.bit_length() for end in theory.range(form))
    return not normal_form(theory, form) or is_multiple(theory, form, bits)


def normal_form(theory: Theory, form: Poly) -> dict[tuple[int, ...], Fraction]:
    """An equal polynomial, in the atoms that no equation defines. It divides only by 2."""
    found = hints.normal_form(theory, form)
    solver.check_zero(theory, form * found.scale - Poly(found.rest), found.uses())
    terms = {monomial: Fraction(c, found.scale) for monomial, c in found.rest.items()}
    if any(coefficient.denominator.bit_count() > 1 for coefficient in terms.values()):
        raise Unproved("a proof divides by an odd number")
    return terms
