"""The kinds of lemma. Each takes a hint, and has the solver check it."""

from __future__ import annotations

from fractions import Fraction

from . import hints, solver
from .poly import Poly
from .theory import Theory


def is_at_most(theory: Theory, form: Poly, most: int) -> bool:
    if theory.range(form)[1] <= most:
        return True
    for found in hints.bounds(theory, form):
        if found.most < (most + 1) * found.scale:
            solver.check_bound(theory, form, most, found.uses(), found.rest)
            return True
    return False


def is_within(theory: Theory, form: Poly, least: int, most: int) -> bool:
    return is_at_most(theory, form, most) and is_at_most(theory, -form, -least)


def upper_bound(theory: Theory, form: Poly) -> int:
    """The least that the search finds."""
    most = min(found.most // found.scale for found in hints.bounds(theory, form))
    return most if is_at_most(theory, form, most) else theory.range(form)[1]


def is_multiple(theory: Theory, form: Poly, bits: int) -> bool:
    """Whether 2^bits divides the form."""
    found = hints.congruence(theory, form, bits)
    if any(coefficient % (1 << bits) for coefficient in found.rest.values()):
        return False
    solver.check_zero(theory, form - Poly(found.rest), found.uses())
    return True


def normal_form(theory: Theory, form: Poly) -> dict[tuple[int, ...], Fraction]:
    """An equal polynomial, in the atoms that no equation defines."""
    found = hints.normal_form(theory, form)
    solver.check_zero(theory, form * found.scale - Poly(found.rest), found.uses())
    return {monomial: Fraction(c, found.scale) for monomial, c in found.rest.items()}
