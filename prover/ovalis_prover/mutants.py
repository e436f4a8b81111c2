"""Plants each fault in a kernel of each kind, and has the prover try it.

Many changes leave a kernel right, such as dropping a carry that is always zero. So a change counts
as a mutant only if it still runs, and some input shows that its result has changed. The prover is
not told of that input.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import NamedTuple

from . import binary, faults
from .attempt import MAX_SECONDS, PROVED, attempt, limited
from .claim import Claim, Run
from .failure import ARITHMETIC, CONSTANT_TIME, Unproved
from .graph import cone, evaluate
from .listing import Function, Listing
from .targets import Task

REJECTED, SURVIVED = "rejected", "survived"

_MAX_SITES = 40
_LENGTHS = 3
_SAMPLES = 24


class Mutant(NamedTuple):
    fault: str
    kernel: str
    change: str
    result: str


def one_of_each_kind(tasks: Sequence[Task]) -> list[Task]:
    """The shortest kernel that is not a mere copy of its operand's words."""

    def length(task: Task) -> tuple[bool, int]:
        functions = task.listing.reached(task.claim.kernel)
        is_plain = not re.search(r"(mul|add|jacobianadd|lookup)$", task.claim.kernel)
        return is_plain or "vartime" in task.claim.kernel, sum(len(f.text) for f in functions)

    return list(
        {task.claim.kind: task for task in sorted(tasks, key=length, reverse=True)}.values()
    )


def _edits(processor: str, fault: str, function: Function, lines: list[str]) -> list[faults.Edit]:
    if function.is_assembly:
        return faults.in_assembly(processor, fault, lines)
    if function.name == "program":
        first = (re.sub(r"(?<=&\[)\d+", lambda n: str(int(n[0]) ^ 2), line) for line in lines)
        return [{n: line} for n, line in enumerate(first) if fault == faults.WRONG_CONSTANT]
    changes = ((n, *change) for n, line in enumerate(lines) for change in binary.mutations(line))
    return [{place: line} for place, planted, line in changes if planted == fault]


def planted(task: Task, fault: str, random: Random) -> Iterator[tuple[str, str, Listing]]:
    """The function that was changed, the change, and the new listing, in a random order."""
    sites = []
    for function in task.listing.reached(task.claim.kernel):
        lines = [line.strip() for line in function.text.split("\n")]
        sites += [
            (function, lines, edit) for edit in _edits(task.processor, fault, function, lines)
        ]
    random.shuffle(sites)
    for function, lines, edit in sites:
        old, place = function.text.split("\n"), min(edit)
        new = (line.replace(lines[n], edit[n]) if n in edit else line for n, line in enumerate(old))
        functions = task.listing.functions | {function.name: replace(function, text="\n".join(new))}
        change = f"`{lines[place]}` becomes `{edit[place]}`"
        yield function.name, change, replace(task.listing, functions=functions)


def _results(run: Run) -> list[list[int]]:
    nodes = cone(run.outputs)
    all_values = (evaluate(nodes, run.sample(Random(seed))) for seed in range(_SAMPLES))
    return [[x if isinstance(x, int) else values[x] for x in run.outputs] for values in all_values]


def behaviour(claim: Claim, listing: Listing) -> list[list[list[int]]] | None:
    """The results on seeded inputs, if the kernel runs."""
    try:
        with limited(MAX_SECONDS):
            return [_results(run) for run in islice(claim.runs(listing), _LENGTHS)]
    except Unproved:
        return None


def verdict(claim: Claim, listing: Listing, property: str) -> str:
    """A time-out rejects nothing."""
    result = attempt(claim, listing)[property]
    return SURVIVED if result == PROVED or result.startswith(("timed", "not reached")) else REJECTED


def of(task: Task) -> Iterator[Mutant]:
    """One for each fault that the kernel has a place for."""
    claim, original = task.claim, behaviour(task.claim, task.listing)
    first_lengths = replace(claim, runs=lambda listing: islice(claim.runs(listing), _LENGTHS))
    for fault in faults.FAULTS:
        for name, change, listing in islice(planted(task, fault, Random(0)), _MAX_SITES):
            is_branch = fault == faults.SECRET_BRANCH
            if is_branch or behaviour(claim, listing) not in (None, original):
                result = verdict(first_lengths, listing, CONSTANT_TIME if is_branch else ARITHMETIC)
                yield Mutant(fault, task.names[name], change, result)
                break
