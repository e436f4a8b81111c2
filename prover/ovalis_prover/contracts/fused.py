"""A whole point formula, as (state, prime, operand, times).

One turn is proved, from any state within a limit to a state within that limit. Then the code after
the loop is proved to leave the same residues, in the form in which the library keeps elements.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .. import laws, steps
from ..algebra import bits
from ..claim import Run
from ..elements import RESIDUES, Elements
from ..failure import Unproved
from ..fields import Field, Limit
from ..graph import Node, Value, is_equal, is_less, low, select, shift_left, variables
from ..machine import Machine
from ..machine.values import Count, data
from ..parts import CallWatcher
from .common import expect, sampler
from .operations import element_limit

_LAZY_STATE = Limit(8, -1)
_LAZY_SPARE_BITS = 16
_SMALL_CONSTANT = Limit(0, (1 << 26) - 1)

Numbers = Sequence[Sequence[Node]]


class Routine(NamedTuple):
    name: str
    kernel: str
    state: int
    operand: int
    steps: str
    """The generator's hint."""


class _Case(NamedTuple):
    law: laws.Law
    ranges: dict[Node, tuple[int, int]]
    """Of the word that says which case it is."""


def _cases(name: str, state: Numbers, word_bits: int) -> list[_Case]:
    if name == "LadderSteps":
        half = 1 << word_bits - 1
        return [
            _Case(laws.ladder(bool(start)), {state[4][0]: (start, start + half - 1)})
            for start in (0, half)
        ]
    if name == "EdwardsAddAndLookUp":
        return [_Case(laws.edwards_signed(bool(s)), {state[8][0]: (s, s)}) for s in (0, 1)]
    return [_Case(laws.named(name), {})]


def _check_moves(
    name: str, old: Numbers, operand: Numbers, new: list[list[Value]], size: int
) -> None:
    """The elements of the state that the formula does not compute."""
    expected: list[Sequence[Value]] = [*old[4:]]
    given: Value = 1
    if name == "LadderSteps":
        expected[0] = [shift_left(old[4][0], 1, size), *old[4][1:]]
    else:
        index = low(old[7][0], 32)
        given = is_less(index, len(operand) // 3, size)
        for place in range(3):
            chosen: list[Value] = [0] * len(old[0])
            for column, entry in enumerate(operand[place::3]):
                pairs = zip(entry, chosen, strict=True)
                chosen = [select(is_equal(index, column, size), *pair) for pair in pairs]
            expected[place] = chosen
    for found, wanted in zip(new[4:], expected, strict=True):
        bits.prove_equal(zip(found, wanted, strict=True), given=given)


def run(machine: Machine, field: Field, routine: Routine) -> Run:
    length, memory, name = field.length, machine.memory, routine.name
    state = [variables(f"state {n}", length, field.bits) for n in range(routine.state)]
    operand = [variables(f"operand {n}", length, field.bits) for n in range(routine.operand)]
    place = memory.buffer("the state", sum(state, []), is_writable=True)
    prime = memory.buffer("the prime", field.constants())
    calls, results = CallWatcher(machine), list[list[Node]]()

    def observe(callee: str) -> Callable[[], None] | None:
        if machine.depth > 1 or "shiftword" in callee or machine.BITS == 64:
            return calls(callee)
        out = machine.registers[machine.ARGUMENTS[0]]
        return lambda: results.append(machine.marked(out, length))

    # The library runs a look-up only once.
    loops = name != "EdwardsAddAndLookUp"
    machine.observer, machine.loop_state = observe, place.region if loops else None
    operands = memory.buffer("the operand", sum(operand, []))
    machine.run(routine.kernel, [place, prime, operands, Count(0) if loops else 1])
    after_turn = machine.after_turn if loops else memory.cells
    if after_turn is None:
        raise Unproved("it has no loop")
    places = [
        memory.places(start, length)
        for start in memory.places(place, len(state) * length)[::length]
    ]
    turned = [[data(after_turn[cell]) for cell in cells] for cells in places]
    final = [machine.words(cells[0], length) for cells in places]

    cases, limit = _cases(name, state, field.bits), element_limit(field)
    p = field.prime or 0
    is_lazy = p and field.bits == 64 and field.radix_bits - p.bit_length() >= _LAZY_SPARE_BITS
    in_loop = _LAZY_STATE if is_lazy else limit
    # Elsewhere the steps' limits are found as the proof goes.
    each_step = limit if field.radix_bits and not is_lazy else None
    count = 4 if len(cases) > 1 else len(state)
    read_state, read_operand = (
        state[: len(cases[0].law.state)],
        operand[: len(cases[0].law.operand)],
    )
    inputs = [(number, in_loop) for number in read_state] + [(n, limit) for n in read_operand]
    if name == "LadderSteps":
        inputs[-1] = (operand[1][:1], _SMALL_CONSTANT)
    flags = {
        node: [*ends, *(c.ranges[node][1] for c in cases)] for node, ends in cases[0].ranges.items()
    }
    sample = sampler(field, inputs, flags)

    def check() -> None:
        if len(inputs) != len(cases[0].law.state) + len(cases[0].law.operand):
            raise Unproved("the library does not ask for all of the formula's elements")
        cuts = results or steps.find(
            routine.steps, field, state, operand, turned[:count], inputs, flags
        )
        for law, ranges in cases:
            elements = Elements(field, calls.relations)
            elements.ranges = ranges
            for (words, most), residue in zip(inputs, RESIDUES.gens(), strict=False):
                elements.assume(words, most, residue)
            for words in cuts:
                elements.derive(words, each_step)
            new_state = [elements.derive(words, each_step) for words in turned[:count]]
            if not each_step and any(e.limit.at(p) > in_loop.at(p) for e in new_state):
                raise Unproved("a turn leaves more than the next one takes")
            laws.check(law, [element.residue for element in new_state])
            for kept, element in zip(final, new_state, strict=False):
                expect(elements.result(kept, limit), element.residue)
        if count < len(state):
            if final[count:] != turned[count:]:
                raise Unproved("it changes the state after its loop")
            _check_moves(name, state, operand, turned, field.bits)

    return Run(check, sum(final, []), sample)
