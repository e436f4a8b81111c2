"""What a processor without UMAAL makes its products of any length from, and its look-up."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from random import Random

from .. import calls
from ..algebra.bits import prove_equal
from ..algebra.relation import ADD_ROW, Relation
from ..claim import Claim, Run
from ..graph import Node, Value, is_equal, mark, select, variable, variables
from ..listing import Listing
from ..machine import MACHINES, Machine
from ..machine.values import Word, data
from .common import relation_run

_ROW_LENGTHS = range(1, 129)
_SCAN_ENTRIES = range(1, 33)
_SCAN_STRIDES = (8, 16, 24, 256)
"""In words."""

_BUFFERS = {
    "multiply_add": [(1, True), (1, True), (1, False), (1, False)],
    "clear": [(1, True), (1, False), (1, True)],
    "add_square": [(2, True), (1, False), (0, True)],
}
"""For each, its length in blocks and whether it is written. 0 is for one word."""


def _block(job: str, kernel: str, length: int, blank: Callable[[], Machine]) -> Iterator[Run]:
    machine, inverse = blank(), variable("inverse", 32)
    buffers = [
        machine.memory.buffer(
            f"buffer {n}", variables("input", blocks * length or 1, 32), is_written
        )
        for n, (blocks, is_written) in enumerate(_BUFFERS[job])
    ]
    arguments: list[Word] = [*buffers]
    arguments += [inverse] * (job == "clear")
    law, reads, writes = calls.layout(job.replace("_", ""), [length], arguments)
    inputs = [machine.marked(*buffer) for buffer in reads] + [[inverse]] * law.has_inverse
    machine.observer = watcher = calls.CallWatcher(machine)
    machine.run(kernel, arguments)
    outputs = [[word for buffer in out for word in machine.marked(*buffer)] for out in writes]
    yield relation_run(Relation(law, 32, inputs, outputs), watcher.relations)


def _add_row(blank: Callable[[], Machine]) -> Iterator[Run]:
    """(sum, a, factor, the end of a). It returns the carry."""
    for length in _ROW_LENGTHS:
        machine, inputs = blank(), [variables("input", n, 32) for n in (length, length, 1)]
        total = machine.memory.buffer("the sum", inputs[0], is_writable=True)
        a = machine.memory.buffer("the row", inputs[1])
        machine.run("add_row", [total, a, inputs[2][0], a.plus(4 * length)])
        out = [*machine.marked(total, length), mark(data(machine.registers[machine.RESULT]))]
        yield relation_run(Relation(ADD_ROW, 32, inputs, [out]), {})


def _scan(width: int, blank: Callable[[], Machine]) -> Iterator[Run]:
    """(out, the first entry, [index, stride, end]). If the index names no entry, it gives zeros."""
    for count, stride in product(_SCAN_ENTRIES, sorted({width, *_SCAN_STRIDES})):
        machine, index = blank(), variable("index", 32)
        table = machine.memory.buffer("the table", (count - 1) * stride + width)
        entries = [machine.marked(table.plus(4 * stride * n), width) for n in range(count)]
        out = machine.memory.buffer("the output", width, is_writable=True)
        steps: list[Word] = [index, 4 * stride, table.plus(4 * stride * count)]
        machine.run("scan", [out, table, machine.memory.buffer("the steps", steps)])
        expected: list[Value] = [0] * width
        for n, entry in enumerate(entries):
            pairs = zip(entry, expected, strict=True)
            expected = [select(is_equal(index, n, 32), *pair) for pair in pairs]
        found = machine.words(out, width)
        check = partial(prove_equal, [*zip(found, expected, strict=True)])
        yield Run(check, found, partial(_draw_table, entries, index))


def _draw_table(entries: list[list[Node]], index: Node, random: Random) -> dict[Node, int]:
    words = {word: random.getrandbits(32) for entry in entries for word in entry}
    return words | {index: random.randrange(len(entries))}


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    def claim(kernel: str, kind: str, size: str, runs: Callable[..., Iterator[Run]]) -> Claim:
        def on(listing: Listing) -> Iterator[Run]:
            return runs(partial(MACHINES[processor], listing))

        return Claim("blocks", kernel, kind, size, on)

    text = listing.declarations
    for width in re.findall(r"const SCAN_WORDS: usize = (\d+);", text):
        yield claim("scan", "look-up", width, partial(_scan, int(width)))
        yield claim("add_row", "row", "", _add_row)
    for length in re.findall(r"const LONG_BLOCK: usize = (\d+);", text):
        for fields in re.findall(r"Blocks \{ (.*?) \}", text):
            for job, kernel in re.findall(r"(\w+): (\w+)", fields):
                yield claim(
                    kernel, "block", f"{job} {length}", partial(_block, job, kernel, int(length))
                )
