"""How much of each value in a slice matters, and which carries are dropped."""

from __future__ import annotations

from math import inf

from ..graph import Node, Op, Value, operand
from .slice import Slice


def twos(coefficient: int) -> int:
    """How often 2 divides it."""
    return (coefficient & -coefficient).bit_length() - 1


class Demand:
    def __init__(self, piece: Slice) -> None:
        self.order = piece.in_order_of_time()
        plain = [node for node in self.order if node not in piece.relations]
        self.kept = {(n.op, n.arguments[0], n.detail) for n in plain if n.op in (Op.LOW, Op.SHIFT)}
        self.computed = set(plain)
        """The nodes that are neither leaves nor the outputs of relations."""
        self.signs = {node for node in plain if self._is_sign(node)}
        """Top bits of words that may be small numbers in two's complement."""
        self.signed = {operand(sign) for sign in self.signs}
        """Those words, and their signs spread over whole words."""
        for node in plain:
            if node.op is Op.LOW and operand(node).op is Op.SUM:
                if self.signs.issuperset(operand(node).arguments):
                    self.signed.add(node)

        bits: dict[Value, float] = dict.fromkeys(piece.roots, inf)
        self.exact = set[Node]()
        """The others matter only modulo a power of two, so they may wrap freely."""
        for node in reversed(self.order):
            wanted, sources = bits.get(node, 0), piece.sources(node)
            needs: list[float] = [inf] * len(sources)
            if node in piece.relations:
                wanted = inf
            elif node.op is Op.SUM:
                needs = [wanted - twos(c) for c in node.detail[:-1]]
            elif node.op is Op.LOW and not self.keeps_carry(node):
                needs = [min(wanted, node.detail)]
                wanted = inf if wanted > node.detail else wanted
            else:
                wanted = inf
            if wanted == inf:
                self.exact.add(node)
            for source, need in zip(sources, needs, strict=True):
                bits[source] = max(bits.get(source, 0), need)

    def keeps_carry(self, node: Node) -> bool:
        return (Op.SHIFT, node.arguments[0], node.detail) in self.kept

    def _is_sign(self, node: Node) -> bool:
        if node.op is not Op.SHIFT or (Op.LOW, node.arguments[0], node.detail) in self.kept:
            return False
        word = operand(node)
        is_top_bit = word in self.computed and word.op is Op.LOW and word.detail == node.detail + 1
        return is_top_bit and not self.keeps_carry(word)
