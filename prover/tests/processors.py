"""What the models are compared with: this host for x86-64, and Unicorn for the others.

A state gives an integer for each of a model's registers, under the model's name for it. As in the
models, "zero flag" is 0 when the flag is set.
"""

import ctypes
import mmap
import platform
from pathlib import Path

import unicorn
from assembler import assemble
from cases import Case
from unicorn import arm64_const, arm_const, riscv_const

ARENA_BYTES = 1 << 20


class Emulator:
    """Like `Host`, it has its registers' `widths`, the address of an `arena`, and `run`."""

    CODE, arena = 0x1_0000, 0x2000_0000
    ZERO, CARRY = 30, 29

    def __init__(self, options, cases, engine, numbers, widths, flags=None, is_thumb=False):
        code, self.spans = assemble(options, cases, "nop")
        self.engine, self.is_thumb, self.flags = engine, is_thumb, flags
        self.names, self.widths = list(numbers), widths
        self.numbers = [*numbers.values(), *([flags] if flags else [])]
        engine.mem_map(self.CODE, len(code) + 0x1000 & -0x1000)
        engine.mem_write(self.CODE, code)
        self.memory = mmap.mmap(-1, ARENA_BYTES)
        permissions = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        engine.mem_map_ptr(self.arena, ARENA_BYTES, permissions, _address_of(self.memory))
        self.state = {}

    def run(self, index, state, memory):
        changes = [
            (number, state[name])
            for name, number in zip(self.names, self.numbers, strict=False)
            if state[name] != self.state.get(name)
        ]
        if self.flags:
            flags = (not state["zero flag"]) << self.ZERO | state["carry"] << self.CARRY
            changes.append((self.flags, flags))
        self.engine.reg_write_batch(changes)
        self.memory[: len(memory)] = memory
        start, end = (self.CODE + offset for offset in self.spans[index])
        self.engine.emu_start(start | self.is_thumb, end, count=1_000_000)
        values = self.engine.reg_read_batch(self.numbers)
        self.state = dict(zip(self.names, values, strict=False))
        if self.flags:
            self.state["zero flag"] = ~values[-1] >> self.ZERO & 1
            self.state["carry"] = values[-1] >> self.CARRY & 1
        return self.state, self.memory[: len(memory)]


def _address_of(memory):
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _numbers(constants, prefix, names):
    return {name: getattr(constants, prefix + name.upper()) for name in names}


def arm(triple, cpu, model, cases):
    is_thumb = triple.startswith("thumb")
    engine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB * is_thumb)
    engine.ctl_set_cpu_model(getattr(arm_const, f"UC_CPU_ARM_{cpu}"))
    numbers = _numbers(arm_const, "UC_ARM_REG_", [*model.REGISTERS, "sp"])
    widths = dict.fromkeys(numbers, 32) | {"carry": 1, "zero flag": 1}
    flags = arm_const.UC_ARM_REG_APSR_NZCV
    return Emulator([f"-triple={triple}"], cases, engine, numbers, widths, flags, is_thumb)


def aarch64(model, cases):
    engine = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
    vectors = dict.fromkeys((f"v{n}" for n in range(32)), 128)
    widths = dict.fromkeys([*model.REGISTERS, "sp"], 64) | vectors
    numbers = _numbers(arm64_const, "UC_ARM64_REG_", widths)
    widths |= {"carry": 1, "zero flag": 1}
    flags = arm64_const.UC_ARM64_REG_NZCV
    return Emulator(["-triple=aarch64"], cases, engine, numbers, widths, flags)


def riscv32(model, cases):
    engine = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)
    numbers = _numbers(riscv_const, "UC_RISCV_REG_", [*model.REGISTERS, "sp"])
    options = ["-triple=riscv32", "-mattr=+m"]
    return Emulator(options, cases, engine, numbers, dict.fromkeys(numbers, 32))


def host_features():
    information = Path("/proc/cpuinfo")
    is_known = platform.machine() == "x86_64" and information.exists()
    return set(information.read_text().split()) if is_known else set()


class Host:
    """Loads a state into the registers, jumps to a case, and stores them when it jumps back."""

    OPTIONS = ["-triple=x86_64", "-x86-asm-syntax=intel"]
    FLAGS = {"carry": 0, "zero flag": 6, "overflow": 11}
    # A signal's handler would run below the case's stack pointer.
    SIGNAL_BYTES = 1 << 16

    def __init__(self, model, cases, has_avx512):
        words = dict.fromkeys([*model.REGISTERS, "rsp"], 64)
        count, bits, prefix = (32, 512, "zmm") if has_avx512 else (16, 256, "ymm")
        vectors = dict.fromkeys((f"v{n}" for n in range(count)), bits)
        masks = dict.fromkeys((f"k{n}" for n in range(8 if has_avx512 else 0)), 16)
        self.widths = words | vectors | masks | dict.fromkeys(self.FLAGS, 1)
        self.slots, size = {}, 0
        for name, width in (words | vectors | masks | {"flags": 64}).items():
            self.slots[name] = slice(size, size + width // 8)
            size += width // 8

        def slot(name):
            return f"[rip + .Lstate + {self.slots[name].start}]"

        moves = [("vmovups", prefix + name[1:], slot(name)) for name in vectors]
        moves += [("kmovw", name, slot(name)) for name in masks]
        moves += [("mov", name, slot(name)) for name in words]
        harness = [
            *(f"push {name}" for name in model.PRESERVED),
            "mov [rip + .Lstack], rsp; mov [rip + .Lentry], rdi",
            f"push qword ptr {slot('flags')}; popfq",
            *(f"{move} {register}, {place}" for move, register, place in moves),
            "jmp qword ptr [rip + .Lentry]; .Lback:",
            *(f"{move} {place}, {register}" for move, register, place in moves),
            f"mov rsp, [rip + .Lstack]; pushfq; pop qword ptr {slot('flags')}; vzeroupper",
            *(f"pop {name}" for name in reversed(model.PRESERVED)),
            # The data has a page of its own, or each store would look like a change of code.
            f"ret; .p2align 12; .Lstack: .quad 0; .Lentry: .quad 0; .Lstate: .zero {size}",
        ]
        code, self.spans = assemble(self.OPTIONS, [*cases, Case(harness)], "jmp .Lback")
        self.code = mmap.mmap(-1, len(code), prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
        self.code.write(code)
        start, end = self.spans[-1]
        self.state = slice(end - size, end)
        self.enter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(_address_of(self.code) + start)
        self.memory = mmap.mmap(-1, self.SIGNAL_BYTES + ARENA_BYTES)
        self.arena = _address_of(self.memory) + self.SIGNAL_BYTES

    def run(self, index, state, memory):
        zero = 1 << self.FLAGS["zero flag"]
        state = state | {"flags": zero ^ sum(state[name] << at for name, at in self.FLAGS.items())}
        self.code[self.state] = b"".join(
            state[name].to_bytes(at.stop - at.start, "little") for name, at in self.slots.items()
        )
        used = slice(self.SIGNAL_BYTES, self.SIGNAL_BYTES + len(memory))
        self.memory[used] = memory
        self.enter(_address_of(self.code) + self.spans[index][0])
        stored = self.code[self.state]
        after = {name: int.from_bytes(stored[at], "little") for name, at in self.slots.items()}
        flags = zero ^ after.pop("flags")
        return after | {name: flags >> at & 1 for name, at in self.FLAGS.items()}, self.memory[used]
