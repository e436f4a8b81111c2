"""Faults to plant in a line of a Rust kernel, which the proof must then reject."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

Replacement = str | Callable[[re.Match[str]], str]

_WORD = r"(?:v\d+|\*\w+\.add\(\d+\))"
# v0, v1 and v2 are the parameters.
_LOCAL = r"v(?![012]\b)\d+"


def _neighbour(found: re.Match[str]) -> str:
    index = int(found[1])
    return f"v{index - 1 if index > 3 else index + 1}"


def _flipped(found: re.Match[str]) -> str:
    return hex(int(found[0], 0) ^ 1) if "x" in found[0] else str(int(found[0]) ^ 1)


def _branch_on(test: str) -> str:
    return rf"\1let nonzero = {test} != 0; if nonzero {{ }} \2"


_RULES: dict[str, list[tuple[str, Replacement]]] = {
    "a dropped carry": [
        (rf"({_WORD}) \^ {_WORD}", r"\1"),
        (r"(?:_mm_xor_si128|veorq_u64)\((v\d+), v\d+\)", r"\1"),
    ],
    "a swapped register": [
        (rf"\b(?={_LOCAL})v(\d+)\b(?! =)", _neighbour),
        (r"\bv2(?=\.add)", "v1"),
    ],
    "a wrong constant": [
        (r"(?:(?<=::<)|(?<=<< )|(?<=>> )|(?<=add\()|(?<=- ))\d+\b|\b0x[0-9a-f]+", _flipped),
    ],
    # Only a reduction shifts bits left, or multiplies by a constant.
    "a missing last subtraction": [
        (r"(v\d+) << \d+", r"\1 & 0x0"),
        (r"_mm_slli_epi64::<\d+>\((v\d+)\)", r"_mm_xor_si128(\1, \1)"),
        (r"vshlq_n_u64::<\d+>\((v\d+)\)", r"veorq_u64(\1, \1)"),
        (r"(_mm_cvtsi64_si128\(|vsetq_lane_u64::<0>\()0x[0-9a-f]+", r"\g<1>0x0"),
    ],
    "a secret branch": [
        (rf"^( *)(let v\d+ = ({_WORD}) \^ )", _branch_on(r"\3")),
        (rf"^( *)(let w = word_product\(({_WORD}))", _branch_on(r"\3")),
        (r"^( *)(let v\d+ = _mm_xor_si128\((v\d+))", _branch_on(r"_mm_cvtsi128_si64(\3)")),
        (r"^( *)(let v\d+ = veorq_u64\((v\d+))", _branch_on(r"vgetq_lane_u64::<0>(\3)")),
    ],
}


def mutations(line: str) -> Iterator[tuple[str, str]]:
    """Pairs of a fault and the line with that fault. A few change no result, as when the term
    that is dropped is always zero."""
    for fault, rules in _RULES.items():
        for pattern, replacement in rules:
            for found in re.finditer(pattern, line):
                new = replacement(found) if callable(replacement) else found.expand(replacement)
                yield fault, line[: found.start()] + new + line[found.end() :]
