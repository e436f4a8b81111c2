"""What each point formula must compute, from the affine laws of the curves.

A check gives the state and the operand for points with unknown affine coordinates and scale, and
compares the result as a rational function. A result's scale must be the stated denominator times a
power of two and of the inputs' scales, so that it vanishes just where the affine law has a pole.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from .failure import Unproved

_RING = fmpq_mpoly_ctx.get(("x1", "y1", "x2", "y2", "c", "s", "t", "u"))
_COORDINATES = 5
"""The variables after these are scales, which are not zero."""


@dataclass(frozen=True)
class Ratio:
    """A rational function, in lowest terms."""

    above: fmpq_mpoly
    below: fmpq_mpoly

    @staticmethod
    def of(value: Ratio | int | fmpq) -> Ratio:
        return value if isinstance(value, Ratio) else Ratio(_RING.constant(value), _ONE)

    @staticmethod
    def reduced(above: fmpq_mpoly, below: fmpq_mpoly) -> Ratio:
        if below.is_zero():
            raise Unproved("a result is zero for all points")
        common = above.gcd(below)
        common *= (below / common).leading_coefficient()
        return Ratio(above / common, below / common)

    def __add__(self, other: Ratio | int) -> Ratio:
        b = Ratio.of(other)
        return Ratio.reduced(self.above * b.below + b.above * self.below, self.below * b.below)

    def __sub__(self, other: Ratio | int) -> Ratio:
        return self + Ratio.of(other) * -1

    def __mul__(self, other: Ratio | int) -> Ratio:
        b = Ratio.of(other)
        return Ratio.reduced(self.above * b.above, self.below * b.below)

    def __truediv__(self, other: Ratio | int) -> Ratio:
        b = Ratio.of(other)
        return self * Ratio(b.below, b.above)

    def __pow__(self, exponent: int) -> Ratio:
        return Ratio(self.above**exponent, self.below**exponent)

    @property
    def is_scale(self) -> bool:
        if len(self.above) != 1 or len(self.below) != 1:
            return False
        factor = self.above.leading_coefficient()
        exponents = (part.monoms()[0][:_COORDINATES] for part in (self.above, self.below))
        return abs(int(factor.p * factor.q)).bit_count() == 1 and not any(map(any, exponents))


_ONE = _RING.constant(1)
X1, Y1, X2, Y2, C, S, T, U = (Ratio(variable, _ONE) for variable in _RING.gens())
A24 = {2**255 - 19: (486662 + 2) // 4, 2**448 - 2**224 - 1: (156326 + 2) // 4}
"""(A + 2)/4 for the curves of RFC 7748, by their primes."""

Point = tuple[Ratio, Ratio]
Ratios = Sequence[Ratio]


class Law(NamedTuple):
    state: Sequence[Ratio | None]
    """None stands for an element that is only written."""
    operand: Sequence[Ratio | None]
    holds: Callable[[Ratios], bool]
    """Of the new state."""


def _is(expected: Ratios) -> Callable[[Ratios], bool]:
    return lambda new: [*new] == [*expected]


def _third(p: Point, q: Point, slope: Ratio) -> Point:
    x = slope**2 - p[0] - q[0]
    return x, slope * (p[0] - x) - p[1]


def chord(p: Point, q: Point) -> Point:
    """P + Q on y^2 = x^3 + ax + b."""
    return _third(p, q, (q[1] - p[1]) / (q[0] - p[0]))


def tangent(p: Point, a: Ratio) -> Point:
    return _third(p, p, (p[0] ** 2 * 3 + a) / (p[1] * 2))


def _scaled(point: Point, z: Ratio) -> list[Ratio]:
    return [point[0] * z**2, point[1] * z**3]


def _jacobian(operand: Ratios, result: Point, pole: Ratio) -> Law:
    def holds(new: Ratios) -> bool:
        return [*new[:2]] == _scaled(result, new[2]) and (new[2] / pole).is_scale

    return Law([*_scaled((X1, Y1), S), S], operand, holds)


def _co_z() -> Law:
    p, q, ratio = (X1, Y1), (X2, Y2), (X2 - X1) * S**2
    expected = [*_scaled(p, S * ratio), *_scaled(chord(p, q), S * ratio), ratio]
    return Law([*_scaled(p, S), None, None, None], _scaled(q, S), _is(expected))


def _line(p: Point, q: Point, r: Point, slope: Ratio, z: Ratio) -> list[Ratio]:
    """The state of Hamburg's ladder, for three points on a line."""
    return [(q[0] - p[0]) * z**2, (r[0] - p[0]) * z**2, z, slope * z, p[1] * z**3 * 2]


def _slope_ladder(part: str) -> Law:
    p, q, slope = (X1, Y1), (X2, Y1 + C * (X2 - X1)), C
    r = (slope**2 - X1 - X2, Y1 + slope * (slope**2 - X1 * 2 - X2))
    if part == "Start":
        own = (X1**2 * 3 + C) / (Y1 * 2)
        expected = _line(p, p, tangent(p, C), own, Y1 * 2)
        return Law([*[None] * 5, *p], [C], _is([*expected, *p]))
    if part == "Finish":
        expected = [*_scaled(q, S), S]
        return Law([*_line(p, q, r, slope, S), *p], [], lambda new: new[:3] == expected)
    # The three x are the roots of x^3 + ax + b - (slope x + y1 - slope x1)^2.
    a = X1 * X2 + (X1 + X2) * r[0] + slope * (Y1 - slope * X1) * 2
    new_q, new_r = chord(q, (r[0], r[1] * -1)), tangent(r, a)
    new_slope, pole = (new_r[1] - Y1) / (new_r[0] - X1), r[1] * (q[0] - r[0])

    def holds(new: Ratios) -> bool:
        return new == _line(p, new_q, new_r, new_slope, new[2]) and (new[2] / pole).is_scale

    return Law(_line(p, q, r, slope, S), [], holds)


