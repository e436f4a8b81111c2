"""z3 decides every lemma that does not follow from the atoms' ranges alone.

The search in `hints` says which facts matter, and with what weights. Nothing that it finds is
believed until z3 has refuted the lemma's negation from those facts. Each monomial is a real
variable there, so the questions are linear.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from math import gcd
from typing import NamedTuple

import z3

from ..failure import Unproved
from .poly import Monomial, Poly, times
from .theory import Fact, Theory

_MAX_MILLISECONDS = 300_000


class Use(NamedTuple):
    """weight * cofactor * fact."""

    fact: Fact
    cofactor: Monomial
    weight: int


@cache
def _context() -> z3.Context:
    return z3.Context(timeout=_MAX_MILLISECONDS)


def _run(script: str) -> str:
    return str(z3.Z3_eval_smtlib2_string(_context().ref(), script)).strip()


def refute(statements: Iterable[str], command: str = "check-sat") -> None:
    """Raises `Unproved` unless the SMT-LIB statements contradict each other."""
    script = f"(push){''.join(statements)}({command})(pop)"
    answer = _run(script)
    if answer == "sat":
        raise Unproved("z3 finds a counter-example")
    if answer != "unsat":
        raise TimeoutError(f"z3 answers {answer[:200]}")


def _integer(value: int) -> str:
    if value < 0:
        return f"(- {_integer(-value)})"
    # z3 reads a long numeral slowly, and most are a short one times a power of two.
    words = max((value & -value).bit_length() - 1, 0) // 64
    return f"(* {value >> 64 * words} {_power(words)})" if words > 1 else str(value)


@cache
def _power(words: int) -> str:
    _run(f"(define-fun power{words} () Int {1 << 64 * words})")
    return f"power{words}"


class _Question:
    def __init__(self, theory: Theory, uses: Sequence[Use]) -> None:
        self.names: dict[Monomial, str] = {(): "1"}
        for fact, cofactor, weight in uses:
            if not fact.is_equation and (weight < 0 or theory.monomial_range(cofactor)[0] < 0):
                raise Unproved("a hint reverses an inequality")
        common = gcd(*(use.weight for use in uses)) or 1
        parts = ((use.weight // common, self.text(use.fact.poly, use.cofactor)) for use in uses)
        terms = (f"(* {_integer(weight)} {fact})" for weight, fact in parts)
        self.sum = f"(+ 0 {' '.join(terms)})"

    def name(self, monomial: Monomial) -> str:
        return self.names.get(monomial) or self.names.setdefault(monomial, f"m{len(self.names)}")

    def text(self, poly: Poly, cofactor: Monomial = ()) -> str:
        terms = (f"(* {_integer(c)} {self.name(times(m, cofactor))})" for m, c in poly.items())
        return f"(+ 0 {' '.join(terms)})"

    def refute(self, assertions: Sequence[str]) -> None:
        declarations = [f"(declare-const {name} Real)" for m, name in self.names.items() if m]
        refute([*declarations, *(f"(assert {text})" for text in assertions)])


def check_bound(
    theory: Theory, form: Poly, most: int, uses: Sequence[Use], bounded: Iterable[Monomial]
) -> None:
    """form <= most, from the facts and the ranges of some monomials. The form is an integer."""
    question = _Question(theory, uses)
    assertions = [f"(>= {question.sum} 0)", f"(>= {question.text(form)} {_integer(most + 1)})"]
    for monomial in bounded:
        bottom, top = map(_integer, theory.monomial_range(monomial))
        assertions.append(f"(<= {bottom} {question.name(monomial)} {top})")
    question.refute(assertions)


def check_zero(theory: Theory, form: Poly, uses: Sequence[Use]) -> None:
    """form = 0, from equations."""
    if not all(use.fact.is_equation for use in uses):
        raise Unproved("a hint takes an inequality for an equation")
    question = _Question(theory, uses)
    question.refute([f"(= {question.sum} 0)", f"(distinct {question.text(form)} 0)"])
