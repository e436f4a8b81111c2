"""x86-64 with AVX2 and AVX-512.

A mask may guard only a write to a register. One that guards an access to memory could change
which bytes are touched, so it must not depend on an operand.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..failure import CONSTANT_TIME, Unproved
from ..graph import (
    Node,
    Value,
    bit_and,
    bit_or,
    bit_xor,
    complement,
    is_equal,
    is_less,
    low,
    product,
    select,
    shift_left,
    shift_right,
    total,
    variables,
)
from ..listing import Listing
from .lanes import Vector, blend_bits, from_halves, halves, mask_if, subtract_halves
from .syntax import below
from .values import data
from .x86 import Address, General, Half, parse_operand

_LANES = {"x": 2, "y": 4, "z": 8}
_SYNONYMS = {
    "vmovdqa64": "vmovdqa", "vpandq": "vpand", "vporq": "vpor", "vpxorq": "vpxor",
    "vpxord": "vpxor", "vpcmpequq": "vpcmpeqq",
}  # fmt: skip
# The others that may have a mask have one bit of it for each lane of 64 bits.
_NEVER_MASKED = {"vpxord", "vpsubd", "vpbroadcastd", "vmovups"}


class Register(NamedTuple):
    name: str
    lanes: int
    mask: str | None
    zeroes: bool


class Mask(str):
    """A mask register, of which the low 16 bits are followed."""


Source = Register | Address


class X86(General):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self.registers.update({f"v{n}": variables(f"v{n}", 8, 64) for n in range(32)})
        self.registers.update({f"k{n}": variables(f"k{n}", 16, 1) for n in range(8)})

    @classmethod
    def parse(cls, mnemonic: str, operands: list[str]) -> tuple[str, Sequence[Any]]:
        if mnemonic[0] not in "vk":
            return super().parse(mnemonic, operands)
        parsed: list[Any] = []
        for text in operands:
            found = re.fullmatch(r"([xyz])mm([12]?\d|3[01])(?: \{(k[1-7])\})?( \{z\})?", text)
            if found:
                parsed.append(Register(f"v{found[2]}", _LANES[found[1]], found[3], bool(found[4])))
            else:
                parsed.append(Mask(text) if re.fullmatch("k[0-7]", text) else parse_operand(text))
            if "{" in text and (not found or len(parsed) > 1 or mnemonic in _NEVER_MASKED):
                return "unknown", ()
        return _SYNONYMS.get(mnemonic, mnemonic), parsed

    def read(self, source: Source, like: Register, alignment: int = 0) -> Vector:
        if isinstance(source, Register):
            lanes: Vector = self.registers[source.name][: like.lanes]
            return lanes
        return self.load(source, like.lanes, like, alignment)

    def load(self, address: Address, length: int, out: Register, alignment: int = 0) -> Vector:
        if out.mask and any(isinstance(bit, Node) for bit in self.registers[out.mask][:8]):
            raise Unproved("an operand decides which lanes are read", CONSTANT_TIME)
        return [
            data(word) for word in self.memory.load_all(self.locate(address), length, alignment)
        ]

    def write(self, out: Register, lanes: Vector) -> None:
        if out.mask:
            old = [0] * out.lanes if out.zeroes else self.read(out, out)
            lanes = list(map(select, self.registers[out.mask], lanes, old))
        self.registers[out.name] = lanes + [0] * (8 - out.lanes)

    def each(self, out: Register, operation: Callable[..., Value], *sources: Source) -> None:
        self.write(out, list(map(operation, *(self.read(source, out) for source in sources))))

    def move(self, out: Source, source: Source, is_aligned: bool) -> None:
        if isinstance(out, Register):
            return self.write(out, self.read(source, out, 8 * out.lanes * is_aligned))
        if not isinstance(source, Register):
            self._unknown()
        lanes = self.read(source, source)
        self.memory.store_all(self.locate(out), lanes, 8 * len(lanes) * is_aligned)

    def do_vmovdqa(self, out: Source, source: Source) -> None:
        self.move(out, source, True)

    def do_vmovups(self, out: Source, source: Source) -> None:
        self.move(out, source, False)

    def do_vzeroupper(self) -> None:
        for name in (f"v{n}" for n in range(16)):
            self.registers[name] = self.registers[name][:2] + [0] * 6

    def do_vpbroadcastq(self, out: Register, source: str | Address) -> None:
        word = self.load(source, 1, out)[0] if isinstance(source, Address) else self.value(source)
        self.write(out, [word] * out.lanes)

    def do_vpbroadcastd(self, out: Register, source: Address) -> None:
        self.write(out, from_halves([low(self.value(source), 32)] * 2 * out.lanes))

    def do_vbroadcasti64x2(self, out: Register, source: Address) -> None:
        self.write(out, self.load(source, 2, out) * (out.lanes // 2))

    def do_vpaddq(self, out: Register, a: Source, b: Source) -> None:
        self.each(out, lambda x, y: low(total((1, x), (1, y)), 64), a, b)

    def do_vpsubq(self, out: Register, a: Source, b: Source) -> None:
        self.each(out, lambda x, y: low(total((1, x), (-1, y)), 64), a, b)

    def do_vpsubd(self, out: Register, a: Source, b: Source) -> None:
        self.write(out, subtract_halves(self.read(a, out), self.read(b, out)))

    def do_vpand(self, out: Register, a: Source, b: Source) -> None:
        self.each(out, bit_and, a, b)

    def do_vpandnq(self, out: Register, a: Source, b: Source) -> None:
        self.each(out, lambda x, y: bit_and(complement(x, 64), y), a, b)

    def do_vpor(self, out: Register, a: Source, b: Source) -> None:
        self.each(out, bit_or, a, b)

    def do_vpxor(self, out: Register, a: Source, b: Source) -> None:
        self.each(out, bit_xor, a, b)

    def do_vpternlogq(self, out: Register, b: Source, c: Source, table: int) -> None:
        if table == 0xB8:
            self.each(out, blend_bits, b, c, out)
        elif table == 0xEA:
            self.each(out, lambda x, y, z: bit_or(bit_and(x, y), z), out, b, c)
        else:
            self._unknown()

    def do_vpsllq(self, out: Register, a: Source, by: int) -> None:
        self.each(out, lambda x: shift_left(x, below(64, by), 64), a)

    def do_vpsrlq(self, out: Register, a: Source, by: int) -> None:
        self.each(out, lambda x: shift_right(x, below(64, by)), a)

    def do_vpmuludq(self, out: Register, a: Source, b: Source) -> None:
        self.each(out, lambda x, y: product(low(x, 32), low(y, 32)), a, b)

    def multiply_52(
        self, out: Register, a: Source, b: Source, half: Callable[[Value, int], Value]
    ) -> None:
        def lane(old: Value, x: Value, y: Value) -> Value:
            return low(total((1, old), (1, half(product(low(x, 52), low(y, 52)), 52))), 64)

        self.each(out, lane, out, a, b)

    def do_vpmadd52luq(self, out: Register, a: Source, b: Source) -> None:
        self.multiply_52(out, a, b, low)

    def do_vpmadd52huq(self, out: Register, a: Source, b: Source) -> None:
        self.multiply_52(out, a, b, shift_right)

    def compare(
        self, out: Register | Mask, a: Register, b: Source, test: Callable[..., Value]
    ) -> None:
        bits = list(map(test, self.read(a, a), self.read(b, a)))
        if isinstance(out, Register):
            self.write(out, [mask_if(bit, 64) for bit in bits])
        else:
            self.registers[out] = bits + [0] * (16 - len(bits))

    def do_vpcmpeqq(self, out: Register | Mask, a: Register, b: Source) -> None:
        self.compare(out, a, b, lambda x, y: is_equal(x, y, 64))

    def do_vpcmpeqd(self, out: Register, a: Register, b: Source) -> None:
        pairs = zip(halves(self.read(a, out)), halves(self.read(b, out)), strict=True)
        self.write(out, from_halves([mask_if(is_equal(x, y, 32), 32) for x, y in pairs]))

    def do_vpcmpnleuq(self, out: Mask, a: Register, b: Source) -> None:
        self.compare(out, a, b, lambda x, y: is_less(y, x, 64))

    def do_vpmovm2q(self, out: Register, mask: Mask) -> None:
        self.write(out, [mask_if(bit, 64) for bit in self.registers[mask][: out.lanes]])

    def move_mask(self, out: Mask | Half, source: Mask | Half, length: int) -> None:
        if isinstance(source, Mask):
            bits = self.registers[source][:length]
        else:
            word = self.value(source)
            bits = [low(shift_right(word, place), 1) for place in range(length)]
        if isinstance(out, Mask):
            self.registers[out] = bits + [0] * (16 - length)
        else:
            self.put(out, total(*((1 << place, bit) for place, bit in enumerate(bits))))

    def do_kmovb(self, out: Mask | Half, source: Mask | Half) -> None:
        self.move_mask(out, source, 8)

    def do_kmovw(self, out: Mask | Half, source: Mask | Half) -> None:
        self.move_mask(out, source, 16)

    def do_vblendvpd(self, out: Register, a: Source, b: Source, mask: Source) -> None:
        self.each(out, lambda x, y, sign: select(shift_right(sign, 63), y, x), a, b, mask)

    def do_vblendvps(self, out: Register, a: Source, b: Source, mask: Source) -> None:
        other, chosen, signs = (halves(self.read(source, out)) for source in (a, b, mask))
        bits = [shift_right(sign, 31) for sign in signs]
        self.write(out, from_halves(list(map(select, bits, chosen, other))))

    def do_valignq(self, out: Register, high: Source, bottom: Source, by: int) -> None:
        both = self.read(bottom, out) + self.read(high, out)
        self.write(out, both[by % out.lanes :][: out.lanes])

    def do_vpermq(self, out: Register, a: Source, b: Source | int) -> None:
        if isinstance(b, int):
            places = [lane & 4 | b >> 2 * (lane & 3) & 3 for lane in range(out.lanes)]
            lanes = self.read(a, out)
        else:
            indices, lanes = self.read(a, out), self.read(b, out)
            places = [index % out.lanes for index in indices if isinstance(index, int)]
            if len(places) < out.lanes:
                self._unknown()
        self.write(out, [lanes[place] for place in places])

    def do_vshufi64x2(self, out: Register, a: Source, b: Source, choices: int) -> None:
        if out.lanes != 8:
            self._unknown()
        sources = [self.read(source, out) for source in (a, a, b, b)]
        pairs = [lanes[2 * (choices >> 2 * n & 3) :][:2] for n, lanes in enumerate(sources)]
        self.write(out, [lane for pair in pairs for lane in pair])
