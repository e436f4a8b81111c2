"""The proofs of the binary-field kernels: their model agrees with processors, and they can fail."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache, reduce
from operator import xor
from pathlib import Path
from random import Random

import pytest

from ovalis_prover.binary import assembly, claims, mutations
from ovalis_prover.binary.contracts import Product, Square
from ovalis_prover.binary.forms import constant, number, ones
from ovalis_prover.failure import ARITHMETIC, CALLING_CONVENTION, CONSTANT_TIME, MEMORY, Unproved
from ovalis_prover.graph import cut, join
from ovalis_prover.listing import Listing, generate

LIBRARY = Path(__file__).parents[2] / "crates/ovalis/src/arch/binary"
TARGETS = {
    "x86_64": "x86_64",
    "aarch64": "aarch64",
    "cortex-m4": "arm fast 256",
    "riscv32": "riscv32 small 256",
}
MUL, SQUARE = "gf_131_8_3_2_0_mul", "gf_131_8_3_2_0_square"


@cache
def generated(processor):
    if "OVALIS_GEN" not in os.environ:
        pytest.skip("OVALIS_GEN does not name the generator")
    files = generate(Path(os.environ["OVALIS_GEN"]), *TARGETS[processor].split())
    return files["carryless.rs"]


def runs(processor, listing, name):
    [claim] = [claim for claim in claims(processor, listing) if claim.kernel == name]
    return list(claim.runs(listing))


def prove(processor, listing, name):
    for run in runs(processor, listing, name):
        run.check()


def with_text(listing, name, text):
    """A new function gets a product's signature."""
    model = listing.functions.get(name, listing.functions[MUL])
    function = replace(model, name=name, text=text)
    return Listing({**listing.functions, name: function}, listing.declarations)


def edited(processor, name, pattern, replacement):
    listing = generated(processor)
    text, count = re.subn(pattern, replacement, listing.functions[name].text, count=1)
    assert count == 1
    return with_text(listing, name, text)


def carryless(a, b):
    return reduce(xor, (a << position for position in ones(b)), 0)


@pytest.mark.parametrize("processor", TARGETS)
def test_every_function_is_proved(processor):
    listing, proved = generated(processor), []
    for claim in claims(processor, listing):
        [run] = claim.runs(listing)
        run.check()
        proved.append(claim.kernel)
    assert sorted(proved) == sorted(listing.functions)


# The model against processors.

DRIVER = """
#![no_std]
#![no_main]
#![allow(warnings)]
use arch::Word;
use core::%(intrinsics)s::*;
use core::mem::MaybeUninit;
use portable::{spread, word_product};

#[path = "%(library)s/portable.rs"]
mod portable;
mod tuning { pub const CONSTANT_TIME_MULTIPLIER: bool = true; }
mod arch {
    pub type Word = u%(bits)d;
    pub type DoubleWord = u%(double_bits)d;
    pub const WORD_BITS: usize = %(bits)d;
    pub fn wide_product(a: Word, b: Word) -> DoubleWord { a as DoubleWord * b as DoubleWord }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
#[unsafe(no_mangle)]
fn rust_eh_personality() {}

unsafe fn system(call: usize, a: usize, b: usize, c: usize) { core::arch::asm!(%(system)s); }

static mut OUT: [Word; %(length)d] = [0; _];
#[unsafe(no_mangle)]
#[unsafe(naked)]
extern "C" fn _start() { core::arch::naked_asm!("%(call)s {}", sym run) }

unsafe extern "C" fn run() {
    let out = (&raw mut OUT).cast::<Word>();
    %(calls)s
    system(%(write)d, 1, out as usize, size_of::<[Word; %(length)d]>());
    system(%(exit)d, 0, 0, 0);
}
%(functions)s
"""
PLATFORMS = {
    "x86_64": {
        "triple": "x86_64-unknown-linux-gnu",
        "emulator": "qemu-x86_64",
        "intrinsics": "arch::x86_64",
        "call": "call",
        "attribute": '#[target_feature(enable = "avx,pclmulqdq")]',
        "system": '"syscall", inout("rax") call => _, in("rdi") a, in("rsi") b, in("rdx") c, '
        'out("rcx") _, out("r11") _',
        "write": 1,
        "exit": 60,
    },
    "aarch64": {
        "triple": "aarch64-unknown-linux-gnu",
        "emulator": "qemu-aarch64",
        "intrinsics": "arch::aarch64",
        "call": "bl",
        "attribute": '#[target_feature(enable = "neon,aes")]',
        "system": '"svc 0", in("x8") call, inout("x0") a => _, in("x1") b, in("x2") c',
        "write": 64,
        "exit": 93,
    },
    "cortex-m4": {
        "triple": "thumbv7em-none-eabi",
        "emulator": "qemu-arm",
        "intrinsics": "arch",
        "call": "bl",
        "attribute": "",
        "system": '"push {{r7}}", "mov r7, r3", "svc 0", "pop {{r7}}", '
        'in("r3") call, inout("r0") a => _, in("r1") b, in("r2") c',
        "write": 4,
        "exit": 1,
    },
}

