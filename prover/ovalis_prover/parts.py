"""Proves relations between plain numbers. A relation is used only after it has been proved."""

from __future__ import annotations

from random import Random

from . import karatsuba
from .algebra import lemmas
from .algebra.relation import (
    PRODUCT,
    SQUARE,
    Relation,
    Relations,
    by_output,
)
from .algebra.slice import Slice
from .algebra.theory import Theory
from .algebra.translate import cases
from .failure import Unproved
from .fields import declare_inverse

_proved = set[bytes]()


def prove(relation: Relation, known: Relations) -> None:
    inputs, outputs, bits = relation.input_words, relation.output_words, relation.bits
    if len({*inputs, *outputs}) < len(inputs) + len(outputs):
        raise Unproved("a part's words are not distinct")
    piece = Slice(outputs, set(inputs), known, but=relation)
    places = {word: index for index, word in enumerate(inputs)}
    if not places.keys() >= set(piece.leaves):
        raise Unproved("a part depends on more than its operands")
    key = piece.fingerprint((relation.shape, [places[leaf] for leaf in piece.leaves]))
    prove_all(piece, known)
    if key in _proved:
        return
    if relation.law in (PRODUCT, SQUARE) and karatsuba.is_in(piece) and not piece.relations:
        thirds = by_output(karatsuba.thirds(relation))
        piece = Slice(outputs, set(inputs), thirds)
        prove_all(piece, {})

    theory, random, most = Theory(), Random(0), (1 << bits) - 1
    leaves = {word: theory.unknown(0, most, random.getrandbits(bits) | 1) for word in inputs}
    if relation.law.has_inverse:
        leaves[inputs[-1]] = declare_inverse(theory, leaves[relation.inputs[-2][0]], bits)
    for case, words in cases(theory, piece, leaves):
        equation = relation.equation((leaves | dict(zip(outputs, words, strict=True))).__getitem__)
        are_words = all(lemmas.is_within(case, word, 0, most) for word in words)
        if not are_words or not lemmas.is_zero(case, equation):
            raise Unproved(f"it is not shown that {relation.law.name}")
    _proved.add(key)


def prove_all(piece: Slice, known: Relations) -> None:
    """Proves the relations that a slice relies on."""
    for relation in dict.fromkeys(piece.relations.values()):
        prove(relation, known)
