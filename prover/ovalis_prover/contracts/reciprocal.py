"""The constant by which a kernel estimates a quotient from a modulus's top word."""

from __future__ import annotations

from functools import cache

from ..algebra.poly import Poly
from ..algebra.solver import refute
from ..algebra.theory import EARLY, Theory


@cache
def _prove_limits() -> None:
    """For r = n / (t + 1) and t = m / w, both rounded down: nw - m - w - rw < rm <= nw."""
    names = "".join(f"(declare-const {name} Real)(assert (>= {name} 0))" for name in "rntmw")
    given = [
        "(<= (* r (+ t 1)) n)",
        "(< n (* (+ r 1) (+ t 1)))",
        "(<= (* t w) m)",
        "(< m (* (+ t 1) w))",
        "(not (and (< (- (* n w) m w (* r w)) (* r m)) (<= (* r m) (* n w))))",
    ]
    refute([names, *(f"(assert {text})" for text in given)], "check-sat-using qfnra")


def declare_reciprocal(theory: Theory, modulus: Poly, numerator: int, low_bits: int) -> Poly:
    """numerator / (t + 1) rounded down, where t is the modulus without its low bits."""
    _prove_limits()
    weight = 1 << low_bits
    most, least, sample = (
        numerator // ((value >> low_bits) + 1)
        for value in (*theory.range(modulus), theory.sample(modulus))
    )
    reciprocal = Poly.atom(theory.atom(least, most, sample, EARLY))
    both = reciprocal * modulus
    theory.limit(both, Poly.of(numerator * weight) - both)
    theory.limit(both, both + modulus + reciprocal * weight + (weight - numerator * weight))
    return reciprocal
