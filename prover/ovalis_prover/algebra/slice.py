"""The part of a graph that one proof is about."""

from __future__ import annotations

import marshal
from collections.abc import Container, Mapping, Sequence
from hashlib import sha256

from ..graph import Node, Op, Value
from .relation import Relation


class Slice:
    """What the roots depend on, back to the stops. A relation's outputs depend on its inputs."""

    def __init__(
        self, roots: Sequence[Value], stops: Container[Node], relations: Mapping[Node, Relation]
    ) -> None:
        self.roots = roots
        self.places = dict[Node, int]()
        """Each node comes after all that it depends on."""
        self.leaves = list[Node]()
        self.relations = dict[Node, Relation]()
        self._shape = list[object]()
        places, numbers = self.places, dict[Relation, tuple[int, dict[Node, int]]]()

        def visit(x: Value) -> object:
            if isinstance(x, int):
                return (x,)
            if x in places:
                return places[x]
            if x in stops or x.op is Op.INPUT:
                self.leaves.append(x)
                shape: object = None
            elif relation := relations.get(x):
                if relation not in numbers:
                    self._shape.append((relation.shape, [*map(visit, relation.input_words)]))
                    indices = {word: n for n, word in enumerate(relation.output_words)}
                    numbers[relation] = len(numbers), indices
                self.relations[x] = relation
                shape = numbers[relation][0], numbers[relation][1][x]
            else:
                shape = x.op.value, x.detail, [*map(visit, x.arguments)]
            self._shape.append(shape)
            places[x] = place = len(places)
            return place

        self._shape.append([*map(visit, roots)])

    def fingerprint(self, assumptions: object) -> bytes:
        """Two slices with one fingerprint are the same computation on the same assumptions."""
        return sha256(marshal.dumps((self._shape, repr(assumptions)), 2)).digest()

    def sources(self, node: Node) -> Sequence[Value]:
        relation = self.relations.get(node)
        return relation.input_words if relation else node.arguments

    def in_order_of_time(self) -> list[Node]:
        """The nodes but the leaves, as the kernel computes them."""
        times = dict.fromkeys(self.leaves, 0)
        inner = [node for node in self.places if node not in times]
        for node in inner:
            before = (times[x] for x in self.sources(node) if isinstance(x, Node))
            times[node] = max((node.serial, *before))
        return sorted(inner, key=times.__getitem__)
