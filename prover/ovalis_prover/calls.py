"""Notes which relation each call of a part is meant to give. These are only hints."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from .algebra.relation import (
    ADD_SQUARE,
    CLEAR,
    MULTIPLY_ADD,
    PRODUCT,
    SQUARE,
    Law,
    Relation,
    by_output,
)
from .graph import Node, mark
from .machine import Machine
from .machine.values import Word, data

Buffers = list[tuple[Word, int]]


def layout(
    name: str, lengths: Sequence[int], arguments: Sequence[Word]
) -> tuple[Law, Buffers, list[Buffers]]:
    """A part's law, the buffers of its inputs, and those that make up each output."""
    (a, b, c, d, *_), n, m = (*arguments, 0), lengths[0], lengths[-1]
    layouts: dict[str, tuple[Law, Buffers, list[Buffers]]] = {
        "product": (PRODUCT, [(b, n), (c, n)], [[(a, 2 * n)]]),
        "square": (SQUARE, [(b, n)], [[(a, 2 * n)]]),
        "multiplyadd": (MULTIPLY_ADD, [(a, n), (b, m), (c, n), (d, m)], [[(a, n), (b, m)]]),
        "addsquare": (ADD_SQUARE, [(a, 2 * n), (b, n), (c, 1)], [[(a, 2 * n), (c, 1)]]),
        "clear": (CLEAR, [(a, n), (b, n)], [[(c, n)], [(a, n)]]),
    }
    return layouts[name]


class CallWatcher:
    """Notes a relation for each call of a part."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.relations = machine, dict[Node, Relation]()

    def __call__(self, name: str) -> Callable[[], None] | None:
        found = re.fullmatch(r"part_([a-z]+)_([\d_]+?)(_vartime)?", name)
        if not found:
            return None
        machine, registers = self.machine, self.machine.ARGUMENTS[:4]
        arguments = [*map(machine.registers.whole().__getitem__, registers)]
        law, reads, writes = layout(found[1], [*map(int, found[2].split("_"))], arguments)
        places = [place for buffer in reads for place in machine.memory.places(*buffer)]
        before = [machine.memory.peek(place) for place in places]
        inputs = [machine.marked(*buffer) for buffer in reads]
        during = [machine.memory.peek(place) for place in places]
        if law.has_inverse:
            inputs.append([mark(data(machine.registers[registers[3]]))])
            machine.registers[registers[3]] = inputs[-1][0]

        def on_return() -> None:
            for place, old, marked in zip(places, before, during, strict=True):
                if machine.memory.peek(place) is marked:
                    machine.memory.cells[place] = old
            outputs = [[w for buffer in out for w in machine.marked(*buffer)] for out in writes]
            self.relations.update(by_output([Relation(law, machine.BITS, inputs, outputs)]))

        return on_return
