"""32-bit Arm, in unified syntax. Only the carry and zero flags are followed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..failure import CONSTANT_TIME, Unproved
from ..graph import (
    Node,
    Value,
    bit_and,
    bit_or,
    bit_xor,
    complement,
    funnel,
    low,
    product,
    shift_left,
    shift_right,
    shift_right_signed,
    signed_field,
    total,
    variable,
)
from .core import Machine
from .syntax import DECIMAL, NUMBER, Symbol, below
from .values import Flag, Pointer, Word, add, data, subtract

_BINARY = {
    "add",
    "adc",
    "sub",
    "sbc",
    "rsb",
    "and",
    "bic",
    "orr",
    "eor",
    "mul",
    "lsl",
    "lsr",
    "asr",
}
_MAY_SET_FLAGS = _BINARY | {"mov", "mvn", "rrx"}


class Shifted(NamedTuple):
    register: str
    is_left: bool
    by: int


class Address(NamedTuple):
    base: str
    offset: int
    writes_back: bool


class Registers(tuple[str, ...]):
    """The lowest has the lowest address, however the list is written."""


Operand = str | int | Shifted


def _parse_list(text: str) -> Registers | Symbol:
    names = []
    for part in text[1:-1].split(", "):
        ends = re.fullmatch(r"r(\d+)-r(\d+)", part)
        names += [f"r{n}" for n in range(int(ends[1]), int(ends[2]) + 1)] if ends else [part]
    known = Registers(name for name in (*Arm.REGISTERS, "pc") if name in names)
    return known if 0 < len(known) == len(names) else Symbol(text)


def _parse_operand(text: str) -> Any:
    if address := re.fullmatch(rf"\[(\w+)(?:, #(-?{DECIMAL})(?: \+ ({DECIMAL}))?)?\](!?)", text):
        base, offset = Arm.register_or_symbol(address[1]), int(address[2] or 0)
        offset += int(address[3] or 0)
        return base if isinstance(base, Symbol) else Address(base, offset % 2**32, bool(address[4]))
    if re.fullmatch(r"\{.*\}", text):
        return _parse_list(text)
    if re.fullmatch(f"#{NUMBER}", text):
        return int(text[1:], 0) % 2**32
    return Arm.register_or_symbol(text)


class Arm(Machine):
    BITS = 32
    REGISTERS = (*(f"r{index}" for index in range(13)), "lr")
    ARGUMENTS = REGISTERS[:4]
    PRESERVED = REGISTERS[4:12]
    RESULT = "r0"
    STACK_ALIGNMENT = 8

    @classmethod
    def parse(cls, mnemonic: str, operands: list[str]) -> tuple[str, Sequence[Any]]:
        parsed = [_parse_operand(text) for text in operands]
        shift = len(operands) > 2 and re.fullmatch(rf"ls([lr]) #({DECIMAL})", operands[-1])
        if shift and operands[-2] in cls.REGISTERS and int(shift[2]) < 32:
            parsed[-2:] = [Shifted(parsed[-2], shift[1] == "l", int(shift[2]))]
        sets_flags = mnemonic.endswith("s") and mnemonic[:-1] in _MAY_SET_FLAGS
        name = mnemonic[:-1] if sets_flags else mnemonic
        if name in _BINARY and len(parsed) == 2:
            parsed.insert(0, parsed[0])
        return name, [sets_flags, *parsed] if name in _MAY_SET_FLAGS else parsed

    def get(self, operand: Operand) -> Word:
        if isinstance(operand, Shifted):
            word = data(self.registers[operand.register])
            by = operand.by
            return shift_left(word, by, 32) if operand.is_left else shift_right(word, by)
        found: Word = operand if isinstance(operand, int) else self.registers[operand]
        return found

    def value(self, operand: Operand) -> Value:
        return data(self.get(operand))

    def put(self, sets_flags: bool, out: str, word: Word, carry: Flag) -> None:
        self.set_register(out, word)
        if sets_flags:
            self.registers["carry"], self.registers["zero flag"] = carry, word

    def put_logical(self, sets_flags: bool, out: str, word: Word, last: Operand) -> None:
        """The carry stays, unless the last operand is shifted or is a constant that needs that."""
        self.set_register(out, word)
        if sets_flags:
            self.registers["zero flag"] = word
            if isinstance(last, Shifted) or isinstance(last, int) and last > 0xFF:
                self.registers["carry"] = None

    def put_difference(self, sets_flags: bool, out: str, a: Word, b: Word, borrow: Flag) -> None:
        word, borrow = subtract(a, b, borrow, 32)
        self.put(sets_flags, out, word, None if borrow is None else complement(borrow, 1))

    def do_mov(self, sets_flags: bool, out: str, a: Operand) -> None:
        self.put_logical(sets_flags, out, self.get(a), a)

    def do_mvn(self, sets_flags: bool, out: str, a: Operand) -> None:
        self.put_logical(sets_flags, out, complement(self.value(a), 32), a)

    def do_movw(self, out: str, half: int) -> None:
        self.set_register(out, below(1 << 16, half))

    def do_movt(self, out: str, half: int) -> None:
        bottom = low(self.value(out), 16)
        self.set_register(out, total((1, bottom), (1 << 16, below(1 << 16, half))))

    def do_add(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put(sets_flags, out, *add(self.get(a), self.get(b), 0, 32))

    def do_adc(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put(sets_flags, out, *add(self.get(a), self.get(b), self.registers["carry"], 32))

    def do_sub(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put_difference(sets_flags, out, self.get(a), self.get(b), 0)

    def do_rsb(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put_difference(sets_flags, out, self.get(b), self.get(a), 0)

    def do_sbc(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        borrow = complement(data(self.registers["carry"]), 1)
        # A register less itself is zero, whatever it holds.
        x, y = (0, 0) if a == b else (self.get(a), self.get(b))
        self.put_difference(sets_flags, out, x, y, borrow)

    def do_cmp(self, a: Operand, b: Operand) -> None:
        self.registers["zero flag"], borrow = subtract(self.get(a), self.get(b), 0, 32)
        self.registers["carry"] = None if borrow is None else complement(borrow, 1)

    def do_teq(self, a: str, b: str) -> None:
        self.registers["zero flag"] = subtract(self.get(a), self.get(b), 0, 32)[0]

    def do_and(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put_logical(sets_flags, out, bit_and(self.value(a), self.value(b)), b)

    def do_bic(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put_logical(sets_flags, out, bit_and(self.value(a), complement(self.value(b), 32)), b)

    def do_orr(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put_logical(sets_flags, out, bit_or(self.value(a), self.value(b)), b)

    def do_eor(self, sets_flags: bool, out: str, a: Operand, b: Operand) -> None:
        self.put_logical(sets_flags, out, bit_xor(self.value(a), self.value(b)), b)

    def _constant_shift(self, by: Operand) -> int:
        if not isinstance(by, int) or not 0 < by < 32:
            raise Unproved("the model has no such shift", CONSTANT_TIME)
        return by

    def do_lsl(self, sets_flags: bool, out: str, a: Operand, by: Operand) -> None:
        word, by = self.value(a), self._constant_shift(by)
        self.put(sets_flags, out, shift_left(word, by, 32), low(shift_right(word, 32 - by), 1))

    def do_lsr(self, sets_flags: bool, out: str, a: Operand, by: Operand) -> None:
        word, by = self.value(a), self._constant_shift(by)
        self.put(sets_flags, out, shift_right(word, by), low(shift_right(word, by - 1), 1))

    def do_asr(self, sets_flags: bool, out: str, a: Operand, by: Operand) -> None:
        word, by = self.value(a), self._constant_shift(by)
        shifted = shift_right_signed(word, by, 32)
        self.put(sets_flags, out, shifted, low(shift_right(word, by - 1), 1))

    def do_rrx(self, sets_flags: bool, out: str, a: str) -> None:
        word = self.value(a)
        self.put(sets_flags, out, funnel(data(self.registers["carry"]), word, 1, 32), low(word, 1))

    def do_sbfx(self, out: str, a: str, start: int, width: int) -> None:
        below(32 - below(32, start), width - 1)
        self.set_register(out, signed_field(self.value(a), start, width, 32))

    def do_uxth(self, out: str, a: str) -> None:
        self.set_register(out, low(self.value(a), 16))

    def do_mul(self, sets_flags: bool, out: str, a: str, b: str) -> None:
        self.put_logical(sets_flags, out, low(product(self.value(a), self.value(b)), 32), b)

    def do_mla(self, out: str, a: str, b: str, c: str) -> None:
        whole = total((1, product(self.value(a), self.value(b))), (1, self.value(c)))
        self.set_register(out, low(whole, 32))

    def multiply_long(self, outs: tuple[str, str], a: str, b: str, weights: list[int]) -> None:
        """a * b, plus the old words of the result times the weights."""
        if outs[0] == outs[1]:
            raise Unproved("its result is unpredictable")
        addends = [(weight, self.value(out)) for weight, out in zip(weights, outs, strict=False)]
        whole = total((1, product(self.value(a), self.value(b))), *addends)
        self.set_register(outs[0], low(whole, 32))
        self.set_register(outs[1], low(shift_right(whole, 32), 32))

    def do_umull(self, bottom: str, top: str, a: str, b: str) -> None:
        self.multiply_long((bottom, top), a, b, [])

    def do_umlal(self, bottom: str, top: str, a: str, b: str) -> None:
        self.multiply_long((bottom, top), a, b, [1, 1 << 32])

    def do_umaal(self, bottom: str, top: str, a: str, b: str) -> None:
        self.multiply_long((bottom, top), a, b, [1, 1])

    def locate(self, moved: str, address: Address, step: int | None) -> Word:
        """`step` is added to the base afterwards."""
        place = add(self.get(address.base), address.offset, 0, 32)[0]
        if address.writes_back or step is not None:
            if moved == address.base:
                raise Unproved("its result is unpredictable")
            self.set_register(address.base, add(place, step or 0, 0, 32)[0])
        return place

    def do_ldr(self, out: str, address: Address, step: int | None = None) -> None:
        self.set_register(out, self.memory.load(self.locate(out, address, step)))

    def do_ldrh(self, out: str, address: Address) -> None:
        place = self.locate(out, address, None)
        if isinstance(place, Pointer) and place.offset % 4 == 2:
            self.set_register(out, shift_right(data(self.memory.load(place.plus(-2))), 16))
        else:
            self.set_register(out, low(data(self.memory.load(place)), 16))

    def do_str(self, source: str, address: Address, step: int | None = None) -> None:
        word = self.get(source)
        self.memory.store(self.locate(source, address, step), word)

    def do_push(self, names: Registers) -> None:
        if "pc" in names:
            self._unknown()
        self.push([self.get(name) for name in names])

    def do_pop(self, names: Registers) -> None:
        for name, word in zip(names, self.pop(len(names)), strict=True):
            if name == "pc":
                self.return_to(word)
            else:
                self.set_register(name, word)

    def save_link(self, link: Pointer) -> None:
        self.registers["lr"] = link

    def jump_to_function(self, name: str) -> None:
        # A linker may send a distant call through r12.
        self.registers["r12"] = variable("r12", 32)
        super().jump_to_function(name)

    def do_bl(self, name: Symbol) -> None:
        self.call(name)

    def do_b(self, target: Symbol) -> None:
        (self.jump if target[:1].isdigit() else self.jump_to_function)(target)

    def do_bx(self, link: str) -> None:
        self.return_to(self.get(link))

    def do_bne(self, target: Symbol) -> None:
        self.branch(target, self.registers["zero flag"], True)

    def do_beq(self, target: Symbol) -> None:
        self.branch(target, self.registers["zero flag"], False)


class CortexM3(Arm):
    """Its long multiplications end early for small operands."""

    def multiply_long(self, outs: tuple[str, str], a: str, b: str, weights: list[int]) -> None:
        operands = [a, b, *outs[: len(weights)]]
        if not self.is_vartime and any(isinstance(self.get(name), Node) for name in operands):
            raise Unproved("a long multiplication's time depends on an operand", CONSTANT_TIME)
        super().multiply_long(outs, a, b, weights)
