"""The kernels for lanes that only move data. z3 decides these on bit vectors."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from ..algebra.bits import prove_equal
from ..claim import Run
from ..graph import (
    Node,
    Value,
    bit_or,
    complement,
    is_equal,
    is_less,
    low,
    select,
    shift_right,
    total,
    variables,
)
from ..machine import Machine
from .lane_family import ELEMENT_WORDS, Family, element_at

_LOOKUP_ENTRIES = 8
_SCAN_ENTRIES = 32

Claimed = tuple[Value, Value, Value]
"""What a word is, what it should be, and a bit that says when."""


def _run(
    claimed: Sequence[Claimed], inputs: Sequence[Node], flags: dict[Node, Sequence[int]]
) -> Run:
    def check() -> None:
        for found, expected, given in claimed:
            prove_equal([(found, expected)], given=given)

    def sample(random: Random) -> dict[Node, int]:
        words = {word: random.getrandbits(64) for word in inputs}
        return words | {flag: random.choice(values) for flag, values in flags.items()}

    return Run(check, [found for found, *_ in claimed], sample)


def _chosen(index: Value, entries: Sequence[Value], otherwise: Value) -> Value:
    for position, entry in enumerate(entries):
        otherwise = select(is_equal(index, position, 64), entry, otherwise)
    return otherwise


def choice(family: Family, machine: Machine, kernel: str) -> Run:
    """(mask, a, b): a where the mask is all ones, and b where it is zero."""
    length, out = family.field.length, family.buffer(machine, "the output", ELEMENT_WORDS, True)
    buffers = [family.buffer(machine, "the mask", family.lanes)]
    buffers += [family.buffer(machine, name, ELEMENT_WORDS, same_as=out) for name in "ab"]
    masks, a, b = map(family.unknowns, [machine] * 3, buffers, (1, length, length))
    family.run(machine, kernel, out, buffers)
    claimed = []
    for (mask,), *numbers in zip(masks, family.columns(machine, out, length), a, b, strict=True):
        is_clear = is_equal(mask, 0, 64)
        is_mask = bit_or(is_clear, is_equal(complement(mask, 64), 0, 64))
        words = zip(*numbers, strict=True)
        claimed += [(found, select(is_clear, y, x), is_mask) for found, x, y in words]
    return _run(claimed, sum(a + b, []), {mask: (0, 2**64 - 1) for (mask,) in masks})


def lookup(family: Family, machine: Machine, kernel: str) -> Run:
    """(index, table): the entry that the index names, or the old output if there is none."""
    length, elements = family.field.length, int(family.entry("entry_elements"))
    out = family.buffer(machine, "the output", elements * ELEMENT_WORDS, True)
    index = family.buffer(machine, "the index", family.lanes)
    table = family.buffer(machine, "the table", _LOOKUP_ENTRIES * elements * ELEMENT_WORDS)
    indices = [word for (word,) in family.unknowns(machine, index, 1)]
    old = [family.unknowns(machine, element_at(out, n), length) for n in range(elements)]
    entries = [
        family.unknowns(machine, element_at(table, n), length)
        for n in range(_LOOKUP_ENTRIES * elements)
    ]
    family.run(machine, kernel, out, [index, table])
    claimed: list[Claimed] = []
    for n in range(elements):
        for lane, limbs in enumerate(family.columns(machine, element_at(out, n), length)):
            for limb, found in enumerate(limbs):
                candidates = [entry[lane][limb] for entry in entries[n::elements]]
                claimed.append((found, _chosen(indices[lane], candidates, old[n][lane][limb]), 1))
    inputs = [word for element in old + entries for limbs in element for word in limbs]
    return _run(claimed, inputs, dict.fromkeys(indices, range(_LOOKUP_ENTRIES + 1)))


def scan(family: Family, machine: Machine, kernel: str) -> Run:
    """(index, row): in each lane, the plain words of the entry that the index names."""
    length = min(int(family.entry("entry_elements")), 3) * family.words
    out = family.buffer(machine, "the output", length * family.lanes, True)
    index = family.buffer(machine, "the index", family.lanes)
    row = variables("row", _SCAN_ENTRIES * length, 64)
    indices = [word for (word,) in family.unknowns(machine, index, 1)]
    family.run(machine, kernel, out, [index, machine.memory.buffer("the row", row)])
    claimed = [
        (found, _chosen(index, row[place::length], 0), is_less(index, _SCAN_ENTRIES, 64))
        for index, words in zip(indices, family.columns(machine, out, length), strict=True)
        for place, found in enumerate(words)
    ]
    return _run(claimed, row, dict.fromkeys(indices, range(_SCAN_ENTRIES)))


def unpacked(family: Family, words: Sequence[Value]) -> list[Value]:
    """The limbs of a number in words of 64 bits, shifted left as the library is told."""
    shift, bits = int(family.entry("unpacking_shift")), family.field.bits
    limbs = []
    for start in range(0, bits * family.field.length, bits):
        places = zip(range(shift, start + bits, 64), words, strict=False)
        below = total(*((1 << place, word) for place, word in places if place + 64 > start))
        limbs.append(low(shift_right(below, start), bits))
    return limbs


def unpack(family: Family, machine: Machine, kernel: str) -> Run:
    out = family.buffer(machine, "the output", ELEMENT_WORDS, True)
    source = family.buffer(machine, "the words", family.words * family.lanes)
    numbers = family.unknowns(machine, source, family.words)
    family.run(machine, kernel, out, [source])
    claimed: list[Claimed] = [
        (found, expected, 1)
        for limbs, words in zip(
            family.columns(machine, out, family.field.length), numbers, strict=True
        )
        for found, expected in zip(limbs, unpacked(family, words), strict=True)
    ]
    return _run(claimed, sum(numbers, []), {})
