"""Reads what `carryless.rs` tells the library of its kernels, and makes a claim of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ..claim import Claim, Run
from ..failure import Unproved
from ..listing import Listing
from ..machine import MACHINES
from . import assembly
from .contracts import Kernel, Product, Square

_GROUP = "binary"

_FIELD = re.compile(
    r"pub\(crate\) static \w+: Kernels = "
    r"Kernels \{ exponents: &\[(\d+(?:, \d+)*)\], mul: (\w+), square: (\w+) \};"
)
_PRODUCTS = re.compile(r"pub\(super\) static PRODUCTS: &\[Product\] = &\[((?:\w+, )*)\];")
# `ALL` can list only statics that have claims of their own. These attributes change no result.
_WITHOUT_CLAIM = re.compile(
    r"pub\(crate\) static ALL: &\[&Kernels\] = &\[(&\w+(, )?)*\];"
    r"|#\[(allow|inline|target_feature)\([^()]*\)\]|#\[unsafe\(naked\)\]|//.*|"
)


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    for name, function in listing.functions.items():
        if function.is_assembly and (words := assembly.words_of(name)):
            runs = partial(_assembly_runs, processor, name, words)
            yield Claim(_GROUP, name, "binary product by combs", f"{words} words", runs)
    for line in listing.declarations.splitlines():
        if found := _FIELD.fullmatch(line):
            exponents = tuple(map(int, found[1].split(", ")))
            if list(exponents) != sorted(set(exponents), reverse=True):
                raise Unproved(f"the exponents {exponents} do not fall")
            words = -(-exponents[0] // MACHINES[processor].BITS)
            yield _claim("binary reduction", Product(processor, found[2], words, exponents))
            yield _claim("binary square", Square(processor, found[3], words, exponents))
        elif found := _PRODUCTS.fullmatch(line):
            # The library takes a product's width from its place in the table.
            for words, name in enumerate(re.findall(r"\w+", found[1]), start=1):
                yield _claim("binary product", Product(processor, name, words))
        elif not _WITHOUT_CLAIM.fullmatch(line):
            raise Unproved(f"the declaration `{line}` is not understood")


def _claim(kind: str, kernel: Kernel) -> Claim:
    modulus = f", exponents {list(kernel.exponents)}" if kernel.exponents else ""
    return Claim(_GROUP, kernel.name, kind, f"{kernel.words} words{modulus}", kernel.runs)


def _assembly_runs(processor: str, name: str, words: int, listing: Listing) -> Iterator[Run]:
    product = assembly.run(processor, listing, name, words)
    yield Run(product.check, product.outputs, product.sample)
