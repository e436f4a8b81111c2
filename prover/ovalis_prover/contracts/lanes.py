"""The kernels for vector lanes, as (out, constants, inputs...). Every lane is proved.

An element between two kernels is *carried*, with each limb below the base, and within its family's
limit.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple

from .. import laws
from ..claim import Claim, Run
from ..elements import RESIDUES, Elements
from ..fields import Limit
from ..graph import Node
from ..listing import Listing
from ..machine import MACHINES, Machine
from . import lane_moves, packed
from .common import expect, sampler
from .lane_factors import carried_factors
from .lane_family import ELEMENT_WORDS, Family, element_at
from .operations import OPERATIONS, A, B

_TEMPORARIES = 8
_ONES = 2**64 - 1


class _Terms(NamedTuple):
    """For operands within these limits, the result is within that one."""

    first: Limit
    second: Limit | None
    """None for the plain number 1."""
    result: Limit
    first_slack: int = 1


def _terms(family: Family, name: str) -> list[_Terms]:
    usual = packed.PLAIN if family.unit == "PACKED" else family.limit
    terms = [_Terms(usual, usual, usual)]
    if name == "mul":
        # A product by 1 takes a number out of the field, and one by a constant brings an entry in.
        terms.append(_Terms(usual, None, Limit(2, -1, is_in_primes=True)))
        terms += [_Terms(family.widest, Limit(1), usual)] * (family.unit != "PACKED")
    elif family.unit == "PACKED":
        terms = [_Terms(family.limit, usual, usual, packed.STATE_SLACK)]
    return terms


def _operation(name: str, family: Family, machine: Machine, kernel: str) -> Run:
    field, operation = family.field, OPERATIONS[name]
    out = family.buffer(machine, "the output", ELEMENT_WORDS, True)
    buffers = [
        family.buffer(machine, "an operand", ELEMENT_WORDS, same_as=out)
        for _ in range(operation.operands)
    ]
    operands = [family.unknowns(machine, buffer, field.length) for buffer in buffers]
    buffers.append(family.buffer(machine, "the mask", family.lanes))
    masks = [mask for (mask,) in family.unknowns(machine, buffers[-1], 1)]
    family.run(machine, kernel, out, buffers[: 1 + (name != "square")])
    results = family.columns(machine, out, field.length)
    all_terms = _terms(family, name)

    def check() -> None:
        flags = (_ONES, 0) if name == "negate_if" else (_ONES,)
        lanes = zip(masks, results, *operands, strict=True)
        for (mask, result, *numbers), terms, flag in product(lanes, all_terms, flags):
            elements = Elements(field)
            elements.ranges[mask] = (flag, flag)
            elements.assume(numbers[0], terms.first, A, terms.first_slack)
            wanted = operation.result if flag else A
            if terms.second is None:
                elements.ranges |= dict.fromkeys(numbers[1], (0, 0)) | {numbers[1][0]: (1, 1)}
                wanted = field.coefficient(Fraction(1, 1 << field.radix_bits)) * A
            elif len(numbers) > 1:
                elements.assume(numbers[1], terms.second, B)
            expect(elements.result(result, terms.result), wanted)

    inputs = [(number, all_terms[0].result) for lanes in operands for number in lanes]
    return Run(check, sum(results, []), sampler(field, inputs, dict.fromkeys(masks, (0, _ONES))))


def _formula(
    name: str, lengths: Sequence[int], family: Family, machine: Machine, kernel: str
) -> Run:
    """(state, constants, operand, room for temporaries)."""
    field, length = family.field, family.field.length
    buffers = [
        family.buffer(machine, "the state", lengths[0] * ELEMENT_WORDS, True),
        family.buffer(machine, "the operand", lengths[1] * ELEMENT_WORDS),
        family.buffer(machine, "the temporaries", _TEMPORARIES * ELEMENT_WORDS, True),
    ]
    state, operand = (
        [family.unknowns(machine, element_at(buffer, n), length) for n in range(count)]
        for buffer, count in zip(buffers, lengths, strict=False)
    )
    results = list[list[Node]]()

    def observe(_: str) -> Callable[[], None]:
        out = machine.registers[machine.ARGUMENTS[0]]
        return lambda: results.append(machine.marked(out, length * family.lanes))

    machine.observer = observe
    family.run(machine, kernel, buffers[0], buffers[1:])
    new = [family.columns(machine, element_at(buffers[0], n), length) for n in range(lengths[0])]

    # An entry of a Jacobian addition may come straight from `unpack`.
    limits = [family.limit] * lengths[0] + [
        family.widest if name == "JacobianAdd" else family.limit
    ] * lengths[1]
    masks, cases = [], [(0, laws.named(name))] if name != "LadderStep" else []
    if name == "LadderStep":
        masks, operand = [limbs[0] for limbs in operand[2]], operand[:1]
        a24 = laws.A24[field.prime or 0]
        cases = [(flag, laws.ladder(bool(flag), a24)) for flag in (0, _ONES)]

    def check() -> None:
        for lane in range(family.lanes):
            roots = [element[lane] for element in new]
            cuts = [marks[lane :: family.lanes] for marks in results]
            cuts = cuts or carried_factors(field, sum(roots, []))
            for flag, law in cases:
                elements = Elements(field)
                elements.ranges.update(dict.fromkeys(masks[lane : lane + 1], (flag, flag)))
                for element, limit, residue in zip(
                    state + operand, limits, RESIDUES.gens(), strict=False
                ):
                    elements.assume(element[lane], limit, residue)
                for words in cuts:
                    elements.derive(words)
                laws.check(law, [elements.result(words, family.limit) for words in roots])

    inputs = [
        (n, limit) for lanes, limit in zip(state + operand, limits, strict=False) for n in lanes
    ]
    outputs = [word for element in new for limbs in element for word in limbs]
    return Run(check, outputs, sampler(field, inputs, dict.fromkeys(masks, (0, _ONES))))


Contract = Callable[[Family, Machine, str], Run]

_NAMED: dict[str, tuple[str, Contract]] = {
    **{
        name: (OPERATIONS[name].kind, partial(_operation, name))
        for name in ("mul", "square", "add", "sub", "negate_if")
    },
    "select": ("move", lane_moves.choice),
    "lookup": ("move", lane_moves.lookup),
    "scan": ("move", lane_moves.scan),
    "unpack": ("move", lane_moves.unpack),
}


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    def runs(contract: Contract, family: Family, kernel: str, listing: Listing) -> Iterator[Run]:
        yield contract(family, MACHINES[processor](listing), kernel)

    for family in Family.all_in(listing.declarations):
        found = [
            (symbol, *_NAMED[name])
            for name in _NAMED
            for symbol in re.findall(r"Some\((\w+)\)", family.entry(name))
        ]
        group = found[0][0].removesuffix("_mul")
        for name, *lengths, symbol in re.findall(
            r"Formula::(\w+), \[(\d+), (\d+)\], (\w+)", family.text
        ):
            formula = packed.formula if family.unit == "PACKED" else _formula
            found.append((symbol, "formula", partial(formula, name, [*map(int, lengths)])))
        for symbol, kind, contract in found:
            kind = f"{family.unit} {kind}"
            yield Claim(group, symbol, kind, family.text, partial(runs, contract, family, symbol))
