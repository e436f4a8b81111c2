"""What every processor's model shares: control flow, calls and the calling convention."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, NoReturn

from ..failure import CALLING_CONVENTION, CONSTANT_TIME, MEMORY, Unproved
from ..graph import Node, Value, mark, nonzero, variable
from ..listing import Function, Listing
from .memory import Memory
from .syntax import Symbol, fits
from .values import Count, Nonzero, Pointer, Region, Store, Word, data

MAX_INSTRUCTIONS = 2_000_000
MAX_STACK_BYTES = 1 << 16

Instruction = tuple[str, tuple[Any, ...], str]
"""The name of its method, its operands and its text."""
Observer = Callable[[str], Callable[[], None] | None]
"""Is told of each call, and may return what to run when that ends."""


class Frame(NamedTuple):
    """A call that has not returned yet."""

    code: Sequence[Instruction]
    position: int
    link: Pointer
    on_return: Callable[[], None] | None


@lru_cache(maxsize=1 << 16)
def _decode_statement(machine: type[Machine], text: str) -> Instruction | None:
    if re.fullmatch(r"\.(p2align \d|option (push|pop|arch, \+m))", text):
        return None
    if re.fullmatch(r"[1-9]:", text):
        return "label", (text[:-1],), text
    mnemonic, _, rest = text.partition(" ")
    operands = re.findall(r"(?:[^,[{]|\[.*?\]|\{.*?\})+", rest)
    name, parsed = machine.parse(mnemonic, [operand.strip() for operand in operands])
    method = getattr(machine, f"do_{name}", None)
    if method is None or ",".join(operands) != rest or not fits(method, parsed):
        return "_unknown", (), text
    return f"do_{name}", tuple(parsed), text


@lru_cache(maxsize=512)
def decode(machine: type[Machine], function: Function) -> list[Instruction]:
    model: Any = machine  # Mypy does not see that a class is hashable.
    decoded = (_decode_statement(model, text) for text in function.statements())
    return [instruction for instruction in decoded if instruction]


class Machine:
    """A subclass has a method `do_NAME` for each instruction that it knows: see syntax.py."""

    BITS: ClassVar[int]
    REGISTERS: ClassVar[Sequence[str]]
    ARGUMENTS: ClassVar[Sequence[str]]
    PRESERVED: ClassVar[Sequence[str]]
    RESULT: ClassVar[str]
    ABI: ClassVar[str] = "C"
    RESERVED: ClassVar[Sequence[str]] = ()
    """The system may use these at any time, so they cannot even be borrowed."""
    STACK: ClassVar[str] = "sp"
    STACK_ALIGNMENT: ClassVar[int] = 16

    def __init__(self, listing: Listing) -> None:
        self.listing, self.memory = listing, Memory(self.BITS // 8)
        self.registers = Store[str]({})
        self.registers.update({name: variable(name, self.BITS) for name in self.REGISTERS})
        # The zero flag is kept as the result that it was set from.
        self.registers.update({"carry": None, "zero flag": None})
        stack = Region("the stack", 0, 0, True, self.STACK_ALIGNMENT)
        self.stacks = [stack]
        self.registers[self.STACK] = Pointer(stack, 0)
        self.observer: Observer | None = None
        self.loop_state: Region | None = None
        """The one buffer through which a counted loop's turns may pass data."""
        self.after_turn: dict[tuple[Region, int], Word] | None = None
        self.is_vartime = False
        self._code: Sequence[Instruction] = ()
        self._position, self._frames = 0, list[Frame]()
        self._loop_start: tuple[Sequence[Instruction], int] | None = None
        self._read_before_loop = set[tuple[Region, int]]()

    @classmethod
    def parse(cls, mnemonic: str, operands: list[str]) -> tuple[str, Sequence[Any]]:
        raise NotImplementedError

    @classmethod
    def register_or_symbol(cls, text: str) -> str:
        return text if text in cls.REGISTERS or text == cls.STACK else Symbol(text)

    def save_link(self, link: Pointer) -> None:
        """What a call does beside jumping."""
        raise NotImplementedError

    @property
    def depth(self) -> int:
        """The number of calls that have not returned, the first one included."""
        return len(self._frames)

    def preserved(self) -> dict[str, Any]:
        return {name: self.registers[name] for name in (*self.PRESERVED, self.STACK)}

    def run(self, name: str, arguments: Sequence[Word]) -> None:
        if f'extern "{self.ABI}" fn' not in self.listing.functions[name].signature:
            raise Unproved(f'it is not declared extern "{self.ABI}"', CALLING_CONVENTION)
        self.is_vartime = "_vartime" in name
        for register, argument in zip(self.ARGUMENTS, arguments, strict=False):
            self.registers[register] = argument
        on_stack = arguments[len(self.ARGUMENTS) :]
        if on_stack:
            self.stacks[0].end = len(on_stack) * self.memory.word_bytes
            self.memory.store_all(self.registers[self.STACK], on_stack)
        if self.loop_state:
            self.memory.cells = Store(self.memory.cells.whole())
        before = self.preserved()
        self.call(name)
        for _ in range(MAX_INSTRUCTIONS):
            if not self._frames:
                break
            if self._position == len(self._code):
                raise Unproved("it runs past its last instruction", CALLING_CONVENTION)
            self._position += 1
            self.execute(self._code[self._position - 1])
        else:
            raise Unproved("it does not end", CALLING_CONVENTION)
        changed = [name for name, value in self.preserved().items() if value != before[name]]
        if changed:
            raise Unproved(f"it does not restore {', '.join(changed)}", CALLING_CONVENTION)

    def execute(self, instruction: Instruction) -> None:
        method, operands, text = instruction
        try:
            getattr(self, method)(*operands)
        except Unproved as failure:
            raise Unproved(f"{failure}, at `{text}`", failure.property) from None

    def _unknown(self) -> NoReturn:
        raise Unproved("the model has no such instruction", CONSTANT_TIME)

    def set_register(self, name: str, word: Word) -> None:
        if name == self.STACK:
            if not isinstance(word, Pointer) or word.region not in self.stacks:
                raise Unproved("the stack pointer leaves the stack", MEMORY)
            # Above the start, an interrupt would overwrite the caller's frame.
            if not -MAX_STACK_BYTES <= word.offset <= 0:
                raise Unproved("the stack pointer leaves the stack", MEMORY)
            if word.offset % self.memory.word_bytes:
                raise Unproved("the stack pointer is not aligned", CALLING_CONVENTION)
            # Whatever was aligned below it is given up.
            while self.stacks[-1] is not word.region:
                self.memory.move_stack(Pointer(self.stacks.pop(), 0))
            self.memory.move_stack(word)
        elif name in self.RESERVED:
            raise Unproved(f"it writes to {name}", CALLING_CONVENTION)
        self.registers[name] = word

    def push(self, words: Sequence[Word]) -> None:
        top = self.registers[self.STACK].plus(-len(words) * self.memory.word_bytes)
        self.set_register(self.STACK, top)
        self.memory.store_all(top, words)

    def pop(self, length: int) -> list[Word]:
        top = self.registers[self.STACK]
        words = self.memory.load_all(top, length)
        self.set_register(self.STACK, top.plus(length * self.memory.word_bytes))
        return words

    def call(self, name: str) -> None:
        on_return = self.observer(name) if self.observer and self._frames else None
        link = Pointer(Region("the code", 0, 0, False, 1), 0)
        self._frames.append(Frame(self._code, self._position, link, on_return))
        self.save_link(link)
        self.jump_to_function(name)

    def jump_to_function(self, name: str) -> None:
        function = self.listing.functions.get(name)
        if function is None or not function.is_assembly:
            raise Unproved(f"{name} is no kernel", CALLING_CONVENTION)
        model: Any = type(self)
        self._code, self._position = decode(model, function), 0

    def return_to(self, link: Word) -> None:
        self._code, self._position, expected, on_return = self._frames.pop()
        if link != expected:
            raise Unproved("it does not return to its caller", CALLING_CONVENTION)
        if on_return:
            on_return()

    def is_nonzero(self) -> Value:
        return nonzero(data(self.registers["zero flag"]))

    def branch(self, target: str, tested: Word | None, if_nonzero: bool) -> None:
        if isinstance(tested, Count):
            return self._end_turn(target, tested, if_nonzero)
        if not isinstance(tested, int | Nonzero):
            cause = "an operand" if isinstance(tested, Node) else "an address or an undefined flag"
            raise Unproved(f"a branch depends on {cause}", CONSTANT_TIME)
        if (tested != 0) == if_nonzero:
            self.jump(target)

    def jump(self, target: str) -> None:
        self._position = self._find(target, self._position)

    def _find(self, target: str, position: int) -> int:
        directions = {"f": range(position, len(self._code)), "b": range(position)[::-1]}
        for place in directions.get(target[-1:], ()):
            if self._code[place][:2] == ("label", (target[:-1],)):
                return place
        raise Unproved(f"there is no label {target}", CALLING_CONVENTION)

    def label(self, _: str) -> None:
        if self.loop_state and self._loop_start is None and len(self._frames) == 1:
            if any(region is self.loop_state for region, _ in self.memory.written):
                raise Unproved("it changes the state before its loop")
            self._loop_start = self._code, self._position - 1
            self._read_before_loop = set(self.memory.cells.inherited)
            self.registers = Store(self.registers.whole())
            # Every turn depends on it, since it decides which slots may be used.
            self.registers.inherited[self.STACK] = self.registers.before[self.STACK]
            self.memory.cells = Store(self.memory.cells.whole())

    def _end_turn(self, target: str, count: Count, if_nonzero: bool) -> None:
        """Shows by induction that every turn of a counted loop is like the first, and leaves it.

        Of all that the turn read from before it, it may change only the state and the count.
        """
        repeat, leave = target, self._position
        if not if_nonzero:
            # Out of a conditional branch's reach, it skips a jump.
            leave = self._find(target, self._position)
            if leave != self._position + 1 or self._code[self._position][0] != "do_b":
                raise Unproved("a count decides something other than its loop")
            (repeat,) = self._code[self._position][1]
        start = self._code, self._find(repeat, leave)
        is_loop = len(self._frames) == 1 and start == self._loop_start
        if not is_loop or count != Count(1) or self.after_turn is not None:
            raise Unproved("the loop does not run as often as it is asked to")
        written = self.memory.written
        if any(cell[0] is self.loop_state for cell in self._read_before_loop & written):
            raise Unproved("every turn uses a copy of the first state")
        for region, offset in self.memory.cells.inherited:
            if (region.same_as, offset) in written:
                raise Unproved(f"in place, {region.name} is read after it is overwritten", MEMORY)
        stores: tuple[Store[Any], ...] = self.registers, self.memory.cells
        for store in stores:
            now = store.whole()
            for place, old in store.inherited.items():
                is_state = isinstance(place, tuple) and place[0] is self.loop_state
                due = Count(old.less + 1) if isinstance(old, Count) else old
                if not is_state and now.get(place) != due:
                    raise Unproved("a turn of the loop depends on the turn before")
        self.after_turn = self.memory.cells.whole()
        self._position = leave

    def words(self, start: Word, length: int) -> list[Value]:
        """What a buffer holds now."""
        return [data(self.memory.peek(place)) for place in self.memory.places(start, length)]

    def marked(self, start: Word, length: int) -> list[Node]:
        """The same, with a mark on each word. That changes no value."""
        marks = [mark(word) for word in self.words(start, length)]
        self.memory.cells.update(zip(self.memory.places(start, length), marks, strict=True))
        return marks