# Each takes v3 and v4, and has its smallest and largest immediates.
EXPRESSIONS = {
    "x86_64": [
        *(f"_mm_clmulepi64_si128::<{lanes}>(v3, v4)" for lanes in ("0x00", "0x01", "0x10", "0x11")),
        *(f"_mm_{name}(v3, v4)" for name in ("xor_si128", "unpacklo_epi64", "unpackhi_epi64")),
        *(f"_mm_alignr_epi8::<{by}>(v3, v4)" for by in (0, 3, 8, 15)),
        *(f"_mm_s{way}li_si128::<{by}>(v3)" for way in "lr" for by in (0, 3, 8, 15)),
        *(f"_mm_s{way}li_epi64::<{by}>(v3)" for way in "lr" for by in (0, 1, 63, 64)),
        "_mm_move_epi64(v3)",
        "_mm_cvtsi64_si128(_mm_cvtsi128_si64(v4))",
        "_mm_cvtsi64_si128(0xa000000000000021_u64.cast_signed())",
    ],
    "aarch64": [
        *(
            "vreinterpretq_u64_p128(vmull_p64("
            f"vgetq_lane_u64::<{i}>(v3), vgetq_lane_u64::<{j}>(v4)))"
            for i in (0, 1)
            for j in (0, 1)
        ),
        *(f"{name}_u64(v3, v4)" for name in ("veorq", "vzip1q", "vzip2q")),
        *(f"vextq_u64::<{lane}>(v3, v4)" for lane in (0, 1)),
        *(f"vsetq_lane_u64::<{lane}>(0xa000000000000021, v3)" for lane in (0, 1)),
        *(f"vshlq_n_u64::<{by}>(v3)" for by in (0, 1, 63)),
        *(f"vshrq_n_u64::<{by}>(v3)" for by in (1, 63, 64)),
        "vdupq_n_u64(vgetq_lane_u64::<1>(v4))",
    ],
    "cortex-m4": [
        *(f"v3 {shift} {by}" for shift in ("<<", ">>") for by in (0, 1, 31)),
        "v3 ^ v4",
        "v3 & 0x8badf00d",
        "spread(v3 >> 16)",
        "word_product(v3, v4) as Word",
        "(word_product(v3, v4) >> 32) as Word",
        "(word_product(v3, 0x80000021) >> 7) as Word",
        "(word_product(v3, v3) >> 9) as Word",
    ],
}
AROUND_EXPRESSION = {
    "x86_64": "let v3 = _mm_loadu_si128(v1.cast()); let v4 = _mm_loadu_si128(v2.cast()); "
    "_mm_storeu_si128(v0.cast(), v3); _mm_storeu_si128(v0.add(2).cast(), %s);",
    "aarch64": "let v3 = vld1q_u64(v1); let v4 = vld1q_u64(v2); "
    "vst1q_u64(v0, v3); vst1q_u64(v0.add(2), %s);",
    "cortex-m4": "let v3 = *v1; let v4 = *v2; v0.write(v3); v0.add(1).write(%s);",
}


