"""Vector registers, as lists of 64-bit lanes."""

from __future__ import annotations

from collections.abc import Sequence

from ..graph import (
    Node,
    Op,
    Value,
    bit_and,
    bit_or,
    complement,
    low,
    operand,
    select,
    shift_right,
    total,
)

Vector = list[Value]

_TWO_HALVES = [(1, 1 << 32, 0), (1 + (1 << 32), 0)]


def mask_if(bit: Value, bits: int) -> Value:
    return low(total((-1, bit)), bits)


def _halves_of(lane: Value) -> Sequence[Value]:
    """It undoes `from_halves`, also where both halves are one node."""
    if isinstance(lane, Node) and lane.op is Op.SUM and lane.detail in _TWO_HALVES:
        if 0 <= operand(lane).least and operand(lane).most < 1 << 32:
            return lane.arguments[0], lane.arguments[-1]
    return low(lane, 32), shift_right(lane, 32)


def halves(lanes: Vector) -> list[Value]:
    return [half for lane in lanes for half in _halves_of(lane)]


def from_halves(parts: Sequence[Value]) -> Vector:
    return [total((1, a), (1 << 32, b)) for a, b in zip(parts[::2], parts[1::2], strict=True)]


def subtract_halves(a: Vector, b: Vector) -> Vector:
    pairs = zip(halves(a), halves(b), strict=True)
    return from_halves([low(total((1, x), (-1, y)), 32) for x, y in pairs])


def blend_bits(mask: Value, chosen: Value, other: Value) -> Value:
    """Each bit from `chosen` where the mask has a one, and else from `other`."""
    if isinstance(mask, Node) and mask.op is Op.LOW and mask.detail == 64:
        if (operand(mask).least, operand(mask).most) == (-1, 0):
            return select(total((-1, operand(mask))), chosen, other)
    return bit_or(bit_and(mask, chosen), bit_and(complement(mask, 64), other))
