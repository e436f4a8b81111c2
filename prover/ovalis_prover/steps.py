"""Finds the elements between the steps of a formula that is written out, by their values.

These are only hints of where to cut the proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from .failure import Unproved
from .fields import Field, Limit
from .graph import Node, Value, cone, cut, evaluate, join

_RUNS = 16
_MAX_MULTIPLE = 64
"""Of p, in a lazy element."""


class Runs:
    """A graph's values on random inputs."""

    def __init__(
        self,
        field: Field,
        roots: Iterable[Value],
        inputs: Iterable[tuple[Sequence[Node], Limit]],
        others: Mapping[Node, Sequence[int]],
    ) -> None:
        self.bits, self.nodes, random = field.bits, cone(roots), Random(0)
        self.is_montgomery = field.radix_bits > 0
        self.primes, self.values, numbers = list[int](), list[dict[Node, int]](), list(inputs)
        for run in range(_RUNS):
            prime, given = field.draw(random)
            for words, limit in numbers:
                number = random.randint(0, limit.at(prime))
                given.update(zip(words, cut(number, len(words), field.bits), strict=True))
            given |= {node: choices[run % len(choices)] for node, choices in others.items()}
            self.primes.append(prime)
            self.values.append(evaluate(self.nodes, given))
        self.by_values = dict[tuple[int, ...], list[Node]]()
        for node in self.nodes:
            self.by_values.setdefault(tuple(run[node] for run in self.values), []).append(node)

    def number(self, words: Sequence[Node]) -> list[int]:
        return [join((run.get(word, 0) for word in words), self.bits) for run in self.values]

    def exactly(self, numbers: Sequence[int], length: int) -> list[Node] | None:
        """The newest nodes with these words, but for those that the lowest word leads to."""
        signatures = zip(*(cut(number, length, self.bits) for number in numbers), strict=True)
        candidates = [self.by_values.get(signature, []) for signature in signatures]
        if not all(candidates):
            return None
        lowest = candidates[0][-1]
        older = _OlderThan(lowest.serial)
        upper = [[x for x in nodes if lowest not in cone([x], older)] for nodes in candidates[1:]]
        return [lowest, *(nodes[-1] for nodes in upper)] if all(upper) else None

    def congruent(self, residues: Sequence[int], length: int) -> list[Node] | None:
        """The same, for the residues plus small multiples of p."""
        ones = (1 << self.bits) - 1
        choices = [
            {(residue + k * p) & ones: residue + k * p for k in range(_MAX_MULTIPLE)}
            for residue, p in zip(residues, self.primes, strict=True)
        ]
        found = []
        for lowest in self.by_values:
            # A Montgomery residue that is always even is on its way to being halved.
            is_halved = self.is_montgomery and not any(word & 1 for word in lowest)
            if all(map(dict.__contains__, choices, lowest)) and not is_halved:
                found.append(self.exactly([*map(dict.__getitem__, choices, lowest)], length))
        return max(filter(None, found), key=lambda words: words[0].serial, default=None)


class _OlderThan:
    def __init__(self, serial: int) -> None:
        self.serial = serial

    def __contains__(self, node: object) -> bool:
        return isinstance(node, Node) and node.serial <= self.serial


def _meanings(p: int, field: Field) -> dict[str, Callable[..., int]]:
    inverse = pow(2, -field.radix_bits, p)
    return {
        "Mul": lambda a, b: a * b * inverse % p,
        "Square": lambda a: a * a * inverse % p,
        "MulSubMul": lambda a, b, c, d: (a * b - c * d) * inverse % p,
        "MulSubSquare": lambda a, b, c: (a * b - c * c) * inverse % p,
        "ScaleAdd": lambda a, b, c: (a * b + c) % p,
        "Add": lambda a, b: (a + b) % p,
        "Sub": lambda a, b: (a - b) % p,
        "Half": lambda a: a * (p + 1) // 2 % p,
        "Select": lambda word, a, b: (a if word else b) % p,
        "SelectByTopBit": lambda word, a, b: (a if word >> field.bits - 1 else b) % p,
    }


def find(
    hint: str,
    field: Field,
    state: Sequence[Sequence[Node]],
    operand: Sequence[Sequence[Node]],
    results: Sequence[Sequence[Value]],
    inputs: Iterable[tuple[Sequence[Node], Limit]],
    others: Mapping[Node, Sequence[int]],
) -> list[list[Node]]:
    """The words of each step's result. The hint reads like `t3 = Mul s0 o1; s0 = Sub t3 s2`."""
    runs = Runs(field, (word for words in results for word in words), inputs, others)
    meanings = [_meanings(p, field) for p in runs.primes]
    values = {f"s{n}": runs.number(words) for n, words in enumerate(state)}
    values |= {f"o{n}": runs.number(words) for n, words in enumerate(operand)}
    found = []
    for step in hint.split("; "):
        out, _, operation, *arguments = step.split()
        if operation in meanings[0]:
            columns = zip(meanings, *(values[name] for name in arguments), strict=True)
            values[out] = [meaning[operation](*numbers) for meaning, *numbers in columns]
            if not (words := runs.congruent(values[out], field.length)):
                raise Unproved(f"no words hold the result of `{step}`")
            found.append(words)
    return found
