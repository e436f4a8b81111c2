"""What is to be proved of one kernel that the library calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from .graph import Node, Value
from .listing import Listing


@dataclass(frozen=True)
class Run:
    """A kernel has run on unknown inputs. All but its arithmetic is now proved."""

    check: Callable[[], None]
    """Proves the arithmetic, or raises `Unproved`."""
    outputs: Sequence[Value]
    sample: Callable[[Random], Mapping[Node, int]]
    """Draws inputs that the contract allows. They show that a mutant is really wrong."""


@dataclass(frozen=True)
class Claim:
    group: str
    """The kernels of a group share steps, so one process proves them all."""
    kernel: str
    kind: str
    """Such as "Montgomery product". Mutants are made of each kind."""
    declared: str
    """What the library is told of the kernel. If that changes, it must be proved again."""
    runs: Callable[[Listing], Iterator[Run]]
    """One for each length that the kernel is proved at."""
