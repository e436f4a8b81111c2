"""Montgomery's reduction as RSA uses it, with no promise that the result is below the modulus."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from random import Random

from ..algebra import lemmas
from ..algebra.poly import Poly
from ..algebra.slice import Slice
from ..algebra.theory import LATE, Theory
from ..algebra.translate import cases
from ..failure import Unproved
from ..fields import AnyModulus
from ..graph import Node, Value


def prove(
    field: AnyModulus, factors: Sequence[Sequence[Node]], most: int, result: Sequence[Value]
) -> None:
    """With x for the product of the factors, each at most `most`: the result is congruent to x/R,
    and is below x/R + m."""
    theory, random, ones = Theory(), Random(0), (1 << field.bits) - 1
    declared, radix = field.declare(theory, random), 1 << field.radix_bits
    leaves, numbers = dict(declared.leaves), dict[Node, Poly]()
    for words in factors:
        if words[0] not in numbers:
            number = numbers[words[0]] = theory.unknown(0, most, random.randint(0, most), LATE)
            atoms = theory.words(number, [ones] * len(words), field.bits)
            leaves.update(zip(words, atoms, strict=True))
    whole = prod((numbers[words[0]] for words in factors), start=Poly.of(1))
    piece = Slice(result, leaves, {})
    if not leaves.keys() >= set(piece.leaves):
        raise Unproved("a result depends on more than its operands")
    for case, found in cases(theory, piece, leaves):
        multiple = Poly.number(found, field.bits) * radix - whole
        if any(declared.unit.only_atom not in term for term in lemmas.normal_form(case, multiple)):
            raise Unproved("the result is not shown to be congruent to its operands")
        are_words = all(lemmas.is_within(case, word, 0, ones) for word in found)
        if not are_words or not lemmas.is_at_most(case, multiple - declared.unit * radix, -1):
            raise Unproved("the result is not shown to be within its bounds")
