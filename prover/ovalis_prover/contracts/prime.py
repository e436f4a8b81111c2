"""The kernels of prime fields on general registers, as the library's `Kernels` and `Direct` name
them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ..claim import Claim, Run
from ..fields import AnyModulus, Field
from ..graph import Value, join
from ..listing import Listing
from ..machine import MACHINES
from . import fused, operations

_SET = re.compile(r"(\w+): [\w<>]+ = (?:Some\()?(?:Kernels|Direct)::new\((\d+), (.*?)\)([^;]*);")
_FUSED = re.compile(r"\.with(?:_vartime)?\(Routine::(\w+), (\w+), \[(\d+), (\d+)\]\)")
_SOLINAS = {"255": 2**255 - 19, "25519": 2**255 - 19, "448": 2**448 - 2**224 - 1}


class Solinas(Field):
    """Its kernels are given a null pointer for the prime."""

    def constants(self) -> list[Value]:
        return []


def _field(bits: int, static: str, length: int, declarations: str) -> Field:
    if solinas := re.match(r"(?:SOLINAS|DIRECT)_(\d+)", static):
        return Solinas(bits, length, _SOLINAS[solinas[1]], 0)
    words = r"&\[([\d, ]+)\]"
    pattern = rf"\({words}, &{static}\)|static {static}: .*Some\({words}"
    if sparse := re.search(pattern, declarations):
        prime = join(map(int, (sparse[1] or sparse[2]).split(",")), bits)
        return Field(bits, length, prime, bits * length)
    return AnyModulus(bits, length)


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    machine = MACHINES[processor]

    def operation(field: Field, kernel: str, name: str, listing: Listing) -> Iterator[Run]:
        yield operations.run(machine(listing), field, kernel, name)

    def formula(field: Field, routine: fused.Routine, listing: Listing) -> Iterator[Run]:
        yield fused.run(machine(listing), field, routine)

    without_primes = re.sub(r"Some\(&\[.*?\]\)", "", listing.declarations)
    for static, length, basic, rest in _SET.findall(without_primes):
        field = _field(machine.BITS, static, int(length), listing.declarations)
        shape = "any modulus" if not field.prime else "sparse" if field.radix_bits else "Solinas"
        group = static.lower().replace("direct_25519", "solinas_255")
        symbols = re.findall(r"\b[a-z]\w+", basic)
        named = [*zip(("mul", "square", "add", "sub"), symbols, strict=False)]
        named += [("negate_if", symbol) for symbol in re.findall(r"with_negation\((\w+)\)", rest)]
        for name, kernel in named:
            kind = f"{shape} {operations.OPERATIONS[name].kind}"
            runs = partial(operation, field, kernel, name)
            yield Claim(group, kernel, kind, f"{field.key} {name}", runs)
        for name, kernel, state, operand in _FUSED.findall(rest):
            hints = re.findall(rf"// Steps of {kernel}: (.*)", listing.declarations)
            routine = fused.Routine(name, kernel, int(state), int(operand), "".join(hints))
            declared = f"{field.key} {name} {state} {operand}"
            runs = partial(formula, field, routine)
            yield Claim(group, kernel, f"{shape} formula", declared, runs)
