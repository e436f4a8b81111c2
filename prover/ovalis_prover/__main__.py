"""Proves the generated kernels: their arithmetic, constant time, memory and calling convention."""

from __future__ import annotations

import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from fnmatch import fnmatch
from multiprocessing import get_context
from pathlib import Path

from . import mutants, record, report
from .attempt import attempt
from .failure import Unproved
from .targets import PROCESSORS, Task, survey

_RECORD = Path(__file__).parent.parent / "proved.txt"

_groups = dict[str, list[Task]]()
"""By `PROCESSOR/GROUP`. A worker inherits it, since a claim cannot be sent to one."""


def _arguments() -> Namespace:
    parser = ArgumentParser(prog="scripts/prove", description=__doc__)
    parser.add_argument(
        "groups",
        nargs="*",
        metavar="PROCESSOR[/GROUP]",
        help=f"such as x86_64/secp256r1 or '*/words_8'. The processors are {', '.join(PROCESSORS)},"
        " and prover/proved.txt lists the groups. The default is all of them",
    )
    parser.add_argument("--json", action="store_true", help="print a row for each property")
    parser.add_argument("--mutants", action="store_true", help="also try faulty kernels")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--changed", action="store_true", help="prove only the groups that changed")
    choice.add_argument("--check", action="store_true", help="only compare with the record")
    arguments = parser.parse_args()
    arguments.groups = [name if "/" in name else f"{name}/*" for name in arguments.groups or "*"]
    return arguments


def _fail(message: str) -> None:
    print(f"scripts/prove: {message}", file=sys.stderr)
    sys.exit(2)


def _is_chosen(group: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(group, pattern) for pattern in patterns)


def _survey(patterns: Sequence[str]) -> list[report.Row]:
    """Fills `_groups`, and returns the rows of the kernels that have no contract."""
    unknown = []
    for processor in PROCESSORS:
        if _is_chosen(processor, [pattern.partition("/")[0] for pattern in patterns]):
            found = survey(Path(os.environ["OVALIS_GEN"]), processor)
            unknown += [row for name in found.unknown for row in report.of_unknown(processor, name)]
            _groups.update(item for item in found.groups.items() if _is_chosen(item[0], patterns))
    for pattern in patterns:
        if not any(fnmatch(group, pattern) for group in _groups):
            _fail(f"no PROCESSOR/GROUP matches {pattern!r}; prover/proved.txt lists them")
    return unknown


def _prove(group: str) -> list[dict[str, str]]:
    return [attempt(task.claim, task.listing) for task in _groups[group]]


def _mutate(place: tuple[str, int]) -> list[report.Row]:
    task = _groups[place[0]][place[1]]
    return report.of_mutants(task, list(mutants.of(task)))


def _originals(groups: Sequence[str]) -> Iterator[tuple[str, int]]:
    places = {id(task): (group, n) for group in groups for n, task in enumerate(_groups[group])}
    for processor in PROCESSORS:
        tasks = [task for group in groups for task in _groups[group] if task.processor == processor]
        yield from (places[id(task)] for task in mutants.one_of_each_kind(tasks))


def _prove_all(pool: Executor, groups: Sequence[str], digests: dict[str, str]) -> list[report.Row]:
    """The record is written after each group, so that `--changed` goes on from a broken run."""
    outcomes = []
    for done, (group, results) in enumerate(zip(groups, pool.map(_prove, groups), strict=True), 1):
        own = list(zip(_groups[group], results, strict=True))
        outcomes += own
        has_failed = report.failures(report.of_proofs(own))
        entry = {group: record.FAILED if has_failed else digests[group]}
        record.write(_RECORD, record.read(_RECORD) | entry)
        verdict = "FAILED" if has_failed else "proved"
        print(f"[{done}/{len(groups)}] {group} {verdict}", file=sys.stderr)
    return report.of_proofs(outcomes)


def main() -> int:
    arguments, recorded = _arguments(), record.read(_RECORD)
    rows = _survey(arguments.groups)
    digests = {group: record.digest(tasks) for group, tasks in _groups.items()}
    changed = [group for group in digests if recorded.get(group) != digests[group]]
    chosen = [] if arguments.check else changed if arguments.changed else list(digests)
    if arguments.check:
        rows += [
            report.of_changed(group, recorded.get(group) == record.FAILED) for group in changed
        ]
    else:
        gone = {g for g in recorded if g not in digests and _is_chosen(g, arguments.groups)}
        record.write(_RECORD, {group: recorded[group] for group in recorded.keys() - gone})

    # Ctrl-C ends a worker at once, and in silence.
    quiet = (signal.SIGINT, signal.SIG_DFL)
    with ProcessPoolExecutor(None, get_context("fork"), signal.signal, quiet) as pool:
        rows += _prove_all(pool, chosen, digests)
        if arguments.mutants:
            # A mutant shows nothing unless its original is proved.
            proved = [g for g, digest in record.read(_RECORD).items() if digests.get(g) == digest]
            rows += sum(pool.map(_mutate, _originals(proved)), [])

    if arguments.json:
        print(json.dumps(rows, indent=1))
    else:
        for line in report.summary(rows):
            print(line)
        if arguments.check or arguments.changed:
            print(f"{len(changed)} of {len(digests)} groups were not recorded as proved")
    return 1 if report.failures(rows) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except record.Damaged as cause:
        _fail(f"{cause}. Delete the line, and run scripts/prove --changed")
    except Unproved as failure:
        sys.exit(f"scripts/prove: the generator's output is not understood: {failure}")
