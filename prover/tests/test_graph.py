"""The graph's constructors simplify, but mean what plain integer arithmetic does."""

from random import Random

import pytest

from ovalis_prover import graph
from ovalis_prover.graph import Node, Op

POINTS = 12
STEPS = 60


def signed(x, bits):
    return x - 2**bits if x >= 2 ** (bits - 1) else x


class Expressions:
    """Grows a pool of expressions, each with its true values at some points."""

    def __init__(self, random, bits):
        self.random, self.bits, self.points = random, bits, [{} for _ in range(POINTS)]
        self.pool = [(constant, [constant] * POINTS) for constant in (0, 1, 2**bits - 1)]
        self.pool += [(constant, [constant] * POINTS) for constant in (self.draw(bits),)]
        for width in (bits, bits, bits, bits // 2, 1, 1):
            node = graph.variable("x", width)
            for point in self.points:
                point[node] = self.draw(width)
            self.pool.append((node, [point[node] for point in self.points]))

    def draw(self, bits):
        edges = [0, 1, 2 ** (bits - 1) - 1, 2 ** (bits - 1), 2**bits - 1]
        return self.random.choice([*edges, self.random.getrandbits(bits)])

    def pick(self, least, most):
        """Recent expressions are preferred, since the simplifications look for nested ones."""
        spans = ((entry, graph.span(entry[0])) for entry in self.pool)
        fitting = [entry for entry, span in spans if least <= span[0] and span[1] <= most]
        return self.random.choice(fitting[-3:] if self.random.random() < 0.4 else fitting)

    def apply(self, build, meaning, *operands):
        expression = build(*(value for value, _ in operands))
        columns = zip(*(values for _, values in operands), strict=True)
        self.pool.append((expression, [meaning(*column) for column in columns]))
        return self.pool[-1]

    def wrapped_sum(self, a, b):
        bits = self.bits
        return self.apply(
            lambda x, y: graph.low(graph.total((1, x), (1, y)), bits),
            lambda x, y: (x + y) % 2**bits,
            a,
            b,
        )

    def grow(self):
        random, n, g = self.random, self.bits, graph
        top = 2**n
        a, b, bit = self.pick(0, top - 1), self.pick(0, top - 1), self.pick(0, 1)
        u, v = (self.pick(-(top**3), top**3) for _ in range(2))
        by = random.randrange(n)
        width = random.randint(1, n - by)
        c, d = (random.choice([0, 1, 1, -1, 2, 3, 2**by, -(2**by)]) for _ in range(2))
        steps = [
            (lambda x, y: g.total((c, x), (d, y)), lambda x, y: c * x + d * y, u, v),
            (lambda x: g.total((2**by, x)), lambda x: 2**by * x, u),
            (g.product, lambda x, y: x * y, a, b),
            (lambda x: g.low(x, n), lambda x: x % top, u),
            (lambda x: g.low(x, by), lambda x: x % 2**by, u),
            (lambda x: g.shift_right(x, by), lambda x: x // 2**by, u),
            (lambda x: g.shift_left(x, by, n), lambda x: x * 2**by % top, a),
            (lambda x: g.shift_right_signed(x, by, n), lambda x: signed(x, n) // 2**by % top, a),
            (
                lambda x: g.signed_field(x, by, width, n),
                lambda x: signed(x // 2**by % 2**width, width) % top,
                a,
            ),
            (lambda x, y: g.funnel(x, y, by, n), lambda x, y: (x * top + y) // 2**by % top, a, b),
            (lambda x: g.complement(x, n), lambda x: ~x % top, a),
            (lambda x: g.complement(x, 1), lambda x: 1 - x, bit),
            (lambda x: g.bit_and(2**by - 1, x), lambda x: x % 2**by, a),
            (g.bit_and, lambda x, y: x & y, a, b),
            (g.bit_or, lambda x, y: x | y, a, b),
            (g.bit_xor, lambda x, y: x ^ y, a, b),
            (g.select, lambda s, x, y: x if s else y, bit, u, v),
            (g.nonzero, lambda x: int(x != 0), u),
            (lambda x, y: g.is_equal(x, y, n), lambda x, y: int(x == y), a, b),
            (lambda x, y: g.is_less(x, y, n), lambda x, y: int(x < y), a, b),
            (g.mark, lambda x: x, u),
        ]
        step = random.choice(steps)
        # A mark of a constant is the one node with a single value, which `select` does not take.
        if step[0] is not g.mark or isinstance(u[0], Node):
            self.apply(*step)
        # This is how a processor without flags finds a carry.
        if random.random() < 0.1:
            not_bit = self.apply(lambda x: g.complement(x, 1), lambda x: 1 - x, bit)
            whole = self.wrapped_sum(a, random.choice([a, b, u, not_bit]))
            self.apply(lambda x, y: g.is_less(x, y, n), lambda x, y: int(x < y), whole, a)


@pytest.mark.parametrize("bits", [3, 8, 32, 64])
def test_expressions_have_their_true_values_within_their_bounds(bits):
    operations = set()
    for seed in range(60):
        graph.forget()
        expressions = Expressions(Random(seed), bits)
        for _ in range(STEPS):
            expressions.grow()
        nodes = graph.cone(expression for expression, _ in expressions.pool)
        operations |= {node.op for node in nodes}
        for index, point in enumerate(expressions.points):
            values = graph.evaluate(nodes, point)
            for expression, expected in expressions.pool:
                found = values[expression] if isinstance(expression, Node) else expression
                assert found == expected[index], f"seed {seed}"
            assert all(node.least <= values[node] <= node.most for node in nodes), f"seed {seed}"
    assert operations == set(Op)


def test_equal_expressions_are_one_node_unless_marked():
    x, y = graph.variables("x", 2, 32)
    assert graph.low(graph.product(x, y), 32) is graph.low(graph.product(y, x), 32)
    assert graph.mark(x) is not graph.mark(x)


def test_a_cone_is_in_order_and_ends_at_its_stops():
    x, y = graph.variables("x", 2, 32)
    stop = graph.mark(x)
    root = graph.bit_xor(stop, y)
    assert graph.cone([root, 5]) == [x, y, stop, root]
    assert graph.cone([root], {stop}) == [y, stop, root]