def as_rust(function, attribute):
    last = "usize" if function.name.endswith("square") else "*const Word"
    head = '#[unsafe(naked)] unsafe extern "C"' if function.is_assembly else f"{attribute} unsafe"
    parameters = f"v0: *mut Word, v1: *const Word, v2: {last}"
    return f"{head} fn {function.name}({parameters}) {{\n{function.text}}}"


def value_of_forms(kernel, forms, a, b):
    """Gives each term the value that `Unknowns` says that it stands for."""
    bits = kernel.word_bits
    a_words, b_words = (cut(x, kernel.words, bits) for x in (a, b))
    products = join((carryless(x, y) for x in a_words for y in b_words), 2 * bits)
    terms = 1 | join([a, b, products], kernel.width) << 1
    return join(((form & terms).bit_count() % 2 for form in forms), 1)


def modelled_calls(listing, kernel, random):
    """Triples of a, b or the number of turns, and the model's output."""
    a, b = (random.getrandbits(kernel.width) for _ in "ab")
    if isinstance(kernel, Square):
        for times in 0, 1, 5:
            yield a, times, kernel.power(listing, constant(a, kernel.width), times)
        return
    unknowns, full = kernel.unknowns(), (1 << kernel.width) - 1
    forms = kernel.call(listing, [unknowns.a, unknowns.b])
    for x, y in (a, b), (full, full):
        output = kernel.call(listing, [constant(x, kernel.width), constant(y, kernel.width)])
        assert number(output) == value_of_forms(kernel, forms, x, y)
        yield x, y, output


def run_driver(folder, processor, settings):
    platform = PLATFORMS[processor]
    command = [folder / "driver"]
    flags = Path("/proc/cpuinfo").read_text().split() if Path("/proc/cpuinfo").exists() else []
    if processor != "x86_64" or not {"avx", "pclmulqdq"} <= set(flags):
        command = [platform["emulator"], "-cpu", "max", *command]
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
    target = ["rustc", "--target", platform["triple"]]
    if not shutil.which("rustc"):
        pytest.skip("rustc is not installed")
    libraries = subprocess.check_output([*target, "--print", "target-libdir"], text=True)
    if not Path(libraries.strip()).exists():
        pytest.skip(f"the Rust target {platform['triple']} is not installed")
    (folder / "driver.rs").write_text(DRIVER % {**platform, **settings, "library": LIBRARY})
    options = "opt-level=1 panic=abort linker=rust-lld relocation-model=static codegen-units=1"
    options = [f"-C{option}" for option in options.split()]
    subprocess.run([*target, *options, "--edition=2024", "driver.rs"], cwd=folder, check=True)
    return subprocess.check_output(command, timeout=20)


