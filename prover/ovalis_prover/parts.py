"""Proves relations between plain numbers, and finds those that a kernel is made of.

Finding one is only a hint. A relation is used after it has been proved.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from .algebra import lemmas
from .algebra.relation import ADD_SQUARE, CLEAR, MULTIPLY_ADD, PRODUCT, SQUARE, Law, Relation
from .algebra.slice import Slice
from .algebra.theory import Theory
from .algebra.translate import cases
from .failure import Unproved
from .fields import declare_inverse
from .graph import Node, Op, cone, cut, evaluate, join, mark
from .machine import Machine
from .machine.values import Word, data

Relations = Mapping[Node, Relation]
"""By the words of their outputs."""

_proved = set[bytes]()


def by_output(relations: Iterable[Relation]) -> dict[Node, Relation]:
    return {word: relation for relation in relations for word in relation.output_words}


def prove(relation: Relation, known: Relations) -> None:
    inputs, outputs, bits = relation.input_words, relation.output_words, relation.bits
    if len({*inputs, *outputs}) < len(inputs) + len(outputs):
        raise Unproved("a part's words are not distinct")
    inner = _Without(known, relation)
    piece = Slice(outputs, set(inputs), inner)
    places = {word: index for index, word in enumerate(inputs)}
    if not places.keys() >= set(piece.leaves):
        raise Unproved("a part depends on more than its operands")
    key = piece.fingerprint((relation.shape, [places[leaf] for leaf in piece.leaves]))
    prove_all(piece, known)
    if key in _proved:
        return
    if relation.law in (PRODUCT, SQUARE) and has_karatsuba(piece) and not piece.relations:
        thirds = by_output(_thirds(relation))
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


class _Without(dict[Node, Relation]):
    """The known relations but one."""

    def __init__(self, known: Relations, hidden: Relation) -> None:
        self.known, self.hidden = known, hidden

    def get(self, key: Node, default: None = None) -> Relation | None:  # type: ignore[override]
        found = self.known.get(key)
        return None if found is self.hidden else found


def has_karatsuba(piece: Slice) -> bool:
    """No other product needs an exclusive or, which gives it an absolute value."""
    return {Op.XOR, Op.PRODUCT} <= {node.op for node in piece.in_order_of_time()}


class Finder:
    """Finds numbers in a graph by their values on a few random inputs."""

    def __init__(self, roots: Sequence[Node], inputs: Sequence[Node], bits: int) -> None:
        self.nodes, self.bits, random = cone(roots, set(inputs)), bits, Random(0)
        draws = ({word: random.getrandbits(bits) for word in inputs} for _ in range(12))
        self.runs = [evaluate(self.nodes, draw) for draw in draws]

    def find(
        self, length: int, formula: Callable[..., int], *numbers: Sequence[Node]
    ) -> list[Node]:
        """The last nodes that depend on the numbers alone, and are the formula's words."""
        inputs = {word for number in numbers for word in number}
        allowed, signatures = set(inputs), dict[tuple[int, ...], Node]()
        for node in self.nodes:
            is_computed = node.op not in (Op.INPUT, Op.MARK)
            if is_computed and all(isinstance(x, int) or x in allowed for x in node.arguments):
                allowed.add(node)
                signatures[tuple(run[node] for run in self.runs)] = node
        values = [
            cut(
                formula(*(join(map(run.__getitem__, n), self.bits) for n in numbers)),
                length,
                self.bits,
            )
            for run in self.runs
        ]
        found = [signatures[word] for word in zip(*values, strict=True) if word in signatures]
        if len(found) < length:
            raise Unproved("a product is not made as Karatsuba's method makes it")
        return found

    def product(self, factors: Sequence[Sequence[Node]]) -> Relation:
        """Of two numbers, or the square of one."""
        a, b = factors[0], factors[-1]
        out = self.find(len(a) + len(b), int.__mul__, a, b)
        return Relation(PRODUCT if len(factors) == 2 else SQUARE, self.bits, factors, [out])


def _thirds(whole: Relation) -> list[Relation]:
    """The products of the low halves, of the high halves, and of their distances."""
    finder = Finder(whole.output_words, whole.input_words, whole.bits)
    half = (len(whole.inputs[0]) + 1) // 2
    lows, highs = [n[:half] for n in whole.inputs], [n[half:] for n in whole.inputs]
    halves = zip(lows, highs, strict=True)
    distances = [finder.find(half, lambda x, y: abs(x - y), *pair) for pair in halves]
    return [finder.product(factors) for factors in (lows, highs, distances)]


Buffers = list[tuple[Word, int]]


def layout(
    name: str, lengths: Sequence[int], arguments: Sequence[Word]
) -> tuple[Law, Buffers, list[Buffers]]:
    """A part's law, the buffers of its inputs, and those that make up each output."""
    (a, b, c, d, *_), n, m = (*arguments, 0), lengths[0], lengths[-1]
    layouts: dict[str, tuple[Law, Buffers, list[Buffers]]] = {
        "product": (PRODUCT, [(b, n), (c, n)], [[(a, 2 * n)]]),
        "square": (SQUARE, [(b, n)], [[(a, 2 * n)]]),
        "multiplyadd": (MULTIPLY_ADD, [(a, n), (b, m), (c, n), (d, m)], [[(a, n), (b, m)]]),
        "addsquare": (ADD_SQUARE, [(a, 2 * n), (b, n), (c, 1)], [[(a, 2 * n), (c, 1)]]),
        "clear": (CLEAR, [(a, n), (b, n)], [[(c, n)], [(a, n)]]),
    }
    return layouts[name]


class CallWatcher:
    """Notes a relation for each call of a part."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.relations = machine, dict[Node, Relation]()

    def __call__(self, name: str) -> Callable[[], None] | None:
        found = re.fullmatch(r"part_([a-z]+)_([\d_]+?)(_vartime)?", name)
        if not found:
            return None
        machine, registers = self.machine, self.machine.ARGUMENTS[:4]
        arguments = [*map(machine.registers.whole().__getitem__, registers)]
        law, reads, writes = layout(found[1], [*map(int, found[2].split("_"))], arguments)
        places = [place for buffer in reads for place in machine.memory.places(*buffer)]
        before = [machine.memory.peek(place) for place in places]
        inputs = [machine.marked(*buffer) for buffer in reads]
        during = [machine.memory.peek(place) for place in places]
        if law.has_inverse:
            inputs.append([mark(data(machine.registers[registers[3]]))])
            machine.registers[registers[3]] = inputs[-1][0]

        def on_return() -> None:
            for place, old, marked in zip(places, before, during, strict=True):
                if machine.memory.peek(place) is marked:
                    machine.memory.cells[place] = old
            outputs = [[w for buffer in out for w in machine.marked(*buffer)] for out in writes]
            self.relations.update(by_output([Relation(law, machine.BITS, inputs, outputs)]))

        return on_return
