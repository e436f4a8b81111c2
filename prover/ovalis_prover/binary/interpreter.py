"""Runs a Rust kernel on linear forms.

Data decides no branch and no address here. So all inputs take one path and touch the same words,
and a run that ends proves constant time and memory safety for all of them.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..failure import CALLING_CONVENTION, CONSTANT_TIME, MEMORY, Unproved
from ..listing import Listing
from . import assembly, intrinsics
from .forms import (
    Bits,
    Unknowns,
    add,
    constant,
    is_constant,
    joined,
    number,
    shift_left,
    shift_right,
)
from .syntax import Assignment, Call, Expression, If, Let, Loop, Statement, parse, unknown
from .values import (
    REMAINING,
    REMAINING_AFTER,
    TIMES,
    CastPointer,
    IsNonzero,
    Pointer,
    Value,
    data,
)

Repeat = Callable[[Bits, Callable[[Bits], Bits]], Bits]
"""Takes the state before the loop, and what one turn does to a state. Gives the state after."""


@dataclass
class Variable:
    value: Value
    is_mutable: bool = False


Scope = ChainMap[str, Variable]


class Interpreter:
    """For one run. It allows one loop if it has a `repeat`, and else none."""

    def __init__(
        self, processor: str, listing: Listing, unknowns: Unknowns, repeat: Repeat | None = None
    ) -> None:
        self.processor, self.listing, self.unknowns = processor, listing, unknowns
        self.repeat, self.word_bits = repeat, unknowns.word_bits
        self._intrinsics = intrinsics.of_processor(processor)
        self._callers = list[str]()

    def run(self, name: str, arguments: Sequence[Value]) -> None:
        function = self.listing.functions.get(name)
        if function is None or name in self._callers or len(arguments) != 3:
            raise Unproved(f"{name} cannot be called so", CALLING_CONVENTION)
        if function.is_assembly:
            return self._run_assembly(name, arguments)
        parameters = {f"v{index}": Variable(value) for index, value in enumerate(arguments)}
        self._callers.append(name)
        self._execute(parse(function.text), ChainMap(parameters))
        self._callers.pop()

    def _run_assembly(self, name: str, arguments: Sequence[Value]) -> None:
        """It is proved on its own, with an output that overlaps neither input."""
        match assembly.words_of(name), arguments:
            case int(words), [Pointer() as out, Pointer() as a, Pointer() as b]:
                for factor in a, b:
                    if (
                        factor.buffer is out.buffer
                        and -words < factor.index - out.index < 2 * words
                    ):
                        raise Unproved(f"the output of {name} overlaps an input", MEMORY)
                x, y = a.load(words), b.load(words)
                product = assembly.run(self.processor, self.listing, name, words)
                if is_constant(x + y):
                    out.store(constant(product.evaluate(number(x), number(y)), 2 * len(x)))
                else:
                    product.check()
                    out.store(self.unknowns.product(x, y))
            case _:
                raise Unproved(f"{name} cannot be called so", CALLING_CONVENTION)

    def _execute(self, body: Sequence[Statement], scope: Scope) -> None:
        for statement in body:
            match statement:
                case Let(name, is_mutable, expression):
                    scope[name] = Variable(self._evaluate(expression, scope), is_mutable)
                case Assignment(name, expression):
                    variable = _find(name, scope)
                    if not variable.is_mutable:
                        raise unknown(f"mutable variable {name}")
                    variable.value = self._evaluate(expression, scope)
                case If(condition, inner):
                    is_guard = self._tested(condition, scope) == TIMES and len(inner) == 1
                    if not is_guard or not isinstance(inner[0], Loop):
                        raise Unproved("a count decides something other than its loop")
                    self._loop(inner[0], scope)
                case Loop():
                    raise Unproved("a loop runs even when no turn is asked for")
                case _:
                    self._evaluate(statement, scope)

    def _tested(self, condition: Expression, scope: Scope) -> Value:
        value = self._evaluate(condition, scope)
        if not isinstance(value, IsNonzero) or isinstance(value.tested, tuple):
            raise Unproved("a branch depends on an operand", CONSTANT_TIME)
        return value.tested

    def _loop(self, loop: Loop, scope: Scope) -> None:
        """The state is the mutable data. A turn can change only that and the counter.

        The counter starts at `times`, which is not zero. Each turn takes 1 from it, and the loop
        ends when it is zero. So there are `times` turns.
        """
        repeat, self.repeat = self.repeat, None
        mutable = [variable for variable in scope.values() if variable.is_mutable]
        counters = [variable for variable in mutable if variable.value == TIMES]
        if repeat is None or len(counters) != 1:
            raise Unproved("the loop does not run as often as it is asked to")
        counter = counters[0]
        state = [variable for variable in mutable if variable is not counter]
        # A state variable is one vector or one word.
        width = 128 if self.word_bits == 64 else 32

        def read() -> Bits:
            return joined(data(variable.value, width) for variable in state)

        def write(bits: Bits) -> None:
            for index, variable in enumerate(state):
                variable.value = bits[index * width : (index + 1) * width]

        def turn(before: Bits) -> Bits:
            write(before)
            counter.value = REMAINING
            # With no pointer in sight, turns cannot pass data through memory.
            visible = {name: item for name, item in scope.items() if not _is_address(item.value)}
            inner = ChainMap({}, visible)
            self._execute(loop.body, inner)
            if not self._tested(loop.condition, inner) == counter.value == REMAINING_AFTER:
                raise Unproved("the loop does not run as often as it is asked to")
            return read()

        write(repeat(read(), turn))
        counter.value = None

    def _evaluate(self, expression: Expression, scope: Scope) -> Value:
        if isinstance(expression, int):
            return expression
        if isinstance(expression, str):
            return _find(expression, scope).value
        name = expression.name
        arguments = [self._evaluate(argument, scope) for argument in expression.arguments]
        if not isinstance(expression, Call):
            return self._operate(name, arguments)
        # As in Rust, a function of the file hides an imported one.
        if name in self.listing.functions:
            self.run(name, arguments)
            return None
        return self._intrinsics(name, expression.immediate, arguments, self.unknowns.multiply)

    def _operate(self, name: str, arguments: Sequence[Value]) -> Value:
        match name, arguments:
            case "uninit", [int(length)]:
                return Pointer.to_uninitialised("the frame", length, self.word_bits)
            case ".add", [Pointer() as pointer, int(words)]:
                return pointer.plus(words)
            case ".add", [Pointer(), tuple()]:
                raise Unproved("an address depends on an operand", CONSTANT_TIME)
            case ".cast", [Pointer() as pointer]:
                return CastPointer(pointer)
            case "*", [Pointer() as pointer]:
                return pointer.load(1)
            case ".write", [Pointer() as pointer, x]:
                pointer.store(data(x, self.word_bits))
                return None
            case ".cast_signed", [int(literal)] if self.word_bits == 64:
                return data(literal, 64)
            case "!=", [x, 0]:
                return IsNonzero(x)
            case "-", [x, 1] if x == REMAINING:
                return REMAINING_AFTER
            # With 64-bit words a value may be signed, so these are for 32-bit words only.
            case _, [tuple() as x, *rest] if self.word_bits == 32:
                return _operate_on_unsigned(name, x, rest)
        raise unknown(f"such use of `{name}`")


def _operate_on_unsigned(name: str, x: Bits, rest: Sequence[Value]) -> Bits:
    match name, rest:
        case "^", [y]:
            return add(x, data(y, len(x)))
        case "&", [int(mask)]:
            return tuple(bit * kept for bit, kept in zip(x, data(mask, len(x)), strict=True))
        case "<<", [int(by)] if by < len(x):
            return shift_left(x, by)
        case ">>", [int(by)] if by < len(x):
            return shift_right(x, by)
        case "as Word", []:
            return x[:32]
    raise unknown(f"such use of `{name}`")


def _is_address(value: Value) -> bool:
    return isinstance(value, Pointer | CastPointer)


def _find(name: str, scope: Scope) -> Variable:
    try:
        return scope[name]
    except KeyError:
        raise Unproved(f"{name} has no value that may be used here", MEMORY) from None
