"""x86-64's loops for long numbers, at each length up to 4,096 bits. A length is in blocks of eight
words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..algebra.relation import PRODUCT, SQUARE, Relation
from ..claim import Claim, Run
from ..fields import AnyModulus, Limit
from ..graph import variables
from ..listing import Listing
from ..machine import MACHINES, Machine
from . import long_reduction
from .common import relation_run, sampler

_BLOCKS = range(1, 9)


def _product(machine: Machine, kernel: str, blocks: int) -> Run:
    """(wide, a, blocks, b)."""
    law, count = (PRODUCT, 2) if kernel == "long_product" else (SQUARE, 1)
    factors = [variables("factor", 8 * blocks, 64) for _ in range(count)]
    a, *b = (machine.memory.buffer("a factor", factor) for factor in factors)
    wide = machine.memory.buffer("the product", 16 * blocks, is_writable=True)
    machine.run(kernel, [wide, a, blocks, *b])
    return relation_run(Relation(law, 64, factors, [machine.marked(wide, 16 * blocks)]), {})


def _reduce(machine: Machine, kernel: str, blocks: int) -> Run:
    """(wide, m, blocks, out, -1/m). It may overwrite `wide`."""
    field, number = AnyModulus(64, 8 * blocks), variables("wide", 16 * blocks, 64)
    wide = machine.memory.buffer("the product", number, is_writable=True)
    out = machine.memory.buffer("the output", field.length, is_writable=True)
    machine.run(kernel, [wide, machine.memory.buffer("m", field.words), blocks, out, field.inverse])
    result, most = machine.words(out, field.length), (1 << 2 * field.radix_bits) - 1
    check = partial(long_reduction.prove, field, [number], most, result)
    return Run(check, result, sampler(field, [(number, Limit(0, most))]))


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    def runs(kernel: str, listing: Listing) -> Iterator[Run]:
        contract = _reduce if kernel == "long_reduce" else _product
        return (contract(MACHINES[processor](listing), kernel, blocks) for blocks in _BLOCKS)

    for kernel in ("long_product", "long_square", "long_reduce"):
        if kernel in listing.functions:
            yield Claim(kernel, kernel, "RSA loop", "", partial(runs, kernel))
