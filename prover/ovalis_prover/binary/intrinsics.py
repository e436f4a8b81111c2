"""The functions that a Rust kernel may call, other than kernels. A vector has two 64-bit lanes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .forms import Bits, add, joined, padded, shift_left, shift_right, split, square
from .syntax import unknown
from .values import CastPointer, Pointer, Value, data

Multiply = Callable[[Bits, Bits], Bits]
Intrinsics = Callable[[str, int | None, Sequence[Value], Multiply], Value]
"""Takes the name, the immediate, the arguments, and the carry-less product of two words."""


def _vector(x: Value) -> Bits:
    return data(x, 128)


def _lanes(x: Value) -> list[Bits]:
    return split(_vector(x), 64)


def _window(low: Value, high: Value, start: int) -> Bits:
    return (_vector(low) + _vector(high))[start : start + 128]


def x86(name: str, immediate: int | None, arguments: Sequence[Value], multiply: Multiply) -> Value:
    match name, immediate, arguments:
        case "_mm_loadu_si128", None, [CastPointer(source)]:
            return source.load(2)
        case "_mm_storeu_si128", None, [CastPointer(destination), x]:
            destination.store(_vector(x))
            return None
        case "_mm_cvtsi64_si128", None, [x]:
            return padded(data(x, 64), 128)
        case "_mm_cvtsi128_si64", None, [x]:
            return _lanes(x)[0]
        case "_mm_move_epi64", None, [x]:
            return padded(_lanes(x)[0], 128)
        case "_mm_xor_si128", None, [x, y]:
            return add(_vector(x), _vector(y))
        case "_mm_clmulepi64_si128", int(lanes), [x, y] if lanes in (0x00, 0x01, 0x10, 0x11):
            return multiply(_lanes(x)[lanes & 1], _lanes(y)[lanes >> 4])
        case "_mm_unpacklo_epi64", None, [x, y]:
            return _lanes(x)[0] + _lanes(y)[0]
        case "_mm_unpackhi_epi64", None, [x, y]:
            return _lanes(x)[1] + _lanes(y)[1]
        case "_mm_alignr_epi8", int(octets), [high, low] if octets < 16:
            return _window(low, high, 8 * octets)
        case "_mm_slli_si128", int(octets), [x] if octets < 16:
            return shift_left(_vector(x), 8 * octets)
        case "_mm_srli_si128", int(octets), [x] if octets < 16:
            return shift_right(_vector(x), 8 * octets)
        case "_mm_slli_epi64", int(by), [x] if by <= 64:
            return joined(shift_left(lane, by) for lane in _lanes(x))
        case "_mm_srli_epi64", int(by), [x] if by <= 64:
            return joined(shift_right(lane, by) for lane in _lanes(x))
    raise unknown(f"such call of {name}")


def neon(name: str, immediate: int | None, arguments: Sequence[Value], multiply: Multiply) -> Value:
    match name, immediate, arguments:
        case "vld1q_u64", None, [Pointer() as source]:
            return source.load(2)
        case "vst1q_u64", None, [Pointer() as destination, x]:
            destination.store(_vector(x))
            return None
        case "vdupq_n_u64", None, [x]:
            return data(x, 64) * 2
        case "vgetq_lane_u64", int(lane), [x] if lane < 2:
            return _lanes(x)[lane]
        case "vsetq_lane_u64", int(lane), [word, x] if lane < 2:
            lanes = _lanes(x)
            lanes[lane] = data(word, 64)
            return joined(lanes)
        case "veorq_u64", None, [x, y]:
            return add(_vector(x), _vector(y))
        case "vmull_p64", None, [x, y]:
            return multiply(data(x, 64), data(y, 64))
        case "vreinterpretq_u64_p128", None, [x]:
            return _vector(x)
        case "vzip1q_u64", None, [x, y]:
            return _lanes(x)[0] + _lanes(y)[0]
        case "vzip2q_u64", None, [x, y]:
            return _lanes(x)[1] + _lanes(y)[1]
        case "vextq_u64", int(lane), [low, high] if lane < 2:
            return _window(low, high, 64 * lane)
        case "vshlq_n_u64", int(by), [x] if by < 64:
            return joined(shift_left(lane, by) for lane in _lanes(x))
        case "vshrq_n_u64", int(by), [x] if 0 < by <= 64:
            return joined(shift_right(lane, by) for lane in _lanes(x))
    raise unknown(f"such call of {name}")


def portable(
    name: str, immediate: int | None, arguments: Sequence[Value], multiply: Multiply
) -> Value:
    """The library's own functions on 32-bit words."""
    match name, immediate, arguments:
        case "word_product", None, [x, y]:
            return multiply(data(x, 32), data(y, 32))
        # It is a square only if the upper half is zero.
        case "spread", None, [x] if not any(data(x, 32)[16:]):
            return square(data(x, 32)[:16])
    raise unknown(f"such call of {name}")


def of_processor(processor: str) -> Intrinsics:
    return {"x86_64": x86, "aarch64": neon}.get(processor, portable)
