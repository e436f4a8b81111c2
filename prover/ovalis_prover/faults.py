"""The faults that are planted in a kernel's text, to show that the prover can fail."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

DROPPED_CARRY = "a dropped carry"
SWAPPED_REGISTER = "a swapped register"
WRONG_CONSTANT = "a wrong constant"
MISSING_SUBTRACTION = "a missing last subtraction"
SECRET_BRANCH = "a secret branch"
FAULTS = (DROPPED_CARRY, SWAPPED_REGISTER, WRONG_CONSTANT, MISSING_SUBTRACTION, SECRET_BRANCH)

Edit = dict[int, str]
"""New lines, by their places."""

_CARRIES = [
    (r"^adc(s?) ", r"add\1 "),
    (r"^sb[bc](s?) ", r"sub\1 "),
    (r"^adcx (\w+), .*", ""),
    (r"^umaal ", "umull "),
    (r"^sltu (\w+),.*", r"li \1, 0"),
    (r"^((?:vpsrlq|ushr) .*?)(29|52)$", r"\g<1>63"),
]

_LAST_SUBTRACTIONS = {
    "x86_64": [(r"^cmovc ", "mov "), (r"^cmovnz .*", ""), (r"^and (r(?!sp)\w+),.*", r"mov \1, 0")],
    "aarch64": [
        (r"^csel (\w+), \w+, (\w+), .*", r"mov \1, \2"),
        (r"^and (x\d+),.*", r"mov \1, xzr"),
    ],
    "riscv32": [(r"^and (\w+),.*", r"li \1, 0")],
    "cortex": [
        (r"^ands? (\w+),.*", r"movs \1, #0"),
        (r"^sbc (\w+), \1, \1$", r"movs \1, #0"),
        (r"^(?:sbcs? (\w+), \w+, #0|sub (\w+), \w+, #1)$", r"movs \1\2, #0"),
    ],
}
"""Each makes the choice of whether to subtract p always fall one way."""

_ESTIMATES = [(r"^vpmadd52huq .*", ""), (r"^((?:vpsrlq|ushr) .*?)29$", r"\g<1>63")]
"""In lanes a sum loses an estimated multiple of p. These make the estimate zero."""

_BRANCHES = {
    "x86_64": (
        r"(?:adc|sbb|mulx) (\w+)",
        "test {0}, {0}; jz 9f; 9:",
        "mov rax, qword ptr [rdx]",
        "rax",
    ),
    "aarch64": (
        r"(?:adcs|sbcs|umulh) (\w+)",
        "subs xzr, {0}, #0; b.ne 9f; 9:",
        "ldr x9, [x2]",
        "x9",
    ),
    "riscv32": (r"(?:sltu|mul|and) (\w+)", "bnez {0}, 9f; 9:", None, None),
    "cortex": (
        r"(?:adcs|sbcs|umaal|umull|muls?|ands) (\w+)",
        "cmp {0}, #0; bne 9f; 9:",
        None,
        None,
    ),
}
"""What gives a secret word, how to branch on it, and else how to load one from the first input."""

_REGISTER = re.compile(r"\b([xyz]mm|[vxast]|r(?=\d))\d+\b|\b(r)(?:[abcd]x|[sd]i|bp)\b")


def _replaced(lines: Sequence[str], rules: Sequence[tuple[str, str]]) -> Edit:
    return {
        place: re.sub(pattern, new, line)
        for place, line in enumerate(lines)
        for pattern, new in rules
        if re.search(pattern, line)
    }


def _swaps(lines: Sequence[str]) -> Iterator[Edit]:
    """An instruction's last register becomes one that the instruction before it names."""
    for place in range(1, len(lines)):
        own = list(_REGISTER.finditer(lines[place]))
        for other in _REGISTER.finditer(lines[place - 1]) if len(own) > 1 else ():
            last = own[-1]
            if other[0] != last[0] and (other[1] or "r") == (last[1] or "r"):
                yield {place: lines[place][: last.start()] + other[0] + lines[place][last.end() :]}


def _constants(lines: Sequence[str]) -> Iterator[Edit]:
    """An immediate grows by one, or an offset by a word or a vector."""
    for place, line in enumerate(lines):
        if found := re.search(r"(?<=[ #])(\d+)(\]|\(\w+\))?$", line):
            for step in (4, 8, 16, 32, 64) if found[2] else (1,):
                yield {place: f"{line[: found.start()]}{int(found[1]) + step}{found[2] or ''}"}


def in_assembly(processor: str, fault: str, lines: Sequence[str]) -> list[Edit]:
    """Every way to plant the fault in a function, whose lines have no indentation."""
    family = processor.partition("-")[0]
    if fault == DROPPED_CARRY:
        return [{place: line} for place, line in _replaced(lines, _CARRIES).items()]
    if fault == SWAPPED_REGISTER:
        return list(_swaps(lines))
    if fault == WRONG_CONSTANT:
        return list(_constants(lines))
    has_lanes = any(re.match(r"vpaddq|add v", line) for line in lines)
    if fault == MISSING_SUBTRACTION:
        if has_lanes:
            return [dict([first]) for first in sorted(_replaced(lines, _ESTIMATES).items())[:1]]
        changes = _replaced(lines, _LAST_SUBTRACTIONS[family])
        starts = [n for n, line in enumerate(lines) if re.match(r"subs? (?!r?sp)", line)]
        tails = ({n: line for n, line in changes.items() if n > start} for start in starts[::-1])
        return [edit for edit in [*tails, changes] if edit][:1]
    pattern, branch, load, register = _BRANCHES[family]
    found = [(place, re.match(pattern, line)) for place, line in enumerate(lines)]
    edits = [{n: f"{lines[n]}; {branch.format(match[1])}"} for n, match in found if match]
    return edits or ([{1: f"{load}; {branch.format(register)}; {lines[1]}"}] if load else [])
