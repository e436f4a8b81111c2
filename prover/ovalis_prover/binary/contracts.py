"""What the library expects of each kind of kernel, and its proof.

An operand is any polynomial of so many words. With 64-bit words a kernel moves vectors of two, so
a zero word follows an odd number of words. A reduced result has that shape too, and is congruent
to the true one. The output is a `&mut`, so it overlaps no input. The inputs are only read, so they
may overlap each other.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from ..claim import Run
from ..failure import Unproved
from ..listing import Listing
from ..machine import MACHINES
from .forms import Bits, Unknowns, add, constant, number, padded, remainder, square
from .interpreter import Interpreter, Repeat
from .values import TIMES, Pointer, Value

_SAMPLES = 3


@dataclass(frozen=True)
class Kernel:
    processor: str
    name: str
    words: int
    exponents: Sequence[int] = ()
    """Those of the field's polynomial, if the result is reduced."""

    @property
    def word_bits(self) -> int:
        return MACHINES[self.processor].BITS

    @property
    def width(self) -> int:
        return self.words * self.word_bits

    @property
    def padded_width(self) -> int:
        return self.width + (self.width % 128 if self.word_bits == 64 else 0)

    def unknowns(self) -> Unknowns:
        return Unknowns(self.words, self.word_bits)

    def call(
        self, listing: Listing, operands: Sequence[Bits], repeat: Repeat | None = None
    ) -> Bits:
        """The output of (out, a, b), or of (out, a, times) if there is a `repeat`."""
        length = (self.padded_width if self.exponents else 2 * self.width) // self.word_bits
        out = Pointer.to_uninitialised("out", length, self.word_bits)
        arguments: list[Value] = [out]
        for name, x in zip("ab", operands, strict=False):
            arguments.append(Pointer.to_input(name, padded(x, self.padded_width), self.word_bits))
        interpreter = Interpreter(self.processor, listing, self.unknowns(), repeat)
        interpreter.run(self.name, [*arguments, TIMES] if repeat else arguments)
        return out.load(length)

    def canonical(self, result: Bits) -> Bits:
        """All that the contract fixes: a reduced result's residue, and the padding above it."""
        if not self.exponents:
            return result
        return remainder(result[: self.width], self.exponents) + result[self.width :]

    def require(self, result: Bits, wanted: Bits) -> None:
        if self.exponents:
            wanted = remainder(wanted, self.exponents)
        for position, difference in enumerate(add(self.canonical(result), wanted)):
            if difference and position < len(wanted):
                raise Unproved(f"the coefficient of x^{position} is wrong")
            if difference:
                raise Unproved("the word after the result is not zero")

    def runs(self, listing: Listing) -> Iterator[Run]:
        """A sample takes the path that all inputs take, so it proves all but the arithmetic."""
        random = Random(0)
        results = (self.sample(listing, random, index) for index in range(_SAMPLES))
        outputs = [number(self.canonical(result)) for result in results]
        yield Run(partial(self.check, listing), outputs, lambda _: {})

    def draw(self, random: Random) -> Bits:
        return constant(random.getrandbits(self.width), self.width)

    def sample(self, listing: Listing, random: Random, index: int) -> Bits:
        raise NotImplementedError

    def check(self, listing: Listing) -> None:
        raise NotImplementedError


class Product(Kernel):
    """out = a * b."""

    def sample(self, listing: Listing, random: Random, index: int) -> Bits:
        # All ones fill the counts of a product by combs.
        operands = [self.draw(random) if index else (1,) * self.width for _ in "ab"]
        return self.call(listing, operands)

    def check(self, listing: Listing) -> None:
        unknowns = self.unknowns()
        result = self.call(listing, [unknowns.a, unknowns.b])
        self.require(result, unknowns.product(unknowns.a, unknowns.b))


class Square(Kernel):
    """out = a^(2^times)."""

    def power(self, listing: Listing, a: Bits, times: int) -> Bits:
        def repeat(state: Bits, turn: Callable[[Bits], Bits]) -> Bits:
            for _ in range(times):
                state = turn(state)
            return state

        return self.call(listing, [a], repeat)

    def sample(self, listing: Listing, random: Random, index: int) -> Bits:
        return self.power(listing, self.draw(random), index)

    def check(self, listing: Listing) -> None:
        """By induction, the state after k turns is an operand congruent to a^(2^k).

        The state starts as a. A turn takes any operand b to one that is congruent to b^2. If the
        last state is b, so is the output. b is independent of a, so neither a turn nor the code
        after the loop can use a in place of the state.
        """
        unknowns = self.unknowns()
        a, b = (padded(x, self.padded_width) for x in (unknowns.a, unknowns.b))

        def repeat(state: Bits, turn: Callable[[Bits], Bits]) -> Bits:
            if state != a:
                raise Unproved("the loop does not start from the operand")
            self.require(turn(b), square(unknowns.b))
            return b

        if self.call(listing, [unknowns.a], repeat) != b:
            raise Unproved("the output is not what the loop leaves")
