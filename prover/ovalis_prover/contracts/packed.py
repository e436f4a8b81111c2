"""One point formula across four lanes. The state is one element, whose lanes are the coordinates.

It is not carried. A Jacobian point is (X, Y, Z, Z^2).
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from .. import laws
from ..algebra.bits import prove_equal
from ..claim import Run
from ..elements import RESIDUES, Elements
from ..fields import Limit
from ..graph import Node, Op, Value, cone, evaluate, variables
from ..machine import Machine
from .common import expect, sampler
from .lane_factors import carried_factors
from .lane_family import ELEMENT_WORDS, Family, element_at
from .lane_moves import unpacked

STATE_SLACK = 1024
"""Each limb of the state is at most this many times B - 1."""
PLAIN = Limit(2)
"""Of an operand, and of a state once zero has been added to it."""
_ONES = 2**64 - 1


def _entry_limbs(family: Family, roots: Sequence[Value], words: Sequence[Node]) -> list[Value]:
    """The nodes that are proved to be the limbs of a number in plain words."""
    expected, nodes, random = unpacked(family, words), cone(roots), Random(0)
    values = evaluate(cone([*roots, *expected]), {word: random.getrandbits(64) for word in words})
    factors = {
        values[x]: x
        for node in nodes
        if node.op is Op.PRODUCT
        for x in node.arguments
        if isinstance(x, Node)
    }
    limbs = [x if isinstance(x, int) else factors.get(values[x], x) for x in expected]
    prove_equal(zip(limbs, expected, strict=True))
    return limbs


def formula(
    name: str, lengths: Sequence[int], family: Family, machine: Machine, kernel: str
) -> Run:
    field, length, memory = family.field, family.field.length, machine.memory
    place = family.buffer(machine, "the state", lengths[0] * ELEMENT_WORDS, True)
    state, masks, operand = family.unknowns(machine, place, length), [], []
    entry = [variables("entry", family.words, 64) for _ in range(2 * (name == "JacobianAdd"))]
    if entry:
        given = memory.buffer("the entry", sum(entry, []))
    else:
        given = family.buffer(machine, "the operand", lengths[1] * ELEMENT_WORDS)
        operand = family.unknowns(machine, given, length)
    if name == "LadderStep":
        masks = family.unknowns(machine, element_at(given, 1), 1)[0]
    family.run(machine, kernel, place, [given])
    new = family.columns(machine, place, length)
    roots, x = sum(new, []), RESIDUES.gens()

    def check() -> None:
        others: Sequence[Sequence[Value]] = operand or [
            _entry_limbs(family, roots, e) for e in entry
        ]
        for flag in (0, _ONES) if masks else (0,):
            elements = Elements(field)
            elements.ranges.update(dict.fromkeys(masks, (flag, flag)))
            residues = x if masks else (*x[:3], x[2] ** 2)
            for number, residue in zip(state, residues, strict=False):
                elements.assume(number, family.limit, residue, STATE_SLACK)
            for other, residue in zip(others, x[4 if masks else 3 :], strict=False):
                elements.assume(other, family.widest if entry else PLAIN, residue)
            for words in carried_factors(field, roots):
                elements.derive(words)
            result = [elements.result(words, family.limit, STATE_SLACK) for words in new]
            law = laws.ladder(bool(flag)) if masks else laws.named(name)
            laws.check(law, result)
            if not masks:
                expect(result[3], result[2] ** 2)

    inputs = [(number, family.limit) for number in state] + [(n, PLAIN) for n in operand]
    words = {word: (0, 1, _ONES, _ONES // 3) for number in entry for word in number}
    return Run(check, roots, sampler(field, inputs, words | dict.fromkeys(masks, (0, _ONES))))
