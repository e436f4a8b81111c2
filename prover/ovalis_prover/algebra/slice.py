"""The part of a graph that one proof is about."""

from __future__ import annotations

import marshal
from collections.abc import Container, Sequence
from hashlib import sha256

from ..graph import Node, Op, Value
from .relation import Relation, Relations


class Slice:
    """What the roots depend on, back to the stops. A relation's outputs depend on its inputs.

    `but` is the relation that is being proved, and so may not be used.
    """

    def __init__(
        self,
        roots: Sequence[Value],
        stops: Container[Node],
        relations: Relations,
        but: Relation | None = None,
    ) -> None:
        self.roots = roots
        self.places = dict[Node, int]()
        """Each node comes after all that it depends on."""
        self.leaves = list[Node]()
        self.relations = dict[Node, Relation]()
        self._shape = list[object]()
        self._outputs = dict[Relation, dict[Node, tuple[int, int]]]()
        waiting = [(root, False) for root in reversed(roots)]
        while waiting:
            x, is_ready = waiting.pop()
            if isinstance(x, int) or x in self.places:
                continue
            if is_ready:
                self._add(x, self._describe(x))
            elif x in stops or x.op is Op.INPUT:
                self.leaves.append(x)
                self._add(x, None)
            else:
                if (relation := relations.get(x)) and relation is not but:
                    self.relations[x] = relation
                waiting.append((x, True))
                if self.relations.get(x) not in self._outputs:
                    waiting += [(source, False) for source in self.sources(x)]
        self._shape.append(self._refer(roots))

    def _add(self, node: Node, shape: object) -> None:
        self.places[node] = len(self.places)
        self._shape.append(shape)

    def _refer(self, values: Sequence[Value]) -> list[object]:
        return [(x,) if isinstance(x, int) else self.places[x] for x in values]

    def _describe(self, node: Node) -> object:
        relation = self.relations.get(node)
        if relation is None:
            return int(node.op), node.detail, self._refer(node.arguments)
        if relation not in self._outputs:
            self._shape.append((relation.shape, self._refer(relation.input_words)))
            count, words = len(self._outputs), enumerate(relation.output_words)
            self._outputs[relation] = {word: (count, index) for index, word in words}
        return self._outputs[relation][node]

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
