"""The record of what was last proved: a digest for each group of kernels on each processor."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from .targets import Task

_HEADER = "# Written by scripts/prove: each group of kernels, as it was when it was last proved.\n"


def digest(tasks: Iterable[Task]) -> str:
    """Of the kernels' text, and of what the library is told about them."""
    return sha256(b"".join(sorted(task.digest for task in tasks))).hexdigest()[:32]


def read(path: Path) -> dict[str, str]:
    lines = (line.split() for line in path.read_text().splitlines() if not line.startswith("#"))
    return {words[0]: words[-1] for words in lines if words}


def write(path: Path, digests: Mapping[str, str]) -> None:
    text = _HEADER + "".join(f"{group} {digests[group]}\n" for group in sorted(digests))
    if text != path.read_text():
        path.write_text(text)
