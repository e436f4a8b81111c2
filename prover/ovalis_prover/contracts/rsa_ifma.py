"""RSA's Montgomery products on IFMA, as (a, moduli, b, the end of b), in limbs of 52 bits.

One or two numbers lie interleaved. For a, b and m below R/2, the result replaces a, is congruent to
ab/R, and is below ab/R + m. It is proved at each length for which the library picks the kernel.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ..algebra.bits import prove_all_equal
from ..claim import Claim, Run
from ..fields import AnyModulus, Limit
from ..graph import Node, Op, Value, low, operand, shift_right, total, variables
from ..listing import Listing
from ..machine import MACHINES, Machine
from . import long_reduction
from .common import sampler

_BITS, _LANES = 52, 8


def _before_carries(limb: Value) -> Value:
    """A hint: a limb of the result is this, plus a carry, modulo the base."""
    if isinstance(limb, Node) and limb.op is Op.LOW and operand(limb).op is Op.SELECT:
        return operand(limb).arguments[2]
    return limb


def _rippled(results: Sequence[Sequence[Value]]) -> list[list[Value]]:
    """The same limbs by a plain chain of carries. The kernel finds all the carries at once."""
    before = [[*map(_before_carries, limbs)] for limbs in results]
    plain = []
    for limbs in before:
        carry: Value = 0
        plain.append(list[Value]())
        for limb in limbs:
            whole = total((1, limb), (1, carry))
            plain[-1].append(low(whole, _BITS))
            carry = shift_right(whole, _BITS)
    stops = {limb for limbs in before for limb in limbs if isinstance(limb, Node)}
    pairs = zip(sum(map(list, results), []), sum(plain, []), strict=True)
    prove_all_equal(pairs, stops)
    return plain


def _run(machine: Machine, kernel: str, shape: tuple[int, int, bool], length: int) -> Run:
    vectors, ways, is_square = shape
    fields = [AnyModulus(_BITS, length, spare_bits=1) for _ in range(ways)]
    factors = [[variables("factor", length, _BITS) for _ in range(2 - is_square)] for _ in fields]

    def interleaved(numbers: Sequence[Sequence[Value]]) -> list[Value]:
        limbs = [limb for column in zip(*numbers, strict=True) for limb in column]
        return limbs + [0] * (vectors * _LANES - len(limbs))

    buffer = partial(machine.memory.buffer, alignment=64)
    inverses = [field.inverse for field in fields] * (_LANES // ways)
    moduli = buffer("the moduli", interleaved([field.words for field in fields]) + inverses)
    a = buffer("a", interleaved([pair[0] for pair in factors]), is_writable=True)
    b = a if is_square else buffer("b", interleaved([pair[1] for pair in factors]))
    machine.run(kernel, [a, moduli, b, b.plus(8 * length * ways)])
    words = machine.words(a, vectors * _LANES)

    def check() -> None:
        results = _rippled([words[way::ways] for way in range(ways)])
        for field, pair, result in zip(fields, factors, results, strict=True):
            long_reduction.prove(field, [pair[0], pair[-1]], half.offset, result)

    half = Limit(0, (1 << _BITS * length - 1) - 1)
    samplers = [
        sampler(f, [(n, half) for n in pair]) for f, pair in zip(fields, factors, strict=True)
    ]
    return Run(check, words, lambda random: {k: v for s in samplers for k, v in s(random).items()})


def claims(processor: str, listing: Listing) -> Iterator[Claim]:
    def runs(
        kernel: str, shape: tuple[int, int, bool], lengths: range, listing: Listing
    ) -> Iterator[Run]:
        return (_run(MACHINES[processor](listing), kernel, shape, length) for length in lengths)

    longest = dict[str, int]()
    for vectors, ways, *kernels in re.findall(
        r"\((\d+), (\d), (ifma\w+), (ifma\w+)\)", listing.declarations
    ):
        # The library takes the fewest vectors that hold the numbers.
        lengths = range(longest.get(ways, 0) + 1, int(vectors) * _LANES // int(ways) + 1)
        longest[ways] = lengths[-1]
        for is_square, kernel in enumerate(kernels):
            shape = (int(vectors), int(ways), bool(is_square))
            yield Claim(
                kernel,
                kernel,
                "RSA on IFMA",
                f"{shape} {lengths}",
                partial(runs, kernel, shape, lengths),
            )
