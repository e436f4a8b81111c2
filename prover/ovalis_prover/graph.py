"""What a kernel computes, as a graph of operations on unbounded integers.

An instruction's model says where it wraps: a 64-bit addition is `low(a + b, 64)`, and its carry is
`shift_right(a + b, 64)`. A value that does not depend on the inputs is a plain `int`, and equal
expressions are one node.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import count
from typing import Any


class Op(IntEnum):
    INPUT = 0
    MARK = 1  # Its argument, as a node of its own.
    SUM = 2  # The detail is the arguments' coefficients, and then a constant.
    PRODUCT = 3
    LOW = 4  # x modulo 2^detail.
    SHIFT = 5  # x / 2^detail, rounded down.
    AND = 6
    OR = 7
    XOR = 8
    SELECT = 9  # The second argument if the first is 1, and the third if it is 0.
    NONZERO = 10


class Node:
    """`least` and `most` bound it for all inputs. `serial` gives the order of creation."""

    __slots__ = ("op", "detail", "arguments", "least", "most", "serial")

    def __init__(
        self, op: Op, detail: Any, arguments: tuple[Value, ...], least: int, most: int
    ) -> None:
        self.op, self.detail, self.arguments = op, detail, arguments
        self.least, self.most, self.serial = least, most, next(_serials)


Value = Node | int

_serials = count()
_nodes: dict[tuple[Op, Any, tuple[Value, ...]], Node] = {}


def forget() -> None:
    """Lets go of every node, between two kernels."""
    _nodes.clear()


def _node(op: Op, detail: Any, arguments: tuple[Value, ...], least: int, most: int) -> Value:
    if least == most:
        return least
    key = (op, detail, arguments)
    return _nodes.get(key) or _nodes.setdefault(key, Node(op, detail, arguments, least, most))


def span(x: Value) -> tuple[int, int]:
    return (x, x) if isinstance(x, int) else (x.least, x.most)


def variable(name: str, bits: int) -> Node:
    return Node(Op.INPUT, name, (), 0, (1 << bits) - 1)


def variables(name: str, length: int, bits: int) -> list[Node]:
    return [variable(f"{name}[{index}]", bits) for index in range(length)]


def mark(x: Value) -> Node:
    """A copy that no simplification looks through, so that a proof can be cut at it."""
    return Node(Op.MARK, None, (x,), *span(x))


def total(*terms: tuple[int, Value]) -> Value:
    """The sum of coefficient * value."""
    constant, merged = 0, dict[Node, int]()
    for coefficient, x in terms:
        if isinstance(x, int):
            constant += coefficient * x
            continue
        # A flag is often kept negated or complemented.
        if x.op is Op.SUM and len(x.arguments) == 1 and x.most - x.least == 1:
            constant += coefficient * x.detail[1]
            coefficient, x = coefficient * x.detail[0], operand(x)
        merged[x] = merged.get(x, 0) + coefficient
    least = most = constant
    nodes, coefficients = [], []
    for x, coefficient in merged.items():
        if coefficient:
            nodes.append(x)
            coefficients.append(coefficient)
            least += coefficient * (x.least if coefficient > 0 else x.most)
            most += coefficient * (x.most if coefficient > 0 else x.least)
    if constant == 0 and coefficients == [1]:
        return nodes[0]
    return _node(Op.SUM, (*coefficients, constant), tuple(nodes), least, most)


def operand(x: Node) -> Node:
    """The first argument of an operation that has no constant there."""
    first = x.arguments[0]
    assert isinstance(first, Node)
    return first


def product(x: Value, y: Value) -> Value:
    """For factors that are not negative."""
    if isinstance(x, int):
        return total((x, y))
    if isinstance(y, int):
        return total((y, x))
    assert x.least >= 0 and y.least >= 0
    factors = (x, y) if x.serial <= y.serial else (y, x)
    return _node(Op.PRODUCT, None, factors, x.least * y.least, x.most * y.most)


def _as_shifted(x: Node) -> int:
    """k if x is 2^k times its one argument, and else 0."""
    if x.op is not Op.SUM or len(x.arguments) > 1 or x.detail[1] or x.detail[0] < 0:
        return 0
    return int(x.detail[0].bit_length()) - 1 if x.detail[0].bit_count() == 1 else 0


def low(x: Value, bits: int) -> Value:
    if isinstance(x, int):
        return x & (1 << bits) - 1
    if x.least >= 0 and not x.most >> bits:
        return x
    if x.op is Op.SUM and (shift := _as_shifted(x)):
        return total((1 << shift, low(x.arguments[0], max(bits - shift, 0))))
    return _node(Op.LOW, bits, (x,), 0, (1 << bits) - 1)


def shift_right(x: Value, bits: int) -> Value:
    if isinstance(x, int) or not bits:
        return x >> bits if isinstance(x, int) else x
    if x.op is Op.SUM and 0 < (shift := _as_shifted(x)) <= bits:
        return shift_right(x.arguments[0], bits - shift)
    return _node(Op.SHIFT, bits, (x,), x.least >> bits, x.most >> bits)


def shift_left(x: Value, by: int, bits: int) -> Value:
    return low(total((1 << by, x)), bits)


def shift_right_signed(x: Value, by: int, bits: int) -> Value:
    sign = shift_right(x, bits - 1)
    return low(total((1, shift_right(x, by)), (-1 << bits - by, sign)), bits)


def signed_field(x: Value, start: int, width: int, bits: int) -> Value:
    field = low(shift_right(x, start), width)
    return low(total((1, field), (-1 << width, shift_right(field, width - 1))), bits)


def funnel(high: Value, bottom: Value, by: int, bits: int) -> Value:
    """The low word of (high, bottom) >> by."""
    return total((1, shift_right(bottom, by)), (1, shift_left(high, bits - by, bits)))


def complement(x: Value, bits: int) -> Value:
    return total((1, (1 << bits) - 1), (-1, x))


def _ones_up_to(x: Value, y: Value) -> int:
    assert span(x)[0] >= 0 and span(y)[0] >= 0
    return (1 << max(span(x)[1], span(y)[1]).bit_length()) - 1


def bit_and(x: Value, y: Value) -> Value:
    if isinstance(x, int):
        x, y = y, x
    if isinstance(y, int):
        if isinstance(x, int):
            return x & y
        if y & y + 1 == 0 and x.least >= 0:
            return low(x, y.bit_length())
    return x if x is y else _node(Op.AND, None, (x, y), 0, min(span(x)[1], span(y)[1]))


def bit_or(x: Value, y: Value) -> Value:
    if isinstance(x, int) and isinstance(y, int):
        return x | y
    if x == 0 or y == 0 or x is y:
        return y if x == 0 else x
    return _node(Op.OR, None, (x, y), 0, _ones_up_to(x, y))


def bit_xor(x: Value, y: Value) -> Value:
    if isinstance(x, int) and isinstance(y, int):
        return x ^ y
    if x == 0 or y == 0:
        return y if x == 0 else x
    return 0 if x is y else _node(Op.XOR, None, (x, y), 0, _ones_up_to(x, y))


def select(bit: Value, chosen: Value, other: Value) -> Value:
    if isinstance(bit, int) or chosen == other:
        return other if bit == 0 else chosen
    assert (bit.least, bit.most) == (0, 1)
    ends = (*span(chosen), *span(other))
    return _node(Op.SELECT, None, (bit, chosen, other), min(ends), max(ends))


def nonzero(x: Value) -> Value:
    if isinstance(x, int):
        return int(x != 0)
    return x if (x.least, x.most) == (0, 1) else _node(Op.NONZERO, None, (x,), 0, 1)


def is_equal(x: Value, y: Value, bits: int) -> Value:
    return complement(nonzero(low(total((1, x), (-1, y)), bits)), 1)


def is_less(x: Value, y: Value, bits: int) -> Value:
    """For two words. A wrapped sum of two words is less than either just if it carried."""
    if isinstance(x, Node) and x.op is Op.LOW and x.detail == bits and operand(x).op is Op.SUM:
        whole = operand(x)
        other = total(*zip(whole.detail, (*whole.arguments, 1), strict=True), (-1, y))
        if 0 <= span(other)[0] and span(other)[1] < 1 << bits:
            return shift_right(whole, bits)
    if isinstance(x, Node) and x.op is Op.SUM and x.detail == (2, 0):
        if x is shift_left(y, 1, bits):
            return shift_right(y, bits - 1)
    return total((-1, shift_right(total((1, x), (-1, y)), bits)))


def cone(roots: Iterable[Value], stops: Container[Node] = ()) -> list[Node]:
    """The nodes that the roots depend on, oldest first. It does not look behind a stop."""
    found, waiting = set[Node](), list(roots)
    while waiting:
        x = waiting.pop()
        if isinstance(x, Node) and x not in found:
            found.add(x)
            if x not in stops:
                waiting += x.arguments
    return sorted(found, key=lambda node: node.serial)


_MEANINGS: dict[Op, Callable[..., int]] = {
    Op.MARK: lambda _, x: x,
    Op.SUM: lambda detail, *xs: sum(map(int.__mul__, detail, xs), detail[-1]),
    Op.PRODUCT: lambda _, x, y: x * y,
    Op.LOW: lambda bits, x: x & (1 << bits) - 1,
    Op.SHIFT: lambda bits, x: x >> bits,
    Op.AND: lambda _, x, y: x & y,
    Op.OR: lambda _, x, y: x | y,
    Op.XOR: lambda _, x, y: x ^ y,
    Op.SELECT: lambda _, bit, chosen, other: chosen if bit else other,
    Op.NONZERO: lambda _, x: int(x != 0),
}


def evaluate(nodes: Sequence[Node], given: Mapping[Node, int]) -> dict[Node, int]:
    """The values of a `cone`. An input that is not given is zero."""
    values = dict(given)
    for node in nodes:
        if node not in values:
            arguments = [x if isinstance(x, int) else values[x] for x in node.arguments]
            values[node] = _MEANINGS[node.op](node.detail, *arguments) if arguments else 0
    return values


def join(words: Iterable[int], bits: int) -> int:
    """The number with these words, least significant first."""
    return sum(word << bits * index for index, word in enumerate(words))


def cut(number: int, length: int, bits: int) -> list[int]:
    return [number >> bits * index & (1 << bits) - 1 for index in range(length)]