@pytest.mark.parametrize("processor", PLATFORMS)
def test_the_model_agrees_with_the_processor(processor, tmp_path):
    listing, random = generated(processor), Random(1)
    bits = Product(processor, "", 1).word_bits
    kernels = [Product(processor, f"product_{words}", words) for words in (1, 2, 3, 4)]
    for exponents in (131, 8, 3, 2, 0), (191, 9, 0), (233, 74, 0):
        name, words = "_".join(map(str, exponents)), -(-exponents[0] // bits)
        kernels.append(Product(processor, f"gf_{name}_mul", words, exponents))
        kernels.append(Square(processor, f"gf_{name}_square", words, exponents))
    for index, expression in enumerate(EXPRESSIONS[processor]):
        text = f"unsafe {{ {AROUND_EXPRESSION[processor] % expression} }}"
        listing = with_text(listing, f"expression_{index}", text)
        kernels.append(Product(processor, f"expression_{index}", 2 if bits == 64 else 1))

    calls, modelled, length = [], [], 0
    for kernel in kernels:
        for a, last, output in modelled_calls(listing, kernel, random):
            first, second = (
                f"const {{ &{[hex(word) for word in cut(x, kernel.words + 1, bits)]} }}.as_ptr()"
                for x in (a, last)
            )
            second = last if isinstance(kernel, Square) else second
            calls.append(f"{kernel.name}(out.add({length}), {first}, {second});".replace("'", ""))
            modelled.append((kernel.name, length * bits, output))
            length += len(output) // bits
    functions = {function for kernel in kernels for function in listing.reached(kernel.name)}
    attribute = PLATFORMS[processor]["attribute"]
    settings = {
        "bits": bits,
        "double_bits": 2 * bits,
        "length": length,
        "calls": "\n".join(calls),
        "functions": "\n".join(as_rust(function, attribute) for function in functions),
    }
    written = run_driver(tmp_path, processor, settings)
    assert len(written) * 8 == length * bits
    real = constant(int.from_bytes(written, "little"), length * bits)
    for name, start, output in modelled:
        assert number(output) == number(real[start : start + len(output)]), name


# Wrong kernels.


@pytest.mark.parametrize("processor", ["x86_64", "aarch64", "riscv32"])
def test_mutants_that_change_a_result_are_rejected(processor):
    listing, random, faults = generated(processor), Random(2), set()
    for name in MUL, SQUARE, "product_3":
        [original] = runs(processor, listing, name)
        lines = listing.functions[name].text.split("\n")
        mutants = [(place, *made) for place, line in enumerate(lines) for made in mutations(line)]
        for place, fault, line in random.sample(mutants, min(len(mutants), 60)):
            text = "\n".join([*lines[:place], line, *lines[place + 1 :]])
            try:
                [run] = runs(processor, with_text(listing, name, text), name)
                run.check()
            except Unproved as failure:
                faults.add(fault)
                assert fault != "a secret branch" or "a branch depends" in str(failure)
            else:
                assert fault != "a secret branch" and run.outputs == original.outputs, line
    assert len(faults) == 5


@pytest.mark.parametrize(
    "processor, name, pattern, replacement, property, reason",
    [
        ("x86_64", MUL, r"v1\.add\(2\)", "v1.add(3)", MEMORY, "past the end of a"),
        ("x86_64", MUL, r"v0\.add\(2\)", "v0.add(0)", MEMORY, "word 2 of out"),
        ("x86_64", MUL, r"v0\.add\(2\)", "v1.add(2)", MEMORY, "writes to a"),
        ("x86_64", MUL, r"v1\.add\(2\)\.cast\(\)", "v1.cast().add(2)", CONSTANT_TIME, "no such"),
        ("x86_64", MUL, "_mm_xor_si128", "_mm_or_si128", CONSTANT_TIME, "no such call"),
        ("x86_64", MUL, r"v0\.add\(2\)\.cast\(\), (v\d+)", r"v0.add(2).cast(), _mm_xor_si128(\1, "
         "_mm_slli_si128::<8>(v3))", ARITHMETIC, "after the result"),
        ("x86_64", MUL, r"<0x00>\(v3", "<0x00>(_mm_slli_epi64::<1>(v3)", ARITHMETIC, "whole words"),
        ("x86_64", SQUARE, r"<0x00>\(v5, v5", "<0x00>(v3, v3", ARITHMETIC, "coefficient"),
        ("x86_64", SQUARE, r"cast\(\), v5", "cast(), v3", ARITHMETIC, "what the loop leaves"),
        ("x86_64", SQUARE, "mut v5 = v3", "mut v5 = v4", ARITHMETIC, "does not start"),
        ("x86_64", SQUARE, r" v5 = _mm", " let v5 = _mm", ARITHMETIC, "coefficient"),
        ("x86_64", SQUARE, "v7 = v7 - 1", "v7 = v2 - 1", CONSTANT_TIME, "no such use"),
        ("x86_64", SQUARE, "v7 = v7 - 1;", "", ARITHMETIC, "as often"),
        ("x86_64", SQUARE, "v7 = v7 - 1", "let v7 = v7 - 1", ARITHMETIC, "as often"),
        ("x86_64", SQUARE, "let nonzero = v7 != 0;", "", ARITHMETIC, "as often"),
        ("x86_64", SQUARE, "if nonzero {((?s:.*)break; } })\n *}", r"\1", ARITHMETIC, "no turn"),
        ("riscv32", SQUARE, "loop {", "loop { v0.write(v3);", MEMORY, "v0 has no value"),
        ("riscv32", SQUARE, r"v8 != 0;", "v3 != 0;", CONSTANT_TIME, "a branch depends"),
        ("riscv32", SQUARE, "0xffff", "0x1ffff", CONSTANT_TIME, "spread"),
        ("riscv32", MUL, r"\[Word; 10\]", "[Word; 9]", MEMORY, "past the end of the frame"),
        ("riscv32", MUL, r"product_5\(.*", "", MEMORY, "uninitialised"),
        ("riscv32", MUL, "product_5", MUL, CALLING_CONVENTION, "cannot be called"),
        ("riscv32", MUL, r"frame\.add\(8\)", "frame.add(v3)", CONSTANT_TIME, "an address"),
        ("riscv32", MUL, "let v4", "return; let v4", CONSTANT_TIME, "no statement"),
        ("cortex-m4", "product_2", r"\(v0, v1", "(v0, v0.add(2)", MEMORY, "overlaps"),
        ("cortex-m4", "product_1_by_combs", r"ldr r1, \[r1, #0\]", "mov r1, r4", MEMORY, "on r4"),
        ("cortex-m4", "product_1_by_combs", "eors r6, r6, r2", "", ARITHMETIC, "not that of"),
    ],
)  # fmt: skip
def test_a_fault_is_rejected(processor, name, pattern, replacement, property, reason):
    with pytest.raises(Unproved, match=reason) as failure:
        prove(processor, edited(processor, name, pattern, replacement), name)
    assert failure.value.property == property


def test_a_count_that_can_reach_16_is_rejected():
    """Without one masking, two products that each count to 8 at bit 31 are added."""
    name = "product_1_by_combs"
    mask = r"and r7, r7, r3, lsl #3\s+and r2, r2, r3, lsl #3"
    listing = edited("cortex-m4", name, mask, "")
    product = assembly.run("cortex-m4", listing, name, 1)
    assert product.evaluate(0x12345678, 0x9ABCDEF0) == carryless(0x12345678, 0x9ABCDEF0)
    assert product.evaluate(0xFFFFFFFF, 0xFFFFFFFF) != carryless(0xFFFFFFFF, 0xFFFFFFFF)
    for caller in name, "product_1":
        with pytest.raises(Unproved, match="bit 3 of word 1 may hold a carry"):
            prove("cortex-m4", listing, caller)


def test_long_multiplications_are_rejected_where_their_time_varies():
    with pytest.raises(Unproved) as failure:
        prove("cortex-m3", generated("cortex-m4"), "product_5")
    assert failure.value.property == CONSTANT_TIME


@pytest.mark.parametrize(
    "name, old, new",
    [
        (MUL, "[131, 8, 3, 2, 0]", "[131, 8, 3, 1, 0]"),
        (SQUARE, "[131, 8, 3, 2, 0]", "[131, 8, 3, 1, 0]"),
        (MUL, "[131, 8, 3, 2, 0]", "[131, 8, 8, 2, 0]"),
        ("product_3", "product_3, product_4", "product_4, product_3"),
        (MUL, "#[allow(clippy::assign_op_pattern)]", "#[cfg(test)]"),
    ],
)
def test_a_wrong_declaration_is_rejected(name, old, new):
    listing = generated("x86_64")
    with pytest.raises(Unproved):
        prove("x86_64", Listing(listing.functions, listing.declarations.replace(old, new)), name)
