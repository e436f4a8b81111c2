"""GF(p^2) = GF(p)[i] / (i^2 + 1), as (out, prime, a, b). A routine returns `out`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from ..algebra.theory import EARLY, Theory
from ..claim import Claim, Run
from ..elements import RESIDUES, Elements
from ..failure import CALLING_CONVENTION, Unproved
from ..fields import BELOW_P, AnyModulus, Declared, Limit
from ..graph import variable, variables
from ..listing import Listing
from ..machine import MACHINES, Machine
from ..steps import Runs
from .common import expect, sampler
from .reciprocal import declare_reciprocal

A0, A1, B0, B1, C = RESIDUES.gens()[:5]
_RESULTS = {
    "add": (A0 + B0, A1 + B1),
    "sub": (A0 - B0, A1 - B1),
    "add_times_i": (A0 - B1, A1 + B0),
    "add_times_xi": (A0 + C * B0 - B1, A1 + C * B1 + B0),
    "mul": (A0 * B0 - A1 * B1, A0 * B1 + A1 * B0),
    "square": (A0 * A0 - A1 * A1, 2 * A0 * A1),
}
_FACTORS: dict[tuple[str, bool], Callable[..., list[int]]] = {
    ("mul", True): lambda p, a0, a1, b0, b1: [p - b1],
    ("mul", False): lambda p, a0, a1, b0, b1: [(a0 + a1) % p, (b0 + b1) % p],
    ("square", True): lambda p, a0, a1: [2 * a0, a0 + a1, a0 + p - a1],
    ("square", False): lambda p, a0, a1: [2 * a0 % p, (a0 + a1) % p, (a0 - a1) % p],
}
"""Hints of the sums that are multiplied, with spare bits and without."""


class _EstimatedModulus(AnyModulus):
    """Its top word t is at least 2^24, and it comes with 2^73 / (t + 1)."""

    def __init__(self, bits: int, length: int, spare_bits: int) -> None:
        super().__init__(bits, length, spare_bits)
        self.least, self.top_priority = 1 << 64 * (length - 1) + 24, EARLY
        self.leaves.append(variable("reciprocal", 64))

    def declare(self, theory: Theory, random: Random) -> Declared:
        declared = super().declare(theory, random)
        reciprocal = declare_reciprocal(theory, declared.unit, 1 << 73, 64 * (self.length - 1))
        declared.leaves[self.leaves[-1]] = reciprocal
        return declared


def _run(machine: Machine, kernel: str, name: str, length: int, has_spare_bits: bool) -> Run:
    memory, c, spare_bits = machine.memory, variable("c", 64), 2 * has_spare_bits
    field = (_EstimatedModulus if name == "add_times_xi" else AnyModulus)(64, length, spare_bits)
    numbers = [variables("part", length, 64) for _ in range(2 if name == "square" else 4)]
    out = memory.buffer("the output", 2 * length, is_writable=True)
    prime = memory.buffer("the prime", [*field.constants(), c, *field.leaves[length + 1 :]])
    operands = [
        memory.buffer("an operand", a + b) for a, b in zip(numbers[::2], numbers[1::2], strict=True)
    ]
    machine.run(kernel, [out, prime, *operands])
    if machine.registers[machine.RESULT] != out:
        raise Unproved("it does not return its output", CALLING_CONVENTION)
    words = machine.words(out, 2 * length)
    inputs = [*((number, BELOW_P) for number in numbers), ([c], Limit(0, 255))]

    def check() -> None:
        elements = Elements(field)
        for number, residue in zip(numbers, RESIDUES.gens(), strict=False):
            elements.assume(number, BELOW_P, residue)
        elements.assume(*inputs[-1], C / (1 << field.radix_bits))
        if hint := _FACTORS.get((name, has_spare_bits)):
            runs = Runs(field, words, inputs, {})
            limit = Limit(2 if name == "square" else 1) if has_spare_bits else BELOW_P
            for values in zip(*map(hint, runs.primes, *map(runs.number, numbers)), strict=True):
                if factor := runs.exactly(values, length):
                    elements.derive(factor, limit)
        for part, residue in zip((words[:length], words[length:]), _RESULTS[name], strict=True):
            expect(elements.result(part, BELOW_P), residue)

    return Run(check, words, sampler(field, inputs))


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    def runs(kernel: str, name: str, length: int, spare: bool, listing: Listing) -> Iterator[Run]:
        yield _run(MACHINES[processor](listing), kernel, name, length, spare)

    sets = r"Routines \{ words: (\d+), needs_spare_bits: (\w+), (.*) \}"
    for length, spare, routines in re.findall(sets, listing.declarations):
        for name, kernel in re.findall(r"(\w+): (\w+)", routines):
            run = partial(runs, kernel, name, int(length), spare == "true")
            yield Claim("quadratic", kernel, "GF(p^2)", f"{name} {length} {spare}", run)
