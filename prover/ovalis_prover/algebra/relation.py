"""Exact equations between plain numbers, such as those of the parts of a product."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..graph import Node
from .poly import Poly


class Law(NamedTuple):
    name: str
    equation: Callable[..., Poly]
    """Of R, the inputs and the outputs. It is zero. R is the base to the first input's length."""
    has_inverse: bool = False
    """The last input is one word, -1/m modulo the base, where m is the input before it."""


PRODUCT = Law("out = ab", lambda _, a, b, out: out - a * b)
SQUARE = Law("out = a^2", lambda _, a, out: out - a * a)
MULTIPLY_ADD = Law("out = ab + c + d", lambda _, c, d, a, b, out: out - a * b - c - d)
ADD_ROW = Law("out = s + af", lambda _, s, a, f, out: out - s - a * f)
ADD_SQUARE = Law("out = 2w + a^2 + c", lambda _, w, a, c, out: out - w * 2 - a * a - c)
CLEAR = Law("R out = s + qm", lambda r, s, m, _, q, out: out * r - s - q * m, has_inverse=True)


@dataclass(frozen=True, eq=False)
class Relation:
    """A claim about words of the graph. It is proved apart, and then stands in for their nodes."""

    law: Law
    bits: int
    inputs: Sequence[Sequence[Node]]
    outputs: Sequence[Sequence[Node]]

    @property
    def shape(self) -> tuple[object, ...]:
        return (self.law.name, self.bits, *map(len, (*self.inputs, *self.outputs)))

    @property
    def input_words(self) -> list[Node]:
        return [word for number in self.inputs for word in number]

    @property
    def output_words(self) -> list[Node]:
        return [word for number in self.outputs for word in number]

    def equation(self, value: Callable[[Node], Poly]) -> Poly:
        numbers = [Poly.number(map(value, n), self.bits) for n in (*self.inputs, *self.outputs)]
        return self.law.equation(1 << self.bits * len(self.inputs[0]), *numbers)


Relations = Mapping[Node, Relation]
"""By the words of their outputs."""


def by_output(relations: Iterable[Relation]) -> dict[Node, Relation]:
    return {word: relation for relation in relations for word in relation.output_words}
