"""Finds the smaller products where Karatsuba's method is written out. These are only hints."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from .algebra.relation import (
    PRODUCT,
    SQUARE,
    Relation,
)
from .algebra.slice import Slice
from .failure import Unproved
from .graph import Node, Op, cone, cut, evaluate, join


def is_in(piece: Slice) -> bool:
    """No other product needs an exclusive or, which gives it an absolute value."""
    return {Op.XOR, Op.PRODUCT} <= {node.op for node in piece.in_order_of_time()}


class Finder:
    """Finds numbers in a graph by their values on a few random inputs."""

    def __init__(self, roots: Sequence[Node], inputs: Sequence[Node], bits: int) -> None:
        self.nodes, self.bits, random = cone(roots, set(inputs)), bits, Random(0)
        draws = ({word: random.getrandbits(bits) for word in inputs} for _ in range(12))
        self.runs = [evaluate(self.nodes, draw) for draw in draws]

    def find(
        self, length: int, formula: Callable[..., int], *numbers: Sequence[Node]
    ) -> list[Node]:
        """The last nodes that depend on the numbers alone, and are the formula's words."""
        inputs = {word for number in numbers for word in number}
        allowed, signatures = set(inputs), dict[tuple[int, ...], Node]()
        for node in self.nodes:
            is_computed = node.op not in (Op.INPUT, Op.MARK)
            if is_computed and all(isinstance(x, int) or x in allowed for x in node.arguments):
                allowed.add(node)
                signatures[tuple(run[node] for run in self.runs)] = node
        given = ([join(map(run.__getitem__, n), self.bits) for n in numbers] for run in self.runs)
        values = [cut(formula(*arguments), length, self.bits) for arguments in given]
        found = [signatures[word] for word in zip(*values, strict=True) if word in signatures]
        if len(found) < length:
            raise Unproved("a product is not made as Karatsuba's method makes it")
        return found

    def product(self, factors: Sequence[Sequence[Node]]) -> Relation:
        """Of two numbers, or the square of one."""
        a, b = factors[0], factors[-1]
        out = self.find(len(a) + len(b), int.__mul__, a, b)
        return Relation(PRODUCT if len(factors) == 2 else SQUARE, self.bits, factors, [out])


def thirds(whole: Relation) -> list[Relation]:
    """The products of the low halves, of the high halves, and of their distances."""
    finder = Finder(whole.output_words, whole.input_words, whole.bits)
    half = (len(whole.inputs[0]) + 1) // 2
    lows, highs = [n[:half] for n in whole.inputs], [n[half:] for n in whole.inputs]
    halves = zip(lows, highs, strict=True)
    distances = [finder.find(half, lambda x, y: abs(x - y), *pair) for pair in halves]
    return [finder.product(factors) for factors in (lows, highs, distances)]