def _edwards(a: int, kind: str, sign: int = 1) -> Law:
    """On ax^2 + y^2 = 1 + dx^2y^2, where (E, G, H, F) stands for (E/G, H/F)."""
    x, y, d = X2 * sign, Y2, C
    if kind == "Double":
        x, y, d = X1, Y1, (X1**2 * a + Y1**2 - 1) / (X1 * Y1) ** 2
    poles = [d * X1 * Y1 * x * y * side + 1 for side in (1, -1)]
    result = [(X1 * y + Y1 * x) / poles[0], (Y1 * y - X1 * x * a) / poles[1]]

    def holds(new: Ratios) -> bool:
        e, g, h, f = new[:4]
        return [e / g, h / f] == result and (g / poles[0]).is_scale and (f / poles[1]).is_scale

    entry = [X2, Y2] if a == 1 else [(Y2 + X2) / 2, (Y2 - X2) / 2]
    entry.append(C * X2 * Y2)
    operands = {"Double": [], "Add": entry, "AddProjective": [*(e * U for e in entry), U]}
    return Law([X1 * S, S, Y1 * T, T], operands[kind], holds)


def edwards_signed(is_negative: bool) -> Law:
    """P + entry or P - entry, for a = -1. The entry follows the point in the state."""
    law = _edwards(-1, "Add", -1 if is_negative else 1)
    return Law([*law.state, *law.operand], [], law.holds)


def ladder(swaps: bool, a24: int | None = None) -> Law:
    """(P, Q) becomes (2P, P + Q), or with `swaps` (2Q, P + Q), on By^2 = x^3 + Ax^2 + x.

    A point is (X + Z, X - Z). The operand is the x of P - Q, and (A + 2)/4.
    """
    quarter = C if a24 is None else Ratio.of(a24)
    doubled = X2 if swaps else X1
    twice, pole = ladder_double(doubled, quarter * 4 - 2)

    def holds(new: Ratios) -> bool:
        x2, z2, x3, z3 = (new[n] + new[n + 1] * side for n in (0, 2) for side in (1, -1))
        are_scaled = (z2 / pole).is_scale and (z3 / Y1 / (X1 - X2) ** 2).is_scale
        return [x2 / z2, x3 / z3] == [twice, ladder_sum(X1, X2, Y1)] and are_scaled

    state = [(x + side) * z for x, z in [(X1, S), (X2, T)] for side in (1, -1)]
    return Law(state, [Y1, quarter], holds)


def ladder_double(x: Ratio, a: Ratio) -> tuple[Ratio, Ratio]:
    """The x of 2P by the tangent, whose slope squared times B needs no y. Then its pole."""
    cubic = x**3 + a * x**2 + x
    return (x**2 * 3 + a * x * 2 + 1) ** 2 / (cubic * 4) - a - x * 2, cubic


def ladder_sum(x1: Ratio, x2: Ratio, difference: Ratio) -> Ratio:
    """The x of P + Q, from that of P - Q. A test derives it from the two chords."""
    return (x1 * x2 - 1) ** 2 / (x1 - x2) ** 2 / difference


def named(routine: str) -> Law:
    """The law of one of the library's routines that takes no condition."""
    p = (X1, Y1)
    shapes = {"": C, "Zero": Ratio.of(0), "MinusThree": Ratio.of(-3)}
    laws: dict[str, Callable[[], Law]] = {
        "JacobianAdd": lambda: _jacobian([X2, Y2], chord(p, (X2, Y2)), X2 - X1),
        "JacobianAddCoZ": _co_z,
        "Rescale": lambda: Law(p, [C], _is(_scaled(p, C))),
        "ConstantTerm": lambda: Law(p, [C], lambda new: new[0] == Y1**2 - X1**3 - C * X1),
        "SquareInPlace": lambda: Law([X1], [], _is([X1**2])),
        "SquarePair": lambda: Law(p, [], _is([X1**2, Y1**2])),
    }
    if routine in laws:
        return laws[routine]()
    if (shape := routine.removeprefix("JacobianDouble")) in shapes:
        return _jacobian([] if shape else [C], tangent(p, shapes[shape]), Y1)
    if (part := routine.removeprefix("SlopeLadder")) in ("Start", "Step", "Finish"):
        return _slope_ladder(part)
    for twist, a in [("MinusOne", -1), ("One", 1)]:
        kind = routine.removeprefix("Edwards").removesuffix(twist)
        if kind in ("Double", "Add", "AddProjective"):
            return _edwards(a, kind)
    raise Unproved(f"the prover has no law for {routine}")


def check(law: Law, new_state: Sequence[fmpq_mpoly]) -> None:
    """The polynomials' variables are the elements of the state, and then those of the operand."""
    inputs = [*law.state, *law.operand]

    def at_inputs(polynomial: fmpq_mpoly) -> Ratio:
        whole = Ratio.of(0)
        for exponents, coefficient in polynomial.terms():
            used = [(index, int(exponent)) for index, exponent in enumerate(exponents) if exponent]
            factors = [x**e for n, e in used if n < len(inputs) and (x := inputs[n]) is not None]
            if len(factors) < len(used):
                raise Unproved("a result depends on what is no input of the formula")
            whole += prod(factors, start=Ratio.of(coefficient))
        return whole

    if not law.holds([at_inputs(polynomial) for polynomial in new_state]):
        raise Unproved("the formula does not follow the curve's affine law")
