"""Finds the factors of the products in a formula that is one kernel. These are only hints of where
to cut the proof."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ..fields import Field
from ..graph import Node, Op, Value, cone


def carried_factors(field: Field, roots: Iterable[Value]) -> list[list[Node]]:
    """Numbers that come out of a chain of carries, and are multiplied by another number."""
    roots = list(roots)
    users, constants = defaultdict[Value, list[Node]](list), set(field.leaves)
    nodes = cone(roots)
    for node in nodes:
        if node.arguments and all(isinstance(x, int) or x in constants for x in node.arguments):
            constants.add(node)
        for argument in node.arguments:
            users[argument].append(node)

    def part(op: Op, x: Node, bits: int) -> Node | None:
        return next((user for user in users[x] if user.op is op and user.detail == bits), None)

    def chain(limb: Node) -> list[Node] | None:
        limbs = []
        for _ in range(field.length - 1):
            kept, excess = part(Op.LOW, limb, field.bits), part(Op.SHIFT, limb, field.bits)
            if not kept or not excess or not users[excess]:
                return None
            limbs.append(kept)
            whole = users[excess][0]
            limb = part(Op.LOW, whole, 64) or whole
        # The top limb may be masked too.
        masked = part(Op.LOW, limb, field.bits)
        return [
            *limbs,
            masked if masked and users[limb] == [masked] and limb not in roots else limb,
        ]

    def is_factor(limb: Node) -> bool:
        return any(u.op is Op.PRODUCT and constants.isdisjoint(u.arguments) for u in users[limb])

    found = (chain(node) for node in nodes)
    return [limbs for limbs in found if limbs and all(map(is_factor, limbs[:-1]))]
