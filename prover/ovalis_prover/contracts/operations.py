"""The four operations of a prime field, halving and negation, as (out, prime, a, b, words)."""

from __future__ import annotations

from typing import NamedTuple

from ..claim import Run
from ..elements import RESIDUES, Elements, Residue
from ..fields import BELOW_P, Field, Limit
from ..graph import variable, variables
from ..machine import Machine
from ..parts import CallWatcher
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


def run(machine: Machine, field: Field, kernel: str, name: str) -> Run:
    """The output may be either operand. A Montgomery product needs only ab < pR."""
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
        for flag in (ones, 0) if name == "negate_if" else (ones,):
            elements, given = Elements(field, watcher.relations), limit
            elements.ranges[mask] = (flag, flag)
            if name == "mul" and field.radix_bits:
                given = Limit(0, (1 << field.radix_bits) - 1)
                elements.product_limit = Limit(1 << field.radix_bits, -1)
            for number, residue in zip(numbers, (A, B), strict=False):
                elements.assume(number, given, residue)
            expect(elements.result(result, limit), operation.result if flag else A)

    inputs = [(number, limit) for number in numbers]
    return Run(check, result, sampler(field, inputs, {mask: (0, ones)}))
