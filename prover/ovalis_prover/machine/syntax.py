"""Operands as they are written.

A method's annotations list the kinds of operand that it models, and `fits` holds an instruction to
them. There a plain `str` is a whole general register, under the one name that the model has for it.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_args, get_type_hints

from ..failure import CONSTANT_TIME, Unproved

# An assembler reads a leading zero as octal.
DECIMAL = r"(?:0|[1-9][0-9]*)"
NUMBER = rf"-?(?:0x[0-9a-f]+|{DECIMAL})"


class Symbol(str):
    """A label, a function, a condition, or something that was not understood."""


@cache
def _signature(method: Callable[..., None]) -> tuple[int, list[tuple[type, ...]]]:
    """How many operands it needs, and the kinds that each may have."""
    hints = get_type_hints(method)
    parameters = list(inspect.signature(method).parameters.values())[1:]
    kinds = [get_args(hints[each.name]) or (hints[each.name],) for each in parameters]
    return sum(each.default is each.empty for each in parameters), kinds


def fits(method: Callable[..., None], operands: Sequence[Any]) -> bool:
    needed, kinds = _signature(method)
    if not needed <= len(operands) <= len(kinds):
        return False
    return all(type(operand) in kind for operand, kind in zip(operands, kinds, strict=False))


def below(limit: int, immediate: int) -> int:
    if not 0 <= immediate < limit:
        raise Unproved("the model has no such immediate", CONSTANT_TIME)
    return immediate
