"""The steps that a proof is made of accept what is true, and nothing else."""

from itertools import product
from random import Random

import pytest

from ovalis_prover import graph, laws
from ovalis_prover.algebra import bits, lemmas, solver
from ovalis_prover.algebra.poly import Poly
from ovalis_prover.algebra.slice import Slice
from ovalis_prover.algebra.theory import Theory
from ovalis_prover.algebra.translate import cases
from ovalis_prover.elements import RESIDUES
from ovalis_prover.failure import Unproved
from ovalis_prover.machine.values import add, subtract

WORD = 3


def random_kernel(random, inputs):
    """Words of three bits, so that every input can be tried."""
    words, flags = [*inputs, 0, 7], [0]
    for _ in range(random.randint(2, 9)):
        a, b, flag = random.choice(words), random.choice(words), flags[-1]
        step = random.randrange(7)
        if step < 3:
            word, flag = (add, add, subtract)[step](
                a, b, flag if random.getrandbits(1) else 0, WORD
            )
            words.append(word)
            flags.append(flag)
        elif step == 3:
            whole = graph.product(a, b)
            words += [graph.low(whole, WORD), graph.shift_right(whole, WORD)]
        elif step == 4:
            words.append(graph.bit_and(graph.low(graph.total((-1, flag)), WORD), a))
        elif step == 5:
            words.append(graph.select(flag, a, b))
        else:
            words += [graph.shift_right_signed(a, 2, WORD), graph.funnel(a, b, 1, WORD)]
    return words[-2:]


@pytest.mark.parametrize("seed", range(4))
def test_no_bound_or_identity_is_proved_that_an_input_breaks(seed):
    random, proved = Random(seed), 0
    for _ in range(60):
        inputs = graph.variables("x", 3, WORD)
        roots = random_kernel(random, inputs)
        weights = [random.choice([-8, -1, 0, 1, 8]) for _ in range(5)]
        nodes, values = graph.cone(roots), []
        for given in product(range(8), repeat=3):
            found = graph.evaluate(nodes, dict(zip(inputs, given, strict=True)))
            words = [found.get(root, root) for root in roots] + [*given]
            values.append(sum(map(int.__mul__, weights, words)))

        theory = Theory()
        leaves = {x: theory.unknown(0, 7, random.randrange(8)) for x in inputs}
        try:
            all_cases = list(cases(theory, Slice(roots, (), {}), leaves))
        except Unproved:
            continue
        forms = [
            (case, Poly.combine(zip(weights, [*words, *leaves.values()], strict=True)))
            for case, words in all_cases
        ]
        assert not all(lemmas.is_at_most(case, form, max(values) - 1) for case, form in forms)
        if all(lemmas.is_multiple(case, form, WORD) for case, form in forms):
            assert not any(value % 8 for value in values)
        proved += all(lemmas.is_at_most(case, form, max(values)) for case, form in forms)
    assert proved > 10


def test_bit_vectors_agree_with_the_graph():
    random = Random(5)
    for _ in range(40):
        inputs = graph.variables("x", 3, WORD)
        root, given = random_kernel(random, inputs)[-1], {x: random.randrange(8) for x in inputs}
        value = graph.evaluate(graph.cone([root]), given).get(root, root)
        when = 1
        for x in inputs:
            when = graph.bit_and(when, graph.is_equal(x, given[x], WORD))
        bits.prove_equal([(root, value)], when)
        with pytest.raises(Unproved):
            bits.prove_equal([(root, value ^ 1)], when)


def test_the_solver_believes_no_hint():
    theory = Theory()
    x = theory.unknown(0, 7, 0)
    at_most_seven = theory.range_fact(x.only_atom, True)
    solver.check_bound(theory, x, 7, [solver.Use(at_most_seven, (), 1)], [])
    for claim in [
        lambda: solver.check_bound(theory, x, 6, [solver.Use(at_most_seven, (), 1)], []),
        lambda: solver.check_bound(theory, -x, -7, [solver.Use(at_most_seven, (), -1)], []),
        lambda: solver.check_zero(theory, x - 7, [solver.Use(at_most_seven, (), 1)]),
    ]:
        with pytest.raises(Unproved):
            claim()


def test_the_ladders_laws_follow_from_chords_and_tangents():
    # A and B of the curve By^2 = x^3 + Ax^2 + x through two unknown points.
    x1, y1, x2, y2 = laws.X1, laws.Y1, laws.X2, laws.Y2
    ratio = (y1 / y2) ** 2
    a = ((x2**3 + x2) * ratio - x1**3 - x1) / (x1**2 - x2**2 * ratio)
    b = (x1**3 + a * x1**2 + x1) / y1**2

    def third(slope, other):
        return b * slope**2 - a - x1 - other

    plus, minus = (third((y - y1) / (x2 - x1), x2) for y in (y2, y2 * -1))
    assert laws.ladder_sum(x1, x2, minus) == plus
    assert laws.ladder_double(x1, a)[0] == third((x1**2 * 3 + a * x1 * 2 + 1) / (b * y1 * 2), x1)


def test_a_law_takes_any_power_of_two_as_the_scale_and_nothing_that_can_vanish():
    """The doubling of Cohen, Miyaji and Ono, for a = 0."""
    x, y, z = RESIDUES.gens()[:3]
    s, m = 4 * x * y**2, 3 * x**2
    x3 = m**2 - 2 * s
    doubled, law = [x3, m * (s - x3) - 8 * y**4, 2 * y * z], laws.named("JacobianDoubleZero")

    def scaled(u):
        return [doubled[0] * u**2, doubled[1] * u**3, doubled[2] * u]

    laws.check(law, scaled(1))
    laws.check(law, scaled(-2))
    for wrong in [scaled(0), scaled(3), scaled(x), [doubled[0], -doubled[1], doubled[2]]]:
        with pytest.raises(Unproved):
            laws.check(law, wrong)
