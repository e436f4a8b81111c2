"""Reads the little of Rust that the kernels are written in. Anything else fails the proof."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from ..failure import CONSTANT_TIME, Unproved

_TOKEN = re.compile(r"\w+|::<|<<|>>|!=|\S")
_VARIABLE = re.compile(r"v\d+|w|nonzero|frame")
_LITERAL = re.compile(r"(0x[0-9a-f]+|0|[1-9][0-9]*)(?:_u64)?")
_OPERATORS = ("^", "&", "<<", ">>", "-", "!=")


@dataclass(frozen=True)
class Operation:
    """An operator, or a method with its dot. The receiver is the first argument."""

    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Call:
    name: str
    immediate: int | None
    """The constant in `::<>`."""
    arguments: tuple[Expression, ...]


Expression = int | str | Operation | Call
"""A string names a variable."""


@dataclass(frozen=True)
class Let:
    name: str
    is_mutable: bool
    value: Expression


@dataclass(frozen=True)
class Assignment:
    name: str
    value: Expression


@dataclass(frozen=True)
class If:
    condition: Expression
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Loop:
    """Runs its body, and again while the condition holds."""

    body: tuple[Statement, ...]
    condition: Expression


Statement = Let | Assignment | If | Loop | Expression


def unknown(what: str) -> Unproved:
    """Nothing is known of its timing, so that is the first property to fail."""
    return Unproved(f"the model has no {what}", CONSTANT_TIME)


@lru_cache(maxsize=256)
def parse(text: str) -> tuple[Statement, ...]:
    """The statements in a function's body."""
    reader = _Reader(text)
    reader.expect("unsafe")
    body = reader.block()
    if reader.peek():
        raise reader.failure()
    return body


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(re.sub(r"//.*", "", text))
        self.position = 0

    def failure(self) -> Unproved:
        near = " ".join(self.tokens[max(self.position - 4, 0) : self.position + 6])
        return unknown(f"statement like `{near}`")

    def peek(self, ahead: int = 0) -> str:
        place = self.position + ahead
        return self.tokens[place] if place < len(self.tokens) else ""

    def take(self) -> str:
        self.position += 1
        return self.peek(-1)

    def accept(self, phrase: str) -> bool:
        """Skips these tokens, which have spaces between them, if they come next."""
        tokens = phrase.split()
        is_next = self.tokens[self.position : self.position + len(tokens)] == tokens
        self.position += is_next * len(tokens)
        return is_next

    def expect(self, phrase: str) -> None:
        if not self.accept(phrase):
            raise self.failure()

    def matching(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.fullmatch(self.take())
        if not found:
            raise self.failure()
        return found

    def variable(self) -> str:
        return self.matching(_VARIABLE)[0]

    def literal(self) -> int:
        return int(self.matching(_LITERAL)[1], 0)

    def block(self) -> tuple[Statement, ...]:
        self.expect("{")
        body = []
        while not self.accept("}"):
            body.append(self.statement())
        return tuple(body)

    def loop(self) -> Loop:
        body = []
        while not self.accept("if !"):
            body.append(self.statement())
        condition = self.variable()
        self.expect("{ break ; } }")
        return Loop(tuple(body), condition)

    def statement(self) -> Statement:
        if self.accept("if"):
            return If(self.expression(), self.block())
        if self.accept("loop {"):
            return self.loop()
        statement: Statement
        if self.accept("let frame = & mut MaybeUninit ::< [ Word ;"):
            statement = Let("frame", False, Operation("uninit", (self.literal(),)))
            self.expect("] > : : uninit ( ) ;")
            self.expect("let frame = frame . as_mut_ptr ( ) . cast ::< Word > ( )")
        elif self.accept("let"):
            is_mutable, name = self.accept("mut"), self.variable()
            self.expect("=")
            statement = Let(name, is_mutable, self.expression())
        elif self.peek(1) == "=":
            name = self.variable()
            self.expect("=")
            statement = Assignment(name, self.expression())
        else:
            statement = self.expression()
        self.expect(";")
        return statement

    def expression(self) -> Expression:
        """It has at most one operator outside parentheses, so precedence never matters."""
        left = self.operand()
        if self.accept("as Word"):
            return Operation("as Word", (left,))
        if self.peek() in _OPERATORS:
            return Operation(self.take(), (left, self.operand()))
        return left

    def operand(self) -> Expression:
        if self.accept("*"):
            return Operation("*", (self.operand(),))
        value = self.primary()
        while self.accept("."):
            value = Operation("." + self.take(), (value, *self.arguments()))
        return value

    def primary(self) -> Expression:
        if self.accept("("):
            value = self.expression()
            self.expect(")")
            return value
        if self.peek()[:1].isdigit():
            return self.literal()
        if _VARIABLE.fullmatch(self.peek()):
            return self.take()
        name, immediate = self.take(), None
        if self.accept("::<"):
            immediate = self.literal()
            self.expect(">")
        return Call(name, immediate, self.arguments())

    def arguments(self) -> tuple[Expression, ...]:
        self.expect("(")
        found = list[Expression]()
        while not self.accept(")"):
            if found:
                self.expect(",")
            found.append(self.expression())
        return tuple(found)
