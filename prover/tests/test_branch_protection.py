"""What CET, BTI and PAC ask of the kernels. That each return matches its call is proved."""

import re

import pytest

from ovalis_prover.listing import Listing, sources

LANDING_PADS = {"x86_64": "endbr64", "aarch64": "hint #34"}
SIGN, CHECK = "hint #25", "hint #29"
ROUTINE = re.compile(r'fn (\w+)\(.*\n *core::arch::naked_asm!\("\n([^"]*)".*\n')


@pytest.mark.parametrize("processor", LANDING_PADS)
def test_every_kernel_suits_branch_protection(generator, processor):
    source = "".join(sources(generator, processor).values())
    routines = ROUTINE.findall(source)
    assert len(routines) == source.count("naked_asm!") > 0
    in_statics = set(re.findall(r"\w+", ROUTINE.sub("", source)))
    in_calls = set(re.findall(r"= sym (\w+)", source))
    for name, text in routines:
        lines = [line.strip() for line in text.strip().splitlines()]
        # Rust may reach even a kernel that it calls by name through a pointer, in the GOT.
        if name in in_statics or name not in in_calls:
            assert lines[0] == LANDING_PADS[processor], name
        if "x30" in text:
            assert (lines[1], lines[-2]) == (SIGN, CHECK), name


@pytest.mark.parametrize(
    "emitted, read",
    [
        ("endbr64; clc; ret", "clc; ret"),
        (f"hint #34; {SIGN}; mov x0, x1; {CHECK}; ret", "hint #34; mov x0, x1; ret"),
        # These reach the models, which know none of the three instructions.
        ("clc; endbr64; ret", None),
        (f"hint #34; {SIGN}; ret", None),
        (f"hint #34; {CHECK}; ret", None),
        (f"hint #34; sub sp, sp, #16; {SIGN}; add sp, sp, #16; {CHECK}; ret", None),
        (f"hint #34; {SIGN}; sub sp, sp, #16; {CHECK}; add sp, sp, #16; ret", None),
        (f"hint #34; {SIGN}; b.ne 2f; ret; 2:; {CHECK}; ret", None),
    ],
)
def test_the_prover_passes_over_only_what_is_in_its_place(emitted, read):
    text = emitted.replace("; ", "\n        ")
    source = f'fn kernel() {{\n    core::arch::naked_asm!("\n        {text}\n    ")\n}}\n'
    assert "; ".join(Listing.read(source).functions["kernel"].statements()) == (read or emitted)
