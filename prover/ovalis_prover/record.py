"""The record of what was last proved: a digest for each group of kernels on each processor."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from .targets import Task

FAILED = "-"
"""In place of a digest."""

_HEADER = "# Written by scripts/prove: each group of kernels, as it was when it was last proved.\n"


class Damaged(Exception):
    pass


def digest(tasks: Iterable[Task]) -> str:
    """Of the kernels' text, and of what the library is told about them."""
    return sha256(b"".join(sorted(task.digest for task in tasks))).hexdigest()[:32]


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.exists() else ""


def read(path: Path) -> dict[str, str]:
    digests = dict[str, str]()
    for number, line in enumerate(_text(path).splitlines(), 1):
        found = re.fullmatch(r"\s*(?:#.*|([\w-]+/\w+)\s+([0-9a-f]{32}|-))?\s*", line)
        if not found or found[1] in digests:
            raise Damaged(f"line {number} of {path.name} is not a new group and its digest")
        if found[1]:
            digests[found[1]] = found[2]
    return digests


def write(path: Path, digests: Mapping[str, str]) -> None:
    text = _HEADER + "".join(f"{group} {digests[group]}\n" for group in sorted(digests))
    if text != _text(path):
        path.write_text(text, "utf-8")
