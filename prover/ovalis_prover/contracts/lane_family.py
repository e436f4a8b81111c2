"""One of the library's `lanes::Kernels`, and how its elements lie in memory."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..fields import Limit
from ..graph import Node, Value, join, variable
from ..machine import Machine
from ..machine.values import Pointer
from .lane_fields import LaneField

ELEMENT_WORDS = 104
_UNITS = {"AVX2": (4, 29), "NEON": (2, 29), "IFMA": (8, 52), "PACKED": (4, 52)}
"""The lanes, and the bits of a limb."""

Limbs = list[Node]


@dataclass(frozen=True)
class Family:
    text: str
    unit: str
    lanes: int
    field: LaneField
    limit: Limit
    """Of an element between two kernels."""

    @staticmethod
    def all_in(declarations: str) -> Iterator[Family]:
        for text in re.findall(r"^    Kernels \{\n(.*?)^    \},", declarations, re.M | re.S):
            unit = _entry(text, "unit").removeprefix("Unit::")
            lanes, limb_bits = _UNITS[unit]
            prime = join(map(int, re.findall(r"\d+", _entry(text, "only_prime"))), 64)
            names = ("limbs", "radix_bits", "bits", "multiple_bits")
            limbs, radix, bits, multiple = (int(_entry(text, name)) for name in names)
            constants = _entry(text, "constants")
            field = LaneField(limb_bits, limbs, prime or None, radix, bits, multiple, constants)
            (size,) = re.findall(r"An element is at most (\d+) M", text)
            yield Family(text, unit, lanes, field, Limit(int(size)))

    def entry(self, name: str) -> str:
        return _entry(self.text, name)

    @property
    def widest(self) -> Limit:
        """Of an entry that comes straight from `unpack`."""
        return Limit(0, (1 << self.field.bits * self.field.length) - 1)

    @property
    def words(self) -> int:
        """Of the longest prime, in words of 64 bits."""
        return -(-self.field.prime_bits // 64)

    def buffer(
        self,
        machine: Machine,
        name: str,
        length: int,
        is_writable: bool = False,
        same_as: Pointer | None = None,
    ) -> Pointer:
        """So many words of which nothing is known, aligned as the library aligns them."""
        return machine.memory.buffer(name, length, is_writable, 64, same_as)

    def columns(self, machine: Machine, start: Pointer, length: int) -> list[list[Value]]:
        """For each lane, its words in so many vectors."""
        words = machine.words(start, length * self.lanes)
        return [words[lane :: self.lanes] for lane in range(self.lanes)]

    def unknowns(self, machine: Machine, start: Pointer, length: int) -> list[Limbs]:
        """The same, after filling the vectors with inputs."""
        words = [variable(start.region.name, 64) for _ in range(length * self.lanes)]
        machine.memory.cells.update(
            zip(machine.memory.places(start, len(words)), words, strict=True)
        )
        return [words[lane :: self.lanes] for lane in range(self.lanes)]

    def run(self, machine: Machine, kernel: str, out: Pointer, inputs: Sequence[Pointer]) -> None:
        words = [word for word in self.field.constants() for _ in range(self.lanes)]
        constants = machine.memory.buffer("the constants", words, alignment=64)
        machine.run(kernel, [out, constants, *inputs])


def element_at(start: Pointer, index: int) -> Pointer:
    return start.plus(8 * ELEMENT_WORDS * index)


def _entry(text: str, name: str) -> str:
    (found,) = re.findall(rf"^ *{name}: (.*),$", text, re.M)
    return str(found)
