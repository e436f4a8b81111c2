"""Runs a product that is written in assembly on its processor's model."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from ..failure import MEMORY, Unproved
from ..graph import Node, Op, Value, cone, cut, evaluate, join, variables
from ..listing import Function, Listing
from ..machine import MACHINES
from .combs import prove_product


class Product:
    """The graph of a kernel (out, a, b), with all but its arithmetic proved."""

    def __init__(self, processor: str, listing: Listing, name: str, words: int) -> None:
        machine = MACHINES[processor](listing)
        self.word_bits = machine.BITS
        self.a, self.b = (variables(operand, words, self.word_bits) for operand in "ab")
        out = machine.memory.buffer("out", 2 * words, is_writable=True)
        a, b = machine.memory.buffer("a", self.a), machine.memory.buffer("b", self.b)
        machine.run(name, [out, a, b])
        self.outputs: Sequence[Value] = machine.words(out, 2 * words)
        self._nodes, self._is_proved = cone(self.outputs), False
        for node in self._nodes:
            if node.op is Op.INPUT and node not in self.a + self.b:
                raise Unproved(f"the result depends on {node.detail}", MEMORY)

    def check(self) -> None:
        if not self._is_proved:
            prove_product(self.outputs, self.a, self.b, self.word_bits)
            self._is_proved = True

    def _given(self, a: int, b: int) -> dict[Node, int]:
        words = [word for x in (a, b) for word in cut(x, len(self.a), self.word_bits)]
        return dict(zip(self.a + self.b, words, strict=True))

    def evaluate(self, a: int, b: int) -> int:
        values = evaluate(self._nodes, self._given(a, b))
        return join((x if isinstance(x, int) else values[x] for x in self.outputs), self.word_bits)

    def sample(self, random: Random) -> dict[Node, int]:
        """A count is largest when words are all ones, so many are."""
        full = (1 << self.word_bits) - 1
        return {
            word: random.choice((full, random.getrandbits(self.word_bits), 0))
            for word in self.a + self.b
        }


def words_of(name: str) -> int | None:
    """The width that a function's name promises."""
    found = re.fullmatch(r"product_([1-9]\d*)_by_combs", name)
    return int(found[1]) if found else None


def run(processor: str, listing: Listing, name: str, words: int) -> Product:
    return _run(processor, tuple(listing.reached(name)), words)


@lru_cache(maxsize=16)
def _run(processor: str, reached: tuple[Function, ...], words: int) -> Product:
    listing = Listing({function.name: function for function in reached})
    return Product(processor, listing, reached[0].name, words)
