"""Gives each node of a slice a polynomial that equals it.

A wrapped operation is a division with remainder. If the kernel drops the quotient, which is a
carry, a lemma shows that to be constant. If it drops the remainder, as Montgomery's reduction does,
a lemma shows what that is. At a mask the proof splits into its two cases, in which it is constant.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import copy
from math import gcd
from random import Random

from ..failure import Unproved
from ..graph import Node, Op, Value, operand
from . import lemmas
from .demand import Demand, twos
from .poly import Poly
from .relation import Relation
from .slice import Slice
from .theory import Division, Fact, Theory

_FEW = 8
"""A form that stays this near to zero is a sum of carries."""
_SMALL = 1024
"""The most that a number's extra top word holds."""
_MAX_CASES = 64


class _Split(Exception):
    def __init__(self, form: Poly, values: range) -> None:
        self.form, self.values = form, values


def cases(
    theory: Theory, piece: Slice, leaves: Mapping[Node, Poly]
) -> Iterator[tuple[Theory, list[Poly]]]:
    """The roots' polynomials, in cases that together cover all inputs."""
    waiting, count = [_Translation(theory, piece, leaves)], 0
    while waiting:
        translation, count = waiting.pop(), count + 1
        if count > 2 * _MAX_CASES:
            raise Unproved("it has too many cases")
        try:
            roots = translation.finish()
        except _Split as split:
            waiting += [translation.fork(split.form, value) for value in split.values]
        else:
            yield translation.theory, roots


