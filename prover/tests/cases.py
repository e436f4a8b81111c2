"""Sets an instruction, or a whole kernel, in surroundings where it can run."""

import re
from dataclasses import dataclass, field


@dataclass
class Case:
    statements: list
    functions: dict = field(default_factory=dict)
    pointers: dict = field(default_factory=dict)
    """For each register that holds an address, the buffer's number and the offset in it."""
    public: dict = field(default_factory=dict)
    """Registers that the model must know, and the values to choose from, or None for any."""
    reach: int = 256
    """How many bytes may be used on each side of an address."""


# The statements that count down, leave a trace, call and return, and the register that counts.
_IDIOMS = {
    "x86_64": ("sub rcx, 1", "add rax, 5", "call", "ret", "rcx"),
    "aarch64": ("subs x1, x1, #1", "add x0, x0, #5", "bl", "ret", "x1"),
    "arm": ("subs r1, r1, #1", "adds r0, r0, #5", "bl", "bx lr", "r1"),
    "riscv32": ("addi t6, t6, -1", "addi a0, a0, 5", "call", "ret", "t6"),
}
_ADDRESS = re.compile(r"\[(?P<base>[a-z]\w+)(?:(?:, #| \+ )(?P<offset>-?\d+))?")
_RISCV_ADDRESS = re.compile(r"(?P<offset>-?\d+)\((?P<base>\w+)\)")


def _control_case(family, text):
    count, trace, call, back, counter = _IDIOMS[family]
    turns = {counter: [1, 2, 3]}
    if text == "b 2b":
        return Case(["2:", count, "beq 3f", trace, text, "3:"], public=turns)
    if text.endswith(" 2b"):
        return Case(["2:", trace, count, text], public=turns)
    if text.endswith(" 2f"):
        return Case([count, text, trace, "2:"], public=turns)
    if text == "b callee":
        return Case(["bl caller"], {"caller": [text, trace], "callee": [trace, back]})
    if text in (f"{call} callee", back):
        return Case([f"{call} callee", trace], {"callee": [trace, back, trace]})
    if text.endswith("pc}"):
        ranges = re.findall(r"r(\d+)(?:-r(\d+))?", text)
        others = sum(int(last or first) - int(first) + 1 for first, last in ranges)
        callee = ["push {lr}", f"sub sp, #{4 * others}", text, trace]
        return Case(["bl callee", trace], {"callee": callee})
    if text == "leave":
        return Case(["mov rbp, rsp", "sub rsp, 24", text])
    if text.startswith("and rsp"):
        return Case(["push rax", text, "push rcx"])
    return None


def instruction_case(family, text):
    if case := _control_case(family, text):
        return case
    case = Case([text])
    address = _ADDRESS.search(text) or _RISCV_ADDRESS.search(text)
    if address and address["base"] not in ("sp", "rsp"):
        case.pointers[address["base"]] = (0, -(int(address["offset"] or 0) & -4))
    elif re.search(r"\br?sp\b", text):
        case.reach += max(map(int, re.findall(r"\b\d+\b", text)), default=0) + 63 & -64
    if step := re.fullmatch(r"(?:add|sub) sp, (?:sp, )?(r\d+)", text):
        case.public[step[1]] = [0, 4, 80]
    if address and (mask := re.search(r"\{(k\d)\}", text)):
        case.public[mask[1]] = None
    if indices := re.fullmatch(r"vpermq \w+, .mm(\d+), .mm\d+", text):
        case.public[f"v{indices[1]}"] = None
    return case


def kernel_case(family, model, listing, name, arguments):
    """An argument is a number, a buffer's number and an offset in it, or None for any data."""
    functions = {function.name: function.statements() for function in listing.reached(name)}
    case = Case([f"{_IDIOMS[family][2]} {name}"], functions, reach=1 << 13)
    for register, argument in zip(model.ARGUMENTS, arguments, strict=False):
        if isinstance(argument, tuple):
            case.pointers[register] = argument
        elif argument is not None:
            case.public[register] = [argument]
    # Only Arm's fifth argument is on the stack.
    for argument in arguments[len(model.ARGUMENTS) :]:
        case.statements[:0] = [f"movs r4, #{argument}", "push {r4, r5}"]
    return case
