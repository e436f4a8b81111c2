"""Runs a case on a model and on a processor, and compares all that they leave behind."""

import re
from functools import cache
from random import Random

from snippets import listing_of

from ovalis_prover import graph
from ovalis_prover.graph import Node, variable, variables
from ovalis_prover.machine.memory import Memory
from ovalis_prover.machine.values import Nonzero, Pointer, Region

# For each run of the model: the share of inputs that it knows, and how many values are tried.
# Constants take other paths through the graph's constructors.
ROUNDS = [(0, 12), (0.5, 2), (1, 1)]
FLAGS = ("carry", "zero flag", "overflow")
# A call makes the model forget these, since a linker may use them.
SCRATCH = ("r12", "x16", "x17")


class Stop(Exception):
    pass


class NotingMemory(Memory):
    """Notes the variable that stands for each word that is read before it is written."""

    def __init__(self, word_bytes):
        super().__init__(word_bytes)
        self.inputs = {}

    def peek(self, cell):
        if cell not in self.cells:
            self.inputs[cell] = super().peek(cell)
        return super().peek(cell)


@cache
def instrumented(model):
    class Instrumented(model):
        """It has an instruction that sets the state, and one that ends the run at once."""

        def do_start(self):
            self.memory = NotingMemory(self.BITS // 8)
            self.registers.update(self.initial)
            self.set_register(self.STACK, self.initial[self.STACK])

        def do_stop(self):
            raise Stop

        def set_register(self, name, word):
            # An aligned stack starts where the stack pointer is rounded down to.
            if name == self.STACK and word.region not in self.addresses:
                old = self.address_of(self.registers[name])
                self.addresses[word.region] = old & -word.region.alignment
            super().set_register(name, word)

        def address_of(self, pointer):
            return self.addresses[pointer.region] + pointer.offset

    return Instrumented


@cache
def _edges(bits):
    powers = (1 << place for place in (0, 16, 31, 32, 52, bits - 1, bits))
    return sorted({power + step & (1 << bits) - 1 for power in powers for step in (-1, 0, 1)})


def _draw(random, bits, earlier):
    """Often an edge, or equal to another operand, or its complement, so that a carry ripples."""
    if bits == 1:
        return random.getrandbits(1)
    kind = random.random()
    if earlier and kind < 0.3:
        return random.choice(earlier) ^ ((1 << bits) - 1 if kind < 0.1 else 0)
    earlier.append(random.choice(_edges(bits)) if kind < 0.7 else random.getrandbits(bits))
    return earlier[-1]


@cache
def _noise(length):
    return Random(length).randbytes(length)


class Comparison:
    def __init__(self, model, processor):
        self.model, self.processor, self.random = instrumented(model), processor, Random(1)
        widths = processor.widths
        self.noise = {name: self.random.getrandbits(bits) for name, bits in widths.items()}
        self.unknowns = {}
        for name, bits in widths.items():
            if name[0] == "v":
                self.unknowns[name] = variables(name, 8 if bits > 128 else 2, 64)
            else:
                is_mask = name[0] == "k"
                self.unknowns[name] = variables(name, 16, 1) if is_mask else variable(name, bits)

    def check(self, index, case):
        text = ";".join(case.statements)
        bodies = {name: ";".join(body) for name, body in case.functions.items()}
        listing = listing_of(self.model, case=f"start;{text};stop", **bodies)
        # Registers that it does not name keep their random values. Mulx does not name rdx.
        names = re.findall(r"\w+", " ".join([text, "rdx", *bodies.values()]))
        names += [re.sub(r"^(?:.mm|[qds])(\d+)$", r"v\1", name) for name in names]
        used = {*names, *FLAGS, *case.public} - {*case.pointers, self.model.STACK}
        used = [name for name in self.unknowns if name in used]
        for share, trials in ROUNDS * (3 if case.public and not case.functions else 1):
            graph.forget()
            self._check_run(index, case, listing, used, share, trials)

    def _known(self, name, choices, earlier):
        unknown = self.unknowns[name]
        if choices:
            return self.random.choice(choices)
        if isinstance(unknown, list):
            return [_draw(self.random, part.most.bit_length(), earlier) for part in unknown]
        return _draw(self.random, unknown.most.bit_length(), earlier)

    def _run_model(self, case, listing, used, share):
        machine, earlier = self.model(listing), []
        machine.initial = dict(self.unknowns)
        for name in used:
            if name in case.public or self.random.random() < share:
                machine.initial[name] = self._known(name, case.public.get(name), earlier)
        # The arena holds the stack and then the buffers, each twice as long as the reach.
        stack, arena, reach = machine.stacks[0], self.processor.arena, case.reach
        stack.alignment = 64
        machine.initial[machine.STACK] = Pointer(stack, -reach)
        machine.addresses = {stack: arena + 2 * reach}
        numbers = sorted({number for number, _ in case.pointers.values()})
        buffers = {number: Region("a buffer", -reach, reach, True, 64) for number in numbers}
        for place, region in enumerate(buffers.values()):
            machine.addresses[region] = arena + (2 * place + 3) * reach
        for name, (number, offset) in case.pointers.items():
            machine.initial[name] = Pointer(buffers[number], offset)
        try:
            machine.run("case", [])
        except Stop:
            return machine, _noise(2 * reach * (1 + len(buffers)))
        raise AssertionError("the case did not reach its end")

    def _check_run(self, index, case, listing, used, share, trials):
        machine, noise = self._run_model(case, listing, used, share)
        memory, size = machine.memory, machine.memory.word_bytes
        changed = {
            name: machine.registers[name]
            for name, word in machine.initial.items()
            if machine.registers[name] is not word
        }
        if case.functions:
            changed |= {name: None for name in SCRATCH if name in changed and machine.STACK == "sp"}
        stored = {cell: memory.cells.get(cell) for cell in memory.written}
        results = [*changed.values(), *stored.values()]
        nodes = graph.cone(part for word in results for part in _parts(word))
        unused = self._unused_values(nodes, used)
        inputs = [*used, *case.pointers, machine.STACK]

        def place_of(cell):
            start = machine.address_of(cell) - self.processor.arena
            return slice(start, start + size)

        for _ in range(trials):
            values, earlier, contents = dict(unused), [], bytearray(noise)
            unknowns = [part for name in used for part in _parts(machine.initial[name])]
            for node in (*unknowns, *memory.inputs.values()):
                if isinstance(node, Node):
                    values[node] = _draw(self.random, node.most.bit_length(), earlier)
            values = graph.evaluate(nodes, values)
            before = self.noise | {
                name: self._number(machine, name, machine.initial[name], values) for name in inputs
            }
            for cell, node in memory.inputs.items():
                contents[place_of(cell)] = values[node].to_bytes(size, "little")
            actual, actual_contents = self.processor.run(index, before, contents)

            modelled = dict(before)
            for name, word in changed.items():
                number = self._number(machine, name, word, values)
                modelled[name] = actual[name] if number is None else number
            numbers = {cell: self._number(machine, "", stored[cell], values) for cell in stored}
            # A slot that was given up may have the address of one that is in use.
            for cell in (cell for cell in stored if numbers[cell] is None):
                contents[place_of(cell)] = actual_contents[place_of(cell)]
            for cell in (cell for cell in stored if numbers[cell] is not None):
                contents[place_of(cell)] = numbers[cell].to_bytes(size, "little")
            assert actual == modelled, _difference(before, used, actual, modelled)
            assert actual_contents == contents, "the memory differs"
            assert all(node.least <= values[node] <= node.most for node in nodes), "a bound fails"

    def _unused_values(self, nodes, used):
        """The values of the other registers that the graph depends on."""
        names = {node.detail.partition("[")[0] for node in nodes if node.op is graph.Op.INPUT}
        values = {}
        for name in names.intersection(self.unknowns).difference(used):
            parts = _parts(self.unknowns[name])
            numbers = graph.cut(self.noise[name], len(parts), parts[0].most.bit_length())
            values.update(zip(parts, numbers, strict=True))
        return values

    def _number(self, machine, name, word, values):
        """What a processor would hold, or None if the model does not say."""
        if isinstance(word, list):
            lanes = [values[part] if isinstance(part, Node) else part for part in word]
            bits = 1 if name[0] == "k" else 64
            return graph.join(lanes[: self.processor.widths[name] // bits], bits)
        if isinstance(word, Pointer):
            is_link = word.region not in machine.addresses
            word = None if is_link else machine.address_of(word) % 2**machine.BITS
        if word is None or isinstance(word, Nonzero):
            return None
        number = values[word] if isinstance(word, Node) else word
        return int(number != 0) if name == "zero flag" else number


def _parts(word):
    return word if isinstance(word, list) else [word]


def _difference(before, used, actual, modelled):
    wrong = [name for name in actual if actual[name] != modelled[name]]
    inputs = ", ".join(f"{name} = {before[name]:#x}" for name in used)
    outputs = ", ".join(f"{name} = {actual[name]:#x}, not {modelled[name]:#x}" for name in wrong)
    return f"{inputs} gives {outputs}"
