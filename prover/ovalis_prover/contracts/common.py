"""Steps that most contracts share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from random import Random

from .. import parts
from ..algebra.relation import Relation, Relations
from ..claim import Run
from ..elements import Residue
from ..failure import Unproved
from ..fields import Field, Limit, negated_inverse
from ..graph import Node, cut

Inputs = Iterable[tuple[Sequence[Node], Limit]]


def below_or_at(random: Random, most: int, bits: int) -> int:
    """A number up to `most`. Half of them have long runs of zeros and ones."""
    if random.getrandbits(1):
        return random.randint(0, most)
    choices = (0, 0, 1, (1 << bits) - 1)
    small = sum(random.choice(choices) << place for place in range(0, most.bit_length(), bits))
    return random.choice((small % (most + 1), most - small % (most + 1)))


def sampler(
    field: Field, inputs: Inputs, others: Mapping[Node, Sequence[int]] | None = None
) -> Callable[[Random], dict[Node, int]]:
    """Draws a modulus, numbers within their limits, and one of its values for each other input."""
    numbers = list(inputs)

    def sample(random: Random) -> dict[Node, int]:
        unit, values = field.draw(random)
        for words, limit in numbers:
            number = below_or_at(random, limit.at(unit), field.bits)
            values.update(zip(words, cut(number, len(words), field.bits), strict=True))
        return values | {node: random.choice(choices) for node, choices in (others or {}).items()}

    return sample


def relation_run(relation: Relation, known: Relations) -> Run:
    """For a kernel that has run, and whose inputs are any words."""

    def sample(random: Random) -> dict[Node, int]:
        values, bits = dict[Node, int](), relation.bits
        for words in relation.inputs:
            number = below_or_at(random, (1 << bits * len(words)) - 1, bits)
            values.update(zip(words, cut(number, len(words), bits), strict=True))
        if relation.law.has_inverse:
            (modulus, *_), (inverse,) = relation.inputs[-2:]
            values[modulus] |= 1
            values[inverse] = negated_inverse(values[modulus], bits)
        return values

    return Run(partial(parts.prove, relation, known), relation.output_words, sample)


def expect(found: Residue, residue: Residue) -> None:
    if found != residue:
        raise Unproved(f"it computes {found}, and not {residue}"[:200])
