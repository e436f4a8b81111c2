"""Curves, points and pairings."""

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import ovalis


def test_multiples_are_public_keys():
    curve = ovalis.Curve("brainpoolP256r1")
    g, d = curve.generator, curve.random_scalar()
    numbers = ec.derive_private_key(d, ec.BrainpoolP256R1()).public_key().public_numbers()
    decoded = ovalis.Point.from_bytes(curve, g.to_bytes(compressed=True))
    for point in [d * g, decoded * d, (d - curve.order) * g]:
        assert (point.x, point.y) == (numbers.x, numbers.y)
    assert g - g == curve.neutral and curve.neutral.x is None
    assert {-g, -1 * g, g + g - 3 * g} == {-g}
    with pytest.raises(ovalis.InvalidInput):
        g + ovalis.Curve("P-256").generator
    with pytest.raises(TypeError):
        g * 1.5


@pytest.mark.parametrize("name", ["P-521", "secp160r1", "sect163k1", "Ed25519"])
def test_scalars_agree_with_integers(name):
    curve = ovalis.Curve(name)
    n, g, a, b = curve.order, curve.generator, curve.random_scalar(), curve.random_scalar()
    x, y = ovalis.Scalar(curve, a - n), ovalis.Scalar.from_bytes(curve, b.to_bytes(80, "big"))
    for left, right in [(x, y), (a, y), (x, b + n)]:
        results = [left + right, left - right, left * right, left / right]
        expected = [a + b, a - b, a * b, a * pow(b, -1, n)]
        assert [int(result) for result in results] == [value % n for value in expected]
    assert (int(-x), int(x.invert())) == (n - a, pow(a, -1, n))
    assert x.to_bytes() == a.to_bytes((n.bit_length() + 7) // 8, "big")
    assert int(ovalis.Scalar.reduce(curve, b"\xff" * 200)) == (2**1600 - 1) % n
    assert x == a + n and x != y and x and not x - x and x.curve == curve
    assert x * g == g * x == a * g and y * (x * g) == a * b * g
    assert ovalis.Scalar.random(curve) != ovalis.Scalar.random(curve)


def test_what_a_scalar_refuses():
    curve = ovalis.Curve("alt_bn128")
    x, other = ovalis.Scalar(curve, 5), ovalis.Scalar("P-256", 5)
    q = ovalis.G2.generator(curve)
    e = ovalis.pair(curve.generator, q)
    assert x * q == 5 * q and e**x == e**5 and x != other
    assert repr(x) == "<Scalar on alt_bn128>"
    for refused in [
        lambda: x + other,
        lambda: other * curve.generator,
        lambda: other * q,
        lambda: e**other,
        lambda: x / 0,
        lambda: (x - x).invert(),
        lambda: ovalis.Scalar.from_bytes(curve, curve.order.to_bytes(32, "big")),
    ]:
        with pytest.raises(ovalis.InvalidInput):
            refused()
    for refused in [lambda: x * 1.5, lambda: hash(x), lambda: x + curve.generator]:
        with pytest.raises(TypeError):
            refused()


def test_a_point_outside_the_subgroup():
    """On K-163, (0, 1) has order 2."""
    curve = ovalis.Curve("sect163k1")
    two = ovalis.Point.from_bytes(curve, b"\x04" + bytes(41) + b"\x01")
    assert curve.order * (curve.generator + two) == two != 2 * two == curve.neutral


def test_explicit_curves():
    """The curve of 19 points in Paar and Pelzl, "Understanding Cryptography", example 9.5."""
    small = {"modulus": 17, "a": 2, "b": 2, "generator": (5, 1), "order": 19}
    curve = ovalis.Curve.from_parameters(**small)
    assert [(p.x, p.y) for p in (2 * curve.generator, 9 * curve.generator)] == [(6, 3), (7, 6)]
    assert curve.name is None and ovalis.Curve(curve.parameter_bytes()) == curve
    with pytest.raises(ovalis.InvalidInput):
        ovalis.Curve.from_parameters(**{**small, "order": 23})

    for name, binary in [("P-256", False), ("sect233r1", True)]:
        known = ovalis.Curve(name)
        numbers = {key: getattr(known, key) for key in ("modulus", "a", "b", "order")}
        generator = (known.generator.x, known.generator.y)
        assert ovalis.Curve.from_parameters(**numbers, generator=generator, binary=binary) == known


def test_a_scalar_refuses_a_point_outside_the_subgroup():
    curve = ovalis.Curve("K-283")
    of_order_2 = ovalis.Point.from_bytes(curve, b"\x04" + bytes(71) + b"\x01")
    for point in [of_order_2, of_order_2 + curve.generator]:
        with pytest.raises(ovalis.InvalidInput, match="subgroup"):
            ovalis.Scalar.random(curve) * point
    assert ovalis.Scalar(curve, 3) * (2 * curve.generator) == 6 * curve.generator


def test_the_pairing_is_bilinear():
    curve = ovalis.Curve("alt_bn128")
    p, q = curve.generator, ovalis.G2.generator(curve)
    e = ovalis.pair(p, q)
    assert ovalis.pair(6 * p, q * 7) == e**42 == e**43 / e != e
    assert ovalis.pair(p, q + q - 3 * q) == e**-1
    assert ovalis.G2.from_bytes(curve, q.to_bytes()) == q
    assert ovalis.Gt.from_bytes(curve, e.to_bytes()) == e
    with pytest.raises(ovalis.Error):
        ovalis.G2.generator("P-256")
