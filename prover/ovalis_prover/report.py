"""Turns the outcomes of claims into a row for each kernel and property."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from .attempt import PROVED
from .failure import CALLING_CONVENTION, CONSTANT_TIME, PROPERTIES
from .mutants import REJECTED, SURVIVED, Mutant
from .targets import Task

Row = dict[str, str]

_THROUGH = "it is a part of"


def _row(processor: str, kernel: str, property: str, result: str) -> Row:
    return {"processor": processor, "kernel": kernel, "property": property, "result": result}


def of_proofs(outcomes: Iterable[tuple[Task, Mapping[str, str]]]) -> list[Row]:
    """A routine that only kernels call is proved as a part of each of them."""
    results = dict[tuple[str, str, str], str]()
    for task, outcome in outcomes:
        for name, shown in task.names.items():
            for property, result in outcome.items():
                # The compiler keeps the calling convention of a kernel that is Rust.
                if property == CALLING_CONVENTION and not task.listing.functions[name].is_assembly:
                    continue
                if property == CONSTANT_TIME and "_vartime" in task.claim.kernel:
                    if "_vartime" in name:
                        continue
                    result = "a kernel for public data calls it"
                if name != task.claim.kernel and result != PROVED:
                    result = f"{_THROUGH} {task.claim.kernel}, which is not proved"
                key = task.processor, shown, property
                if results.get(key, PROVED) == PROVED:
                    results[key] = result
    return [_row(*key, result) for key, result in results.items()]


def of_unknown(processor: str, kernel: str) -> list[Row]:
    return [
        _row(processor, kernel, name, "the prover has no contract for it") for name in PROPERTIES
    ]


def of_changed(group: str, has_failed: bool) -> Row:
    processor, _, name = group.partition("/")
    cause = "its last proof failed" if has_failed else "it has changed since it was proved"
    return _row(processor, name, "record", f"{cause}; run scripts/prove --changed")


def of_mutants(task: Task, mutants: Sequence[Mutant]) -> list[Row]:
    rows = [
        _row(task.processor, mutant.kernel, f"mutant with {mutant.fault}", mutant.result)
        | {"kind": task.claim.kind, "change": mutant.change}
        for mutant in mutants
    ]
    return rows or [_row(task.processor, task.claim.kernel, "mutants", "none could be made")]


def failures(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row["result"] not in (PROVED, REJECTED)]


def summary(rows: Sequence[Row]) -> Iterator[str]:
    for row in failures(rows):
        # The cause has a row of its own.
        if row["result"].startswith((_THROUGH, "not reached")):
            continue
        change = f" ({row['change']})" if "change" in row else ""
        yield "{processor} {kernel}: {property}: {result}".format_map(row) + change
    for processor in dict.fromkeys(row["processor"] for row in rows):
        own = [row for row in rows if row["processor"] == processor]
        proofs = [row for row in own if row["property"] in PROPERTIES]
        kernels, failed = ({row["kernel"] for row in some} for some in (proofs, failures(proofs)))
        counts = Counter(row["result"] for row in own)
        parts = [f"{len(kernels - failed)} of {len(kernels)} routines proved"] * bool(proofs)
        if mutants := counts[REJECTED] + counts[SURVIVED]:
            parts.append(f"{counts[REJECTED]} of {mutants} mutants rejected")
        if parts:
            yield f"{processor}: {', '.join(parts)}"
