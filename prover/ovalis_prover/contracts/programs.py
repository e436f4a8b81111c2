"""The small profile's formulas, which are programs for an interpreter in the library.

From the top, an instruction has two bits for the kernel, four for its output and five for each
input. A place is an array (the state, the temporaries or the operand) times 8, plus an index.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from .. import laws
from ..claim import Claim, Run
from ..elements import RESIDUES
from ..failure import MEMORY, Unproved
from ..listing import Listing

_ARM = re.compile(r"Routine::(\w+) => Some\(\(&\[([\d, ]+)\], \[(\d), (\d)\]\)\),")
_TEMPORARIES, _OPERAND = 8, 16


def _run(name: str, program: str, state: int, operand: int, temporaries: int) -> Run:
    readable = [*range(state), *range(_OPERAND, _OPERAND + operand)]
    values = dict(zip(readable, RESIDUES.gens(), strict=False))
    for instruction in map(int, program.split(",")):
        kernel, out = divmod(instruction >> 10, 16)
        a, b = (values.get(instruction >> shift & 31) for shift in (5, 0))
        if a is None or b is None or not (out < state or 0 <= out - _TEMPORARIES < temporaries):
            raise Unproved(f"the program for {name} leaves its arrays", MEMORY)
        values[out] = (a * b, a + b, a - b, a / 2)[kernel]
    new, law = [values[index] for index in range(state)], laws.named(name)
    if (len(law.state), len(law.operand)) != (state, operand):
        raise Unproved("the library does not ask for all of the formula's elements")
    return Run(partial(laws.check, law, new), [hash(str(new))], lambda _: {})


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    def runs(temporaries: int, listing: Listing) -> Iterator[Run]:
        text = listing.functions["program"].text
        if _ARM.sub("", text).split() != "match routine { _ => None, }".split():
            raise Unproved("the table of programs is not understood")
        for name, program, state, operand in _ARM.findall(text):
            yield _run(name, program, int(state), int(operand), temporaries)

    for count in re.findall(r"const TEMPORARIES: usize = (\d+);", listing.declarations):
        yield Claim("programs", "program", "program", count, partial(runs, int(count)))
