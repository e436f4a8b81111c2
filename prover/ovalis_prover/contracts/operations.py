"""The four operations of a prime field, halving and negation, as (out, prime, a, b, words)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from ..calls import CallWatcher
from ..claim import Run
from ..elements import RESIDUES, Elements, Residue
from ..fields import BELOW_P, Field, Limit
from ..graph import variable, variables
from ..machine import Machine
from .common import expect, sampler

A, B = RESIDUES.gens()[:2]


class Operation(NamedTuple):
    kind: str
    operands: int
    result: Residue


OPERATIONS = {
    "mul": Operation("product", 2, A * B),
    "square": Operation("product", 1, A * A),
    "add": Operation("sum", 2, A + B),
    "sub": Operation("sum", 2, A - B),
    "half": Operation("sum", 1, A / 2),
    "negate_if": Operation("sum", 1, -A),
}


def element_limit(field: Field) -> Limit:
    """A Montgomery residue is below p. One without a radix is any number that fits its words."""
    return BELOW_P if field.radix_bits else Limit(0, (1 << field.bits * field.length) - 1)


def _operand_limits(field: Field, name: str) -> Sequence[Limit]:
    """A Montgomery product needs only ab < pR."""
    any_words = Limit(0, (1 << field.bits * field.length) - 1)
    return [any_words if name == "mul" else element_limit(field)] * 2


def run(
    machine: Machine,
    field: Field,
    kernel: str,
    name: str,
    more_limits: Sequence[Sequence[Limit]] = (),
) -> Run:
    """The output may be either operand. It is also proved for operands within `more_limits`."""
    operation, memory, limit = OPERATIONS[name], machine.memory, element_limit(field)
    numbers = [variables(f"input {n}", field.length, field.bits) for n in range(operation.operands)]
    mask, ones = variable("mask", field.bits), (1 << field.bits) - 1
    out = memory.buffer("the output", field.length, is_writable=True)
    operands = [memory.buffer("an operand", number, same_as=out) for number in numbers]
    operands.append(memory.buffer("the mask", [mask] * (name == "negate_if")))
    prime = memory.buffer("the prime", field.constants())
    machine.observer = watcher = CallWatcher(machine)
    machine.run(kernel, [out, prime, *operands[:2], field.length])
    result = machine.words(out, field.length)

    def check() -> None:
        flags = (ones, 0) if name == "negate_if" else (ones,)
        for flag, limits in product(flags, [_operand_limits(field, name), *more_limits]):
            elements = Elements(field, watcher.relations)
            elements.ranges[mask] = (flag, flag)
            if name == "mul" and field.radix_bits:
                elements.product_limit = Limit(1 << field.radix_bits, -1)
            for number, given, residue in zip(numbers, limits, (A, B), strict=False):
                elements.assume(number, given, residue)
            expect(elements.result(result, limit), operation.result if flag else A)

    inputs = [(number, limit) for number in numbers]
    return Run(check, result, sampler(field, inputs, {mask: (0, ones)}))
