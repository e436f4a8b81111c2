"""64-bit Arm with Neon. Only the carry and zero flags are followed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..failure import CALLING_CONVENTION, CONSTANT_TIME, Unproved
from ..graph import (
    Value,
    bit_and,
    bit_or,
    complement,
    funnel,
    is_equal,
    low,
    product,
    select,
    shift_left,
    shift_right,
    signed_field,
    total,
    variable,
    variables,
)
from ..listing import Listing
from .core import Machine
from .lanes import Vector, blend_bits, from_halves, halves, mask_if, subtract_halves
from .syntax import DECIMAL, NUMBER, Symbol, below
from .values import Flag, Pointer, Word, add, data, subtract

_MAY_SET_FLAGS = {"add", "adc", "sub", "sbc", "and"}
_BRANCH_TARGET = 34


class Address(NamedTuple):
    base: str
    offset: int
    writes_back: bool


class Part(NamedTuple):
    """A vector register that is named by a size: q, d or s."""

    register: str
    shape: str


class Neon(str):
    """A vector register whose arrangement is in the method's name."""


class Shift(NamedTuple):
    by: int


Operand = str | int
"""The zero register is 0."""
Moved = Operand | Part


def _parse_operand(text: str) -> Any:
    if address := re.fullmatch(rf"\[(\w+)(?:, #(-?{DECIMAL}))?\](!?)", text):
        base, offset = AArch64.register_or_symbol(address[1]), int(address[2] or 0)
        return base if isinstance(base, Symbol) else Address(base, offset % 2**64, bool(address[3]))
    if re.fullmatch(r"v([12]?\d|3[01])\..*", text):
        return Neon(text.partition(".")[0])
    if scalar := re.fullmatch(r"([qds])([12]?\d|3[01])", text):
        return Part(f"v{scalar[2]}", scalar[1])
    if re.fullmatch(f"#{NUMBER}", text):
        return int(text[1:], 0) % 2**64
    if shift := re.fullmatch(r"lsl #(0|16|32|48)", text):
        return Shift(int(shift[1]))
    return 0 if text == "xzr" else AArch64.register_or_symbol(text)


