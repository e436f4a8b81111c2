"""Claims that z3 can decide on bit vectors: those about kernels that only move data."""

from __future__ import annotations

from collections.abc import Container, Iterable

from ..graph import Node, Op, Value, span
from .slice import Slice
from .solver import refute


def _width(x: Value) -> int:
    """The bits of a signed number that can hold it."""
    return max(end.bit_length() for end in span(x)) + 1


class _Script:
    def __init__(self) -> None:
        self.names = dict[Node, str]()

    def term(self, x: Value, width: int) -> str:
        """x modulo 2^width."""
        if isinstance(x, int):
            return f"(_ bv{x % (1 << width)} {width})"
        more = width - _width(x)
        change = f"sign_extend {more}" if more >= 0 else f"extract {width - 1} 0"
        return f"((_ {change}) {self.names[x]})"

    def definition(self, x: Node) -> str:
        width = _width(x)
        terms = [self.term(argument, width) for argument in x.arguments]
        first = x.arguments[0]
        match x.op:
            case Op.MARK:
                return terms[0]
            case Op.SUM:
                parts = zip(x.detail, terms, strict=False)
                products = " ".join(f"(bvmul {self.term(c, width)} {term})" for c, term in parts)
                return f"(bvadd {self.term(x.detail[-1], width)} {products})"
            case Op.LOW:
                return f"(concat #b0 {self.term(first, x.detail)})"
            case Op.SHIFT:
                whole = self.term(first, width + x.detail)
                return f"((_ extract {width + x.detail - 1} {x.detail}) {whole})"
            case Op.SELECT:
                return f"(ite (= {self.term(first, 1)} #b1) {terms[1]} {terms[2]})"
            case Op.NONZERO:
                return f"(ite {self.are_equal(first, 0)} #b00 #b01)"
        name = {Op.PRODUCT: "bvmul", Op.AND: "bvand", Op.OR: "bvor", Op.XOR: "bvxor"}[x.op]
        return f"({name} {terms[0]} {terms[1]})"

    def are_equal(self, a: Value, b: Value) -> str:
        width = max(_width(a), _width(b))
        return f"(= {self.term(a, width)} {self.term(b, width)})"


_proved = set[bytes]()


def prove_equal(pairs: Iterable[tuple[Value, Value]], given: Value = 1) -> None:
    """Each pair is equal whenever `given` is 1. Pairs that are alike share a proof."""
    for pair in pairs:
        prove_all_equal([pair], given=given)


def prove_all_equal(
    pairs: Iterable[tuple[Value, Value]], stops: Container[Node] = (), given: Value = 1
) -> None:
    """The same in one question, and for any values of the stops within their spans."""
    different = [(a, b) for a, b in pairs if a != b]
    piece = Slice([given, *(x for pair in different for x in pair)], stops, {})
    key = piece.fingerprint([*map(span, piece.leaves)])
    if not different or key in _proved:
        return
    script, statements, leaves = _Script(), [], set(piece.leaves)
    for x in piece.places:
        name, sort = f"n{len(script.names)}", f"(_ BitVec {_width(x)})"
        script.names[x] = name
        if x in leaves:
            least, most = (script.term(end, _width(x)) for end in span(x))
            limits = f"(and (bvsle {least} {name}) (bvsle {name} {most}))"
            statements.append(f"(declare-const {name} {sort})(assert {limits})")
        else:
            statements.append(f"(define-fun {name} () {sort} {script.definition(x)})")
    equalities = " ".join(script.are_equal(a, b) for a, b in different)
    claim = f"(assert {script.are_equal(given, 1)})(assert (not (and {equalities})))"
    refute([*statements, claim], "check-sat-using qfbv")
    _proved.add(key)
