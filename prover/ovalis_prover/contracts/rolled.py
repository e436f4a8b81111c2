"""Modular arithmetic in loops, for any odd modulus. It is proved at each length that a field or an
order can have."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import prod
from random import Random

from flint import nmod_poly

from ..claim import Claim, Run
from ..failure import Unproved
from ..fields import AnyModulus, Limit
from ..graph import Node, Op, Value, cone, evaluate
from ..listing import Listing
from ..machine import MACHINES
from . import operations

_LENGTHS = range(1, 22)
_REDUCTION = (Limit(2, -1), Limit(0))
"""The library reduces a number below 2m by adding zero."""


class _BareModulus(AnyModulus):
    """The kernel is given no inverse, and finds its own."""

    def constants(self) -> list[Value]:
        return [*self.words]

    def take_inverse_from(self, outputs: Sequence[Value]) -> None:
        nodes, given = cone(outputs), self.draw(Random(0))[1]
        values, wanted = evaluate(nodes, given), given[self.inverse]
        found = [node for node in nodes if node.op is Op.LOW and values[node] == wanted]
        if not found or found[0].detail != self.bits or not self._is_inverse(found[0]):
            raise Unproved("it is not shown to find -1/m modulo the base")
        self.leaves[-1] = found[0]

    def _is_inverse(self, x: Node) -> bool:
        """With m = 2k + 1, Newton's method makes xm + 1 the zero polynomial in k, modulo B."""
        one = nmod_poly([1], 1 << self.bits)
        polynomials = {self.words[0]: nmod_poly([1, 2], 1 << self.bits)}
        for node in cone([x]):
            terms = [one * a if isinstance(a, int) else polynomials[a] for a in node.arguments]
            if node.op is Op.SUM:
                scaled = (term * c for c, term in zip(node.detail, [*terms, one], strict=True))
                polynomials[node] = sum(scaled, one * 0)
            elif node.op is Op.PRODUCT or node.op is Op.LOW and node.detail >= self.bits:
                polynomials[node] = prod(terms, start=one)
            elif node is not self.words[0]:
                return False
        return (polynomials[x] * polynomials[self.words[0]] + one).is_zero()


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    def runs(kernel: str, name: str, lengths: Sequence[int], listing: Listing) -> Iterator[Run]:
        more_limits = [_REDUCTION] if name == "add" else []
        for length in lengths:
            field = _BareModulus(32, length)
            run = operations.run(MACHINES[processor](listing), field, kernel, name, more_limits)

            def check(field: _BareModulus = field, run: Run = run) -> None:
                if name == "mul":
                    field.take_inverse_from(run.outputs)
                run.check()

            yield replace(run, check=check)

    widths = [*map(int, re.findall(r"Kernels::rolled\((\d+)\)", listing.declarations))]
    for kernel in listing.functions:
        if found := re.fullmatch(r"rolled_(mul|add|sub|half)(_widest)?", kernel):
            lengths = [max(widths)] if found[2] else _LENGTHS
            kind = f"rolled {operations.OPERATIONS[found[1]].kind}"
            yield Claim(
                "rolled", kernel, kind, str(lengths), partial(runs, kernel, found[1], lengths)
            )
