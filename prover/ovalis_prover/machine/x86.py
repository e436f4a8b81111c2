"""x86-64's general registers, in Intel syntax, under the System V convention.

The carry, overflow and zero flags are followed, the second only as ADX uses it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..failure import MEMORY, Unproved
from ..graph import (
    Value,
    bit_and,
    bit_or,
    bit_xor,
    complement,
    funnel,
    low,
    product,
    select,
    shift_left,
    shift_right,
)
from ..listing import Listing
from .core import Machine
from .syntax import DECIMAL, NUMBER, Symbol
from .values import Flag, Pointer, Region, Word, add, data, subtract


class Address(NamedTuple):
    base: str
    offset: int


class Half(NamedTuple):
    """A register's low 32 bits."""

    register: str


Place = str | Address
Operand = Place | int


def parse_operand(text: str) -> Operand | Half:
    if address := re.fullmatch(rf"(?:\w+ ptr )?\[(\w+)(?: \+ (-?{DECIMAL}))?\]", text):
        base = General.register_or_symbol(address[1])
        return base if isinstance(base, Symbol) else Address(base, int(address[2] or 0) % 2**64)
    if re.fullmatch(NUMBER, text):
        return int(text, 0) % 2**64
    if half := re.fullmatch(r"e([abcd]x|[sd]i|bp)|r([89]|1[0-5])d", text):
        return Half(f"r{half[1] or half[2]}")
    return General.register_or_symbol(text)


