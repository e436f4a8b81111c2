"""Every build of the kernels, and the claims that together cover each of its functions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from . import contracts
from .claim import Claim
from .listing import Listing, generate

_TARGETS = {
    "x86_64": "x86_64",
    "aarch64": "aarch64",
    "cortex-m0": "cortex-m0",
    "cortex-m3": "cortex-m3",
    "cortex-m4": "arm",
    "cortex-m33-nodsp": "cortex-m33",
    "riscv32": "riscv32",
}
PROCESSORS = tuple(_TARGETS)
_SETTINGS = [(profile, bits) for profile in ("fast", "small") for bits in (640, 512, 384, 256)]


@dataclass(frozen=True)
class Task:
    """A claim, in the first build that has it."""

    processor: str
    claim: Claim
    listing: Listing
    names: dict[str, str]
    """For each function that the kernel reaches, its name in a report."""
    digest: bytes


@dataclass
class Survey:
    tasks: list[Task]
    unknown: list[str]
    """Functions that are emitted, and that no claim reaches."""

    @property
    def groups(self) -> dict[str, list[Task]]:
        """By `PROCESSOR/GROUP`."""
        groups = dict[str, list[Task]]()
        for task in self.tasks:
            groups.setdefault(f"{task.processor}/{task.claim.group}", []).append(task)
        return groups


def _builds(generator: Path, processor: str) -> Iterator[tuple[str, dict[str, Listing]]]:
    if processor in ("x86_64", "aarch64"):
        yield "", generate(generator, _TARGETS[processor])
        return
    for profile, bits in _SETTINGS:
        yield (
            f"{profile}, {bits} bits",
            generate(generator, _TARGETS[processor], profile, str(bits)),
        )


def survey(generator: Path, processor: str) -> Survey:
    tasks, unknown = dict[bytes, Task](), list[str]()
    versions = dict[str, dict[bytes, str]]()
    """For each name, the different functions that builds have under it."""
    for build, files in _builds(generator, processor):
        for file, listing in files.items():
            names, texts = dict[str, str](), dict[str, bytes]()
            for name in listing.functions:
                texts[name] = sha256(repr(listing.reached(name)).encode()).digest()
                known = versions.setdefault(name, {})
                names[name] = known.setdefault(texts[name], f"{name} ({build})" if known else name)
            covered = set[str]()
            for claim in contracts.claims(processor, file, listing):
                reached = {f.name: names[f.name] for f in listing.reached(claim.kernel)}
                digest = sha256(texts[claim.kernel] + claim.declared.encode()).digest()
                tasks.setdefault(digest, Task(processor, claim, listing, reached, digest))
                covered.update(reached)
            unknown += [names[name] for name in listing.functions if name not in covered]
    return Survey(list(tasks.values()), list(dict.fromkeys(unknown)))
