"""RV32IM."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ..graph import (
    bit_and,
    bit_or,
    bit_xor,
    is_less,
    low,
    product,
    shift_left,
    shift_right,
    shift_right_signed,
)
from .core import Machine
from .syntax import DECIMAL, NUMBER, Symbol, below
from .values import Nonzero, Pointer, Word, add, data, subtract

_SAVED = [f"s{index}" for index in range(12)]
_ARGUMENTS = [f"a{index}" for index in range(8)]


class RiscV(Machine):
    BITS = 32
    REGISTERS = (*_SAVED, *_ARGUMENTS, *(f"t{index}" for index in range(7)), "ra", "gp", "tp")
    ARGUMENTS = _ARGUMENTS
    PRESERVED = (*_SAVED, "gp", "tp")
    RESULT = "a0"
    RESERVED = ("gp", "tp")

    @classmethod
    def parse(cls, mnemonic: str, operands: list[str]) -> tuple[str, Sequence[Any]]:
        parsed: list[str | int] = []
        for text in operands:
            if address := re.fullmatch(rf"(-?{DECIMAL})\((\w+)\)", text):
                parsed += [cls.register_or_symbol(address[2]), int(address[1]) % 2**32]
            elif re.fullmatch(f"{NUMBER}|zero", text):
                parsed.append(0 if text == "zero" else int(text, 0) % 2**32)
            else:
                parsed.append(cls.register_or_symbol(text))
        return {"addi": "add", "li": "mv"}.get(mnemonic, mnemonic), parsed

    def get(self, operand: str | int) -> Word:
        word: Word = operand if isinstance(operand, int) else self.registers[operand]
        return word

    def save_link(self, link: Pointer) -> None:
        self.registers["ra"] = link

    def do_call(self, name: Symbol) -> None:
        self.call(name)

    def do_ret(self) -> None:
        self.return_to(self.registers["ra"])

    def do_bnez(self, tested: str, target: Symbol) -> None:
        self.branch(target, self.get(tested), True)

    def do_lw(self, out: str, base: str, offset: int) -> None:
        self.set_register(out, self.memory.load(add(self.get(base), offset, 0, 32)[0]))

    def do_sw(self, source: str | int, base: str, offset: int) -> None:
        self.memory.store(add(self.get(base), offset, 0, 32)[0], self.get(source))

    def do_mv(self, out: str, a: str | int) -> None:
        self.set_register(out, self.get(a))

    def do_add(self, out: str, a: str | int, b: str | int) -> None:
        self.set_register(out, add(self.get(a), self.get(b), 0, 32)[0])

    def do_sub(self, out: str, a: str | int, b: str | int) -> None:
        self.set_register(out, subtract(self.get(a), self.get(b), 0, 32)[0])

    def do_sltu(self, out: str, a: str | int, b: str | int) -> None:
        self.set_register(out, is_less(data(self.get(a)), data(self.get(b)), 32))

    def do_and(self, out: str, a: str | int, b: str | int) -> None:
        self.set_register(out, bit_and(data(self.get(a)), data(self.get(b))))

    def do_or(self, out: str, a: str | int, b: str | int) -> None:
        self.set_register(out, bit_or(data(self.get(a)), data(self.get(b))))

    def do_xor(self, out: str, a: str | int, b: str | int) -> None:
        x, y = self.get(a), self.get(b)
        if isinstance(x, Pointer) and isinstance(y, Pointer):
            self.set_register(out, 0 if subtract(x, y, 0, 32)[0] == 0 else Nonzero())
        else:
            self.set_register(out, bit_xor(data(x), data(y)))

    def do_mul(self, out: str, a: str | int, b: str | int) -> None:
        self.set_register(out, low(product(data(self.get(a)), data(self.get(b))), 32))

    def do_mulhu(self, out: str, a: str | int, b: str | int) -> None:
        self.set_register(out, shift_right(product(data(self.get(a)), data(self.get(b))), 32))

    def do_slli(self, out: str, a: str | int, by: int) -> None:
        self.set_register(out, shift_left(data(self.get(a)), below(32, by), 32))

    def do_srli(self, out: str, a: str | int, by: int) -> None:
        self.set_register(out, shift_right(data(self.get(a)), below(32, by)))

    def do_srai(self, out: str, a: str | int, by: int) -> None:
        self.set_register(out, shift_right_signed(data(self.get(a)), below(32, by), 32))