class _Translation:
    def __init__(self, theory: Theory, piece: Slice, leaves: Mapping[Node, Poly]) -> None:
        self.theory, self.piece, self.demand = theory, piece, Demand(piece)
        self.random, self.position = Random(0), 0
        self.values = dict(leaves)
        self.words = dict[Value, Poly]()
        self.wrapped = dict[tuple[Node, int], Poly]()
        self.parts = dict[tuple[object, int], tuple[Poly, Poly]]()
        """The remainder and quotient of a node or of a polynomial, by a power of two."""
        self.remainders = dict[tuple[int, int], int]()
        """Remainders and input words, by their bits and their sample."""
        for leaf in leaves.values():
            if (atom := leaf.only_atom) is not None and theory.ranges[atom][0] >= 0:
                self.remainders[theory.ranges[atom][1].bit_length(), theory.samples[atom]] = atom
        self.decided = list[tuple[Poly, int]]()

    def fork(self, form: Poly, value: int) -> _Translation:
        twin = copy(self)
        for name in ("values", "words", "wrapped", "parts", "remainders"):
            setattr(twin, name, copy(getattr(self, name)))
        twin.theory, twin.decided = self.theory.fork(), [*self.decided, (form, value)]
        twin.theory.assume(form, value)
        return twin

    def finish(self) -> list[Poly]:
        for node in self.demand.order[self.position :]:
            if node in self.demand.exact:
                self.exact(node)
            self.position += 1
        return [self.exact(root) for root in self.piece.roots]

    def exact(self, x: Value) -> Poly:
        if isinstance(x, int):
            return Poly.of(x)
        if x not in self.values:
            if x in self.piece.relations:
                self.enter(self.piece.relations[x])
            else:
                self.values[x] = self.compute(x)
        return self.values[x]

    def modulo(self, x: Value, bits: int) -> Poly:
        """A polynomial that is congruent to x modulo 2^bits."""
        if bits <= 0:
            return Poly()
        if isinstance(x, int) or x not in self.demand.computed:
            return self.exact(x)
        if (x, bits) not in self.wrapped:
            is_lazy = x not in self.demand.exact or x in self.demand.signed
            if x.op is Op.SUM:
                terms = zip(x.detail, x.arguments, strict=False)
                parts = ((c, self.modulo(term, bits - twos(c))) for c, term in terms)
                found = Poly.combine(parts, x.detail[-1])
            elif x.op is Op.LOW and x.detail >= bits and is_lazy:
                found = self.modulo(x.arguments[0], bits)
            else:
                found = self.exact(x)
            self.wrapped[x, bits] = found
        return self.wrapped[x, bits]

    def word(self, x: Value) -> Poly:
        """x as one atom, or nearly so."""
        if x not in self.words:
            self.words[x] = self.theory.name(self.exact(x), *self.theory.range(self.exact(x)))
        return self.words[x]

    def compute(self, x: Node) -> Poly:
        match x.op:
            case Op.MARK:
                return self.exact(x.arguments[0])
            case Op.SUM:
                terms = zip(x.detail, map(self.exact, x.arguments), strict=False)
                return Poly.combine(terms, x.detail[-1])
            case Op.PRODUCT:
                a, b = (self.unless_bit(self.word(factor)) for factor in x.arguments)
                return a * b
            case Op.LOW:
                return self.divided(operand(x), x.detail, x not in self.demand.signed)[0]
            case Op.SHIFT:
                sign = self.sign(x)
                return self.divided(operand(x), x.detail, True)[1] if sign is None else sign
            case Op.SELECT:
                return self.exact(x.arguments[1 if self.constant(x.arguments[0]) else 2])
            case Op.NONZERO:
                return Poly.of(int(self.constant(x.arguments[0]) != 0))
        return self.bitwise(x)

    def decide(self, form: Poly) -> int | None:
        """The value of a form that has at most two, in this case."""
        least, most = self.theory.range(form)
        known = [value for other, value in self.decided if other == form]
        if known or least == most:
            return known[0] if known else least
        if least < -_FEW or not form.is_linear or not lemmas.is_at_most(self.theory, form, _FEW):
            return None
        most = min(most, _FEW)
        if most - least > 1 or self.decided:
            while most > least and lemmas.is_at_most(self.theory, form, most - 1):
                most -= 1
            while most > least and lemmas.is_at_most(self.theory, -form, -least - 1):
                least += 1
        if most - least > 1:
            return None
        raise _Split(form, range(least, most + 1))

    def constant(self, x: Value) -> int:
        if (value := self.decide(self.exact(x))) is None:
            raise Unproved("a condition is not known to be a bit")
        return value

    def unless_bit(self, factor: Poly) -> Poly:
        """A product by a bit is a choice."""
        value = self.decide(factor) if self.theory.range(factor)[1] <= _FEW else None
        return factor if value is None else Poly.of(value)

    def sign(self, x: Node) -> Poly | None:
        """The top bit of a small number in two's complement is minus its quotient by the base."""
        if x in self.demand.signs:
            whole, bits = operand(operand(x)), x.detail + 1
            least, most = self.theory.range(self.modulo(whole, bits).modulo(bits))
            if -1 << x.detail <= least < 0 and most < 1 << x.detail:
                return -self.divided(whole, bits, False)[1]
        return None

    def divided(self, x: Node, bits: int, may_be_mask: bool) -> tuple[Poly, Poly]:
        """The remainder and the quotient. If the slice has no use for the quotient, it is that of
        `modulo(x, bits)`."""
        if (x, bits) not in self.parts:
            keeps = [(op, x, bits) in self.demand.kept for op in (Op.LOW, Op.SHIFT)]
            form = self.exact(x) if keeps[1] else self.modulo(x, bits).modulo(bits)
            least, most = self.theory.range(form)
            if may_be_mask and -_FEW <= least < 0 <= most <= _SMALL:
                form = form if (value := self.decide(form)) is None else Poly.of(value)
            # The kernel may compute one remainder in two ways, such as x + 1 and x - (B - 1).
            whole = form.get((), 0) >> bits
            form -= whole << bits
            key = (frozenset(form.items()), bits)
            if key not in self.parts:
                self.parts[key] = self.divide(form, bits, *keeps)
            self.parts[x, bits] = self.parts[key][0], self.parts[key][1] + whole
        return self.parts[x, bits]

    def divide(
        self, form: Poly, bits: int, keeps_remainder: bool, keeps_quotient: bool
    ) -> tuple[Poly, Poly]:
        theory, base = self.theory, 1 << bits
        least, most = theory.range(form)
        atom = form.only_atom
        if atom is not None and theory.ranges[atom][1] - theory.ranges[atom][0] == 1:
            # Any function of a bit is linear in it.
            bit = Poly.atom(atom) - theory.ranges[atom][0]
            first, second = (least, most) if form[atom,] > 0 else (most, least)
            quotient = bit * ((second >> bits) - (first >> bits)) + (first >> bits)
            return form - quotient * base, quotient
        if least >> bits == most >> bits:
            return theory.name(form - (least >> bits << bits), 0, base - 1), Poly.of(least >> bits)
        for carry in () if keeps_quotient else self.likely_quotients(form, bits):
            if lemmas.is_within(theory, form - carry * base, 0, base - 1):
                return theory.name(form - carry * base, 0, base - 1), carry
        division = theory.divide(form, bits)
        if not (keeps_remainder and keeps_quotient):
            self.explain_remainder(division)
        self.remainders[bits, theory.samples[division.remainder]] = division.remainder
        return Poly.atom(division.remainder), Poly.atom(division.quotient)

    def likely_quotients(self, form: Poly, bits: int) -> Iterator[Poly]:
        """A dropped carry is a small constant, or it cancels a top word that was dropped too."""
        theory = self.theory
        least, most = (end >> bits for end in theory.range(form))
        sample = theory.sample(form) >> bits
        if abs(sample) <= _FEW:
            # The samples may belong to another case.
            guesses = dict.fromkeys([sample, 0, 1, -1] if self.decided else [sample])
            yield from (Poly.of(guess) for guess in guesses if least <= guess <= most)
        if sample < -1:
            for atom in reversed(theory.equations):
                if theory.samples[atom] == -sample and theory.ranges[atom][1] > _FEW:
                    yield -Poly.atom(atom)

    def explain_remainder(self, division: Division) -> None:
        """Tries zero, an earlier remainder, and the complement of one."""
        theory, bits, ones = self.theory, division.bits, (1 << division.bits) - 1
        sample = theory.samples[division.remainder]
        guesses = [Poly()] if sample == 0 or bits == 1 else []
        if (bits, sample) in self.remainders:
            guesses.append(Poly.atom(self.remainders[bits, sample]))
        if (bits, ones - sample) in self.remainders:
            guesses.append(Poly.of(ones) - Poly.atom(self.remainders[bits, ones - sample]))
        for guess in guesses:
            # Two numbers below the base are equal if they are congruent.
            if lemmas.is_multiple(theory, division.dividend - guess, bits):
                return theory.define(division.remainder, Poly.atom(division.remainder) - guess)

    def bitwise(self, x: Node) -> Poly:
        theory, (a, b) = self.theory, map(self.exact, x.arguments)
        if x.op is Op.XOR and a == b:
            return Poly()
        for index, (fixed, other) in enumerate([(a, b), (b, a)]):
            mask, most = theory.range(fixed)
            if mask == most:
                return self.masked(x.op, x.arguments[1 - index], other, mask)
        if x.op is Op.OR:
            for shifted, other in [(a, b), (b, a)]:
                room = 1 << twos(gcd(*shifted.values()))
                if room > 1 and lemmas.is_at_most(theory, other, room - 1):
                    return a + b
            if lemmas.is_at_most(theory, a + b, 1):
                return theory.name(a + b, 0, 1)
        raise Unproved(f"an {x.op.name} is not known to be a choice or a sum")

    def masked(self, op: Op, x: Value, poly: Poly, mask: int) -> Poly:
        least, most = self.theory.range(poly)
        if least == most:
            return Poly.of({Op.AND: most & mask, Op.OR: most | mask, Op.XOR: most ^ mask}[op])
        if mask == 0:
            return Poly() if op is Op.AND else poly
        zeros = twos(mask)
        ones = mask + (1 << zeros) - 1
        if ones & ones + 1 == 0 and lemmas.is_at_most(self.theory, poly, ones):
            if zeros == 0:
                return {Op.AND: poly, Op.OR: Poly.of(mask), Op.XOR: Poly.of(mask) - poly}[op]
            if op is Op.AND and isinstance(x, Node):
                return poly - self.divided(x, zeros, False)[0]
        raise Unproved(f"an {op.name} with {mask:#x} is not followed")

    def enter(self, relation: Relation) -> None:
        """Takes the outputs of a proved relation as atoms, with its equation."""
        theory, bits = self.theory, relation.bits
        inputs = {word: self.word(word) for word in relation.input_words}
        if not all(lemmas.is_within(theory, word, 0, (1 << bits) - 1) for word in inputs.values()):
            raise Unproved("a part is given more than a word")
        if relation.law.has_inverse:
            modulus, inverse = (inputs[number[0]] for number in relation.inputs[-2:])
            if not lemmas.is_multiple(theory, modulus * inverse + 1, bits):
                raise Unproved("a part is not given the modulus's inverse")
        atoms = {
            word: theory.atom(0, (1 << bits) - 1, self.random.getrandbits(bits))
            for word in relation.output_words
        }
        outputs = {word: Poly.atom(atom) for word, atom in atoms.items()}
        self.values.update(outputs)
        equation = relation.equation((inputs | outputs).__getitem__)
        theory.define(max(atoms.values()), equation)
        lowest = (min(atoms.values()),)
        if equation.get(lowest) == 1:
            theory.congruences[lowest] = Fact(equation, lowest, True)
