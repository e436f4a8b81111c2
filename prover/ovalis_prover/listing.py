"""Runs the generator, and reads the functions in the Rust source that it emits."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from .failure import Unproved

FILES = ("kernels.rs", "lanes.rs", "carryless.rs")

_FUNCTION = re.compile(r"^([^/\n]*\bfn (\w+)\(.*)\{\n((?:.*\n)*?)\}$", re.MULTILINE)
# This one function is only a table of statics.
_WIDTHS = re.compile(
    r"pub\(crate\) const fn for_width\(.*\n"
    r" *match words \{ (?:(\d+) => Some\(&WORDS_\1\), )*_ => None \}\n\}"
)
_ASSEMBLY = re.compile(
    r' *core::arch::naked_asm!\((?:#\[cfg\(optional_dsp\)\] ".cpu cortex-m33", )?"\n'
    r'([^"\\]*)"((?:, \w+ = sym \w+)*)\)\n'
)
# Branch protection changes nothing that is proved, and so is left out where it stands just so.
# x86-64's landing pad does nothing.
_LANDING_PAD = re.compile(r'(naked_asm!\("\n) *endbr64\n')
# AArch64 signs the return address on entry, and takes the signature off before the only return.
# That succeeds, since x30 and the stack pointer are proved to be there as they were on entry.
_SIGNED_RETURN = re.compile(
    r'(naked_asm!\("\n *hint #34\n) *hint #25\n'
    r'((?:(?!.*\bret\b)[^"\n]*\n)*)'
    r' *hint #29\n( *ret\n *")'
)


@dataclass(frozen=True)
class Function:
    name: str
    text: str
    """The body."""
    signature: str = ""

    @property
    def is_assembly(self) -> bool:
        return "naked_asm!" in self.text

    @cached_property
    def named(self) -> list[str]:
        """The symbols that it may call."""
        pattern = r"= sym (\w+)" if self.is_assembly else r"\b(\w+)\("
        return list(dict.fromkeys(re.findall(pattern, self.text)))

    def statements(self) -> list[str]:
        """The instructions, labels and directives, as the assembler gets them."""
        found = _ASSEMBLY.fullmatch(self.text)
        if not found:
            raise Unproved(f"{self.name} is not one block of assembly")
        symbols = dict(re.findall(r"(\w+) = sym (\w+)", found[2]))
        text = re.sub(r"//.*", "", found[1]).format_map(symbols)
        parts = (" ".join(part.split()) for part in re.split(r"[;\n]|(?<=:)", text))
        return [part for part in parts if part]


@dataclass
class Listing:
    """One generated file."""

    functions: dict[str, Function] = field(default_factory=dict)
    declarations: str = ""
    """The rest: the statics by which the library finds the kernels, and comments."""

    @classmethod
    def read(cls, source: str) -> Listing:
        source = _WIDTHS.sub("", source)
        source = _SIGNED_RETURN.sub(r"\1\2\3", _LANDING_PAD.sub(r"\1", source))
        found = [Function(name, text, head) for head, name, text in _FUNCTION.findall(source)]
        declarations = _FUNCTION.sub("", source)
        if other := re.search(r".*(\bfn\b|asm!).*", declarations):
            raise Unproved(f"`{other[0][:80]}`")
        return cls({function.name: function for function in found}, declarations)

    def reached(self, name: str) -> list[Function]:
        """A function, and all those that it calls directly or not."""
        names = [name]
        for caller in names:
            for callee in self.functions[caller].named:
                if callee in self.functions and callee not in names:
                    names.append(callee)
        return [self.functions[name] for name in names]


@cache
def sources(generator: Path, *arguments: str) -> dict[str, str]:
    with TemporaryDirectory() as folder:
        subprocess.run([generator, folder, *arguments], check=True)
        return {name: Path(folder, name).read_text() for name in FILES}


@cache
def generate(generator: Path, *arguments: str) -> dict[str, Listing]:
    return {name: Listing.read(text) for name, text in sources(generator, *arguments).items()}
