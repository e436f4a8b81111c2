"""A whole point formula, as (state, prime, operand, times).

One turn is proved, from any state within a limit to a state within that limit. Then the code after
the loop is proved to leave the same residues, in the form in which the library keeps elements.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .. import laws, steps
from ..algebra import bits
from ..calls import CallWatcher
from ..claim import Run
from ..elements import RESIDUES, Elements
from ..failure import Unproved
from ..fields import BELOW_P, Field, Limit
from ..graph import Node, Value, is_equal, is_less, low, select, shift_left, variables
from ..machine import Machine
from ..machine.values import Count, data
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


def _limit_in_loop(field: Field) -> Limit:
    """On a host, a prime with spare bits lets multiples of p stay in the state."""
    spare_bits = field.radix_bits - field.prime.bit_length() if field.prime else 0
    is_lazy = field.bits == 64 and spare_bits >= _LAZY_SPARE_BITS
    return _LAZY_STATE if is_lazy else element_limit(field)


class _Trace:
    """A routine's run: the state before it, after one turn, and at the end."""

    def __init__(self, machine: Machine, field: Field, routine: Routine) -> None:
        length, memory = field.length, machine.memory
        self.state = [variables("state", length, field.bits) for _ in range(routine.state)]
        self.operand = [variables("operand", length, field.bits) for _ in range(routine.operand)]
        self.parts, self.results = CallWatcher(machine), list[list[Node]]()
        """Of its steps, where those are calls."""

        def observe(callee: str) -> Callable[[], None] | None:
            if machine.depth > 1 or "shiftword" in callee or machine.BITS == 64:
                return self.parts(callee)
            out = machine.registers[machine.ARGUMENTS[0]]
            return lambda: self.results.append(machine.marked(out, length))

        state = memory.buffer("the state", sum(self.state, []), is_writable=True)
        prime = memory.buffer("the prime", field.constants())
        operand = memory.buffer("the operand", sum(self.operand, []))
        # The library runs a look-up only once.
        loops = routine.name != "EdwardsAddAndLookUp"
        machine.observer, machine.loop_state = observe, state.region if loops else None
        machine.run(routine.kernel, [state, prime, operand, Count(0) if loops else 1])
        after_turn = machine.after_turn if loops else memory.cells
        if after_turn is None:
            raise Unproved("it has no loop")
        starts = memory.places(state, routine.state * length)[::length]
        self.turned = [[data(after_turn[at]) for at in memory.places(s, length)] for s in starts]
        self.final = [machine.words(start, length) for start in starts]


def run(machine: Machine, field: Field, routine: Routine) -> Run:
    trace, name, p = _Trace(machine, field, routine), routine.name, field.prime or 0
    cases = _cases(name, trace.state, field.bits)
    limit, in_loop, first = element_limit(field), _limit_in_loop(field), cases[0].law
    inputs = [(number, in_loop) for number in trace.state[: len(first.state)]]
    inputs += [(number, limit) for number in trace.operand[: len(first.operand)]]
    if len(inputs) != len(first.state) + len(first.operand):
        raise Unproved("the library does not ask for all of the formula's elements")
    if name == "LadderSteps":
        inputs[-1] = (trace.operand[1][:1], _SMALL_CONSTANT)
    flags = {word: [end for case in cases for end in case.ranges[word]] for word in cases[0].ranges}
    # A formula with a condition computes four elements, and only moves the rest.
    computed = trace.turned[:4] if flags else trace.turned
    # Unless every step leaves less than p, their limits are found as the proof goes.
    each_step = limit if in_loop == BELOW_P else None

    def check() -> None:
        places = trace.state, trace.operand
        cuts = trace.results or steps.find(routine.steps, field, *places, computed, inputs, flags)
        for law, ranges in cases:
            elements = Elements(field, trace.parts.relations)
            elements.ranges = ranges
            for (words, most), residue in zip(inputs, RESIDUES.gens(), strict=False):
                elements.assume(words, most, residue)
            for words in cuts:
                elements.derive(words, each_step)
            new_state = [elements.derive(words, each_step) for words in computed]
            if not each_step and any(e.limit.at(p) > in_loop.at(p) for e in new_state):
                raise Unproved("a turn leaves more than the next one takes")
            laws.check(law, [element.residue for element in new_state])
            for kept, element in zip(trace.final, new_state, strict=False):
                expect(elements.result(kept, limit), element.residue)
        if flags:
            if trace.final[4:] != trace.turned[4:]:
                raise Unproved("it changes the state after its loop")
            _check_moves(name, *places, trace.turned, field.bits)

    return Run(check, sum(trace.final, []), sampler(field, inputs, flags))