class General(Machine):
    BITS = 64
    ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
    PRESERVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
    REGISTERS = (*ARGUMENTS, *PRESERVED, "rax", "r10", "r11")
    RESULT = "rax"
    ABI = "sysv64"
    STACK = "rsp"

    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self.registers["overflow"] = None

    @classmethod
    def parse(cls, mnemonic: str, operands: list[str]) -> tuple[str, Sequence[Any]]:
        parsed = [parse_operand(text) for text in operands]
        if any(re.match(r"(?!qword)\w+ ptr", text) for text in operands):
            return "unknown", ()
        return {"jne": "jnz", "je": "jz"}.get(mnemonic, mnemonic), parsed

    def locate(self, address: Address) -> Word:
        return add(self.registers[address.base], address.offset, 0, 64)[0]

    def get(self, operand: Operand | Half) -> Word:
        if isinstance(operand, str):
            word: Word = self.registers[operand]
            return word
        if isinstance(operand, Address):
            return self.memory.load(self.locate(operand))
        return operand if isinstance(operand, int) else low(self.value(operand.register), 32)

    def value(self, operand: Operand | Half) -> Value:
        return data(self.get(operand))

    def put(self, out: Place | Half, word: Word) -> None:
        if isinstance(out, Address):
            self.memory.store(self.locate(out), word)
        elif isinstance(out, Half):
            self.set_register(out.register, low(data(word), 32))
        else:
            self.set_register(out, word)

    def set_flags(self, result: Word | None, carry: Flag, overflow: Flag = None) -> None:
        registers = self.registers
        registers["zero flag"], registers["carry"], registers["overflow"] = result, carry, overflow

    def put_result(self, out: Place | Half, word: Word, carry: Flag, overflow: Flag = None) -> None:
        self.put(out, word)
        self.set_flags(word, carry, overflow)

    def do_mov(self, out: Place | Half, a: Operand) -> None:
        self.put(out, self.get(a))

    def do_lea(self, out: Place, address: Address) -> None:
        self.put(out, self.locate(address))

    def do_add(self, out: Place, b: Operand) -> None:
        self.put_result(out, *add(self.get(out), self.get(b), 0, 64))

    def do_adc(self, out: Place, b: Operand) -> None:
        self.put_result(out, *add(self.get(out), self.get(b), self.registers["carry"], 64))

    def add_on_chain(self, flag: str, out: Place, b: Operand) -> None:
        word, self.registers[flag] = add(self.get(out), self.get(b), self.registers[flag], 64)
        self.put(out, word)

    def do_adcx(self, out: Place, b: Operand) -> None:
        self.add_on_chain("carry", out, b)

    def do_adox(self, out: Place, b: Operand) -> None:
        self.add_on_chain("overflow", out, b)

    def do_sub(self, out: Place, b: Operand) -> None:
        self.put_result(out, *subtract(self.get(out), self.get(b), 0, 64))

    def do_sbb(self, out: Place, b: Operand) -> None:
        # A register less itself is zero, whatever it holds.
        terms = (0, 0) if out == b else (self.get(out), self.get(b))
        self.put_result(out, *subtract(*terms, self.registers["carry"], 64))

    def do_cmp(self, a: Operand, b: Operand) -> None:
        self.set_flags(*subtract(self.get(a), self.get(b), 0, 64))

    def do_dec(self, out: Place) -> None:
        word = subtract(self.get(out), 1, 0, 64)[0]
        self.put(out, word)
        self.registers["zero flag"], self.registers["overflow"] = word, None

    def do_clc(self) -> None:
        self.registers["carry"] = 0

    def do_and(self, out: Place, b: Operand) -> None:
        if out != "rsp":
            return self.put_result(out, bit_and(self.value(out), self.value(b)), 0, 0)
        # Rounding the stack pointer down starts a region at an unknown distance below it.
        alignment = -b % 2**64 if isinstance(b, int) else 0
        if alignment not in (16, 32, 64):
            raise Unproved("the stack pointer leaves the stack", MEMORY)
        self.stacks.append(Region("the aligned stack", 0, 0, True, alignment))
        self.put_result(out, Pointer(self.stacks[-1], 0), 0, 0)

    def do_test(self, a: Operand, b: Operand) -> None:
        word = self.get(a)
        if isinstance(word, Pointer) and isinstance(b, int) and b < word.region.alignment:
            word = word.offset
        self.set_flags(bit_and(data(word), self.value(b)), 0, 0)

    def do_andn(self, out: Place, a: Operand, b: Operand) -> None:
        self.put_result(out, bit_and(complement(self.value(a), 64), self.value(b)), 0, 0)

    def do_or(self, out: Place, b: Operand) -> None:
        self.put_result(out, bit_or(self.value(out), self.value(b)), 0, 0)

    def do_xor(self, out: Place | Half, b: Operand | Half) -> None:
        word = 0 if out == b else bit_xor(self.value(out), self.value(b))
        self.put_result(out, low(word, 32) if isinstance(out, Half) else word, 0, 0)

    def do_shl(self, out: Place, by: int) -> None:
        self.put(out, shift_left(self.value(out), by % 64, 64))
        self.set_flags(None, None)

    def do_shr(self, out: Place, by: int) -> None:
        self.put(out, shift_right(self.value(out), by % 64))
        self.set_flags(None, None)

    def do_rcr(self, out: Place, by: int) -> None:
        if by != 1:
            self._unknown()
        word = self.value(out)
        self.put(out, funnel(data(self.registers["carry"]), word, 1, 64))
        self.registers["carry"], self.registers["overflow"] = low(word, 1), None

    def do_btr(self, out: str, bit: int) -> None:
        word = self.value(out)
        self.put(out, bit_and(word, complement(1 << bit % 64, 64)))
        self.set_flags(None, low(shift_right(word, bit % 64), 1))

    def do_imul(self, out: Place, b: Operand) -> None:
        self.put(out, low(product(self.value(out), self.value(b)), 64))
        self.set_flags(None, None)

    def do_mulx(self, high: str, bottom: str, b: Operand) -> None:
        whole = product(self.value("rdx"), self.value(b))
        self.put(bottom, low(whole, 64))
        self.put(high, shift_right(whole, 64))

    def do_cmovc(self, out: Place, b: Operand) -> None:
        self.put(out, select(data(self.registers["carry"]), self.value(b), self.value(out)))

    def do_cmovnz(self, out: Place, b: Operand) -> None:
        self.put(out, select(self.is_nonzero(), self.value(b), self.value(out)))

    def do_push(self, a: Operand) -> None:
        self.push([self.get(a)])

    def do_pop(self, out: Place) -> None:
        self.put(out, self.pop(1)[0])

    def do_leave(self) -> None:
        self.do_mov("rsp", "rbp")
        self.do_pop("rbp")

    def save_link(self, link: Pointer) -> None:
        self.push([link])

    def do_call(self, name: Symbol) -> None:
        self.call(name)

    def do_ret(self) -> None:
        self.return_to(self.pop(1)[0])

    def do_jnz(self, target: Symbol) -> None:
        self.branch(target, self.registers["zero flag"], True)

    def do_jz(self, target: Symbol) -> None:
        self.branch(target, self.registers["zero flag"], False)