class AArch64(Machine):
    BITS = 64
    REGISTERS = tuple(f"x{index}" for index in range(31))
    ARGUMENTS = REGISTERS[:8]
    PRESERVED = REGISTERS[18:30]
    RESULT = "x0"
    RESERVED = ("x18",)

    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self.registers.update({f"v{n}": variables(f"v{n}", 2, 64) for n in range(32)})

    @classmethod
    def parse(cls, mnemonic: str, operands: list[str]) -> tuple[str, Sequence[Any]]:
        parsed = [_parse_operand(text) for text in operands]
        if parsed and isinstance(parsed[0], Neon):
            shapes = [text.partition(".")[2] for text in operands if "." in text]
            return "_".join([mnemonic, *dict.fromkeys(shapes)]).replace("[0]", ""), parsed
        sets_flags = mnemonic.endswith("s") and mnemonic[:-1] in _MAY_SET_FLAGS
        name = mnemonic[:-1] if sets_flags else mnemonic.replace(".", "_")
        return name, [sets_flags, *parsed] if name in _MAY_SET_FLAGS else parsed

    def preserved(self) -> dict[str, Any]:
        return super().preserved() | {f"d{n}": self.registers[f"v{n}"][0] for n in range(8, 16)}

    def set_register(self, name: Operand, word: Word) -> None:
        if name == "sp" and isinstance(word, Pointer) and word.offset % 16:
            raise Unproved("the stack pointer is not aligned", CALLING_CONVENTION)
        if isinstance(name, str):
            super().set_register(name, word)

    def get(self, operand: Operand) -> Word:
        word: Word = operand if isinstance(operand, int) else self.registers[operand]
        return word

    def value(self, operand: Operand) -> Value:
        return data(self.get(operand))

    def put(self, sets_flags: bool, out: Operand, word: Word, carry: Flag) -> None:
        self.set_register(out, word)
        if sets_flags:
            self.registers["carry"], self.registers["zero flag"] = carry, word

    def put_difference(
        self, sets_flags: bool, out: Operand, a: Operand, b: Operand, borrow: Flag
    ) -> None:
        word, borrow = subtract(self.get(a), self.get(b), borrow, 64)
        self.put(sets_flags, out, word, None if borrow is None else complement(borrow, 1))

    def holds(self, condition: str) -> Value:
        if condition not in ("eq", "ne", "hs", "lo"):
            raise Unproved("the model has no such condition", CONSTANT_TIME)
        bit = self.is_nonzero() if condition in ("eq", "ne") else data(self.registers["carry"])
        return bit if condition in ("ne", "hs") else complement(bit, 1)

    def do_hint(self, number: int) -> None:
        if number != _BRANCH_TARGET:
            self._unknown()

    def do_mov(self, out: Operand, a: Operand) -> None:
        self.set_register(out, self.get(a))

    def do_movz(self, out: Operand, part: int, shift: Shift) -> None:
        self.set_register(out, below(1 << 16, part) << shift.by)

    def do_movn(self, out: Operand, part: int, shift: Shift) -> None:
        self.set_register(out, complement(below(1 << 16, part) << shift.by, 64))

    def do_movk(self, out: Operand, part: int, shift: Shift) -> None:
        kept = bit_and(self.value(out), complement(0xFFFF << shift.by, 64))
        self.set_register(out, bit_or(kept, below(1 << 16, part) << shift.by))

    def do_add(self, sets_flags: bool, out: Operand, a: Operand, b: Operand) -> None:
        self.put(sets_flags, out, *add(self.get(a), self.get(b), 0, 64))

    def do_adc(self, sets_flags: bool, out: Operand, a: Operand, b: Operand) -> None:
        self.put(sets_flags, out, *add(self.get(a), self.get(b), self.registers["carry"], 64))

    def do_sub(self, sets_flags: bool, out: Operand, a: Operand, b: Operand) -> None:
        self.put_difference(sets_flags, out, a, b, 0)

    def do_sbc(self, sets_flags: bool, out: Operand, a: Operand, b: Operand) -> None:
        self.put_difference(sets_flags, out, a, b, self.holds("lo"))

    def do_and(self, sets_flags: bool, out: Operand, a: Operand, b: Operand) -> None:
        self.put(sets_flags, out, bit_and(self.value(a), self.value(b)), 0)

    def do_mul(self, out: Operand, a: Operand, b: Operand) -> None:
        self.set_register(out, low(product(self.value(a), self.value(b)), 64))

    def do_umulh(self, out: Operand, a: Operand, b: Operand) -> None:
        self.set_register(out, shift_right(product(self.value(a), self.value(b)), 64))

    def do_lsl(self, out: Operand, a: Operand, by: int) -> None:
        self.set_register(out, shift_left(self.value(a), below(64, by), 64))

    def do_lsr(self, out: Operand, a: Operand, by: int) -> None:
        self.set_register(out, shift_right(self.value(a), below(64, by)))

    def do_extr(self, out: Operand, high: Operand, bottom: Operand, by: int) -> None:
        self.set_register(out, funnel(self.value(high), self.value(bottom), below(64, by), 64))

    def do_sbfx(self, out: Operand, a: Operand, start: int, width: int) -> None:
        below(64 - below(64, start), width - 1)
        self.set_register(out, signed_field(self.value(a), start, width, 64))

    def do_csel(self, out: Operand, a: Operand, b: Operand, condition: Symbol) -> None:
        self.set_register(out, select(self.holds(condition), self.value(a), self.value(b)))

    def do_csetm(self, out: Operand, condition: Symbol) -> None:
        self.set_register(out, mask_if(self.holds(condition), 64))

    def load(self, outs: Sequence[Moved], address: Address, step: int | None) -> None:
        place = add(self.get(address.base), address.offset, 0, 64)[0]
        lengths = [2 if isinstance(out, Part) and out.shape == "q" else 1 for out in outs]
        words = iter(self.memory.load_all(place, sum(lengths)))
        for out in outs:
            word = next(words)
            if isinstance(out, Part):
                bottom = low(data(word), 32 if out.shape == "s" else 64)
                top = data(next(words)) if out.shape == "q" else 0
                self.registers[out.register] = [bottom, top]
            else:
                self.set_register(out, word)
        if address.writes_back or step is not None:
            if address.base in outs:
                raise Unproved("its result is unpredictable")
            self.set_register(address.base, add(place, step or 0, 0, 64)[0])

    def store(self, sources: Sequence[Moved], address: Address) -> None:
        words: list[Word] = []
        for source in sources:
            if isinstance(source, Part) and source.shape != "q":
                self._unknown()
            words += (
                self.vector(source.register) if isinstance(source, Part) else [self.get(source)]
            )
        place = add(self.get(address.base), address.offset, 0, 64)[0]
        if address.writes_back:
            if address.base in sources:
                raise Unproved("its result is unpredictable")
            self.set_register(address.base, place)
        self.memory.store_all(place, words)

    def do_ldr(self, out: Moved, address: Address) -> None:
        self.load([out], address, None)

    def do_ldp(self, a: Moved, b: Moved, address: Address, step: int | None = None) -> None:
        if a == b:
            raise Unproved("its result is unpredictable")
        # Two of these share a word.
        if isinstance(a, Part) and a.shape == "s":
            self._unknown()
        self.load([a, b], address, step)

    def do_str(self, source: Moved, address: Address) -> None:
        self.store([source], address)

    def do_stp(self, a: Moved, b: Moved, address: Address) -> None:
        self.store([a, b], address)

    def save_link(self, link: Pointer) -> None:
        # A linker may send a distant call through x16 and x17.
        self.registers.update(x30=link, x16=variable("x16", 64), x17=variable("x17", 64))

    def do_bl(self, name: Symbol) -> None:
        self.call(name)

    def do_ret(self) -> None:
        self.return_to(self.registers["x30"])

    def do_b_ne(self, target: Symbol) -> None:
        self.branch(target, self.registers["zero flag"], True)

    # Neon. A method's name ends in the arrangements of its operands.

    def vector(self, name: str) -> Vector:
        lanes: Vector = self.registers[name]
        return lanes

    def each(self, out: Neon, operation: Any, *sources: str) -> None:
        self.registers[out] = list(map(operation, *map(self.vector, sources)))

    def do_movi_16b(self, out: Neon, byte: int) -> None:
        self.registers[out] = [below(256, byte) * 0x0101_0101_0101_0101] * 2

    def do_movi_4s(self, out: Neon, byte: int) -> None:
        self.registers[out] = from_halves([below(256, byte)] * 4)

    def do_dup_2d_d(self, out: Neon, a: Neon) -> None:
        self.registers[out] = [self.vector(a)[0]] * 2

    def do_dup_4s_s(self, out: Neon, a: Neon) -> None:
        self.registers[out] = from_halves(halves(self.vector(a))[:1] * 4)

    def do_add_2d(self, out: Neon, a: Neon, b: Neon) -> None:
        self.each(out, lambda x, y: low(total((1, x), (1, y)), 64), a, b)

    def do_sub_2d(self, out: Neon, a: Neon, b: Neon) -> None:
        self.each(out, lambda x, y: low(total((1, x), (-1, y)), 64), a, b)

    def do_sub_4s(self, out: Neon, a: Neon, b: Neon) -> None:
        self.registers[out] = subtract_halves(self.vector(a), self.vector(b))

    def do_and_16b(self, out: Neon, a: Neon, b: Neon) -> None:
        self.each(out, bit_and, a, b)

    def do_orr_16b(self, out: Neon, a: Neon, b: Neon) -> None:
        self.each(out, bit_or, a, b)

    def do_bit_16b(self, out: Neon, chosen: Neon, mask: Neon) -> None:
        self.each(out, blend_bits, mask, chosen, out)

    def do_cmeq_2d(self, out: Neon, a: Neon, b: Neon) -> None:
        self.each(out, lambda x, y: mask_if(is_equal(x, y, 64), 64), a, b)

    def do_cmge_4s(self, out: Neon, a: Neon, zero: int) -> None:
        if zero != 0:
            self._unknown()
        signs = [shift_right(half, 31) for half in halves(self.vector(a))]
        self.registers[out] = from_halves([mask_if(complement(sign, 1), 32) for sign in signs])

    def do_shl_2d(self, out: Neon, a: Neon, by: int) -> None:
        self.each(out, lambda x: shift_left(x, below(64, by), 64), a)

    def do_ushr_2d(self, out: Neon, a: Neon, by: int) -> None:
        self.each(out, lambda x: shift_right(x, below(64, by)), a)

    def do_xtn_2s_2d(self, out: Neon, a: Neon) -> None:
        self.registers[out] = from_halves([*(low(x, 32) for x in self.vector(a)), 0, 0])

    def multiply_long(self, out: Neon, a: Neon, b: Neon, old: Vector, sign: int) -> None:
        products = map(product, halves(self.vector(a)[:1]), halves(self.vector(b)[:1]))
        pairs = zip(old, products, strict=True)
        self.registers[out] = [low(total((1, x), (sign, y)), 64) for x, y in pairs]

    def do_umull_2d_2s(self, out: Neon, a: Neon, b: Neon) -> None:
        self.multiply_long(out, a, b, [0, 0], 1)

    def do_umlal_2d_2s(self, out: Neon, a: Neon, b: Neon) -> None:
        self.multiply_long(out, a, b, self.vector(out), 1)

    def do_umlsl_2d_2s(self, out: Neon, a: Neon, b: Neon) -> None:
        self.multiply_long(out, a, b, self.vector(out), -1)
