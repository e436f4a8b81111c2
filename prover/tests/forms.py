"""Sorts the emitted instructions into forms, and picks examples of each.

A form is a mnemonic, the kinds of its operands, and which of them are the same register.
"""

import re
from collections import defaultdict

# Others, such as the stack pointer and mulx's rdx, are kinds of their own. Thumb has shorter
# encodings for r0 to r7.
_KINDS = {
    "x86_64": {
        "word": r"r(?:[abc]x|[sd]i|bp|\d+)",
        "half": r"e[abc]x|r\d+d",
        "mask": r"k\d",
        "vector": r"(?<=[xyz]mm)\d+",
    },
    "aarch64": {"word": r"x\d+", "vector": r"(?<=\b[vqds])\d+"},
    "arm": {"low": r"r[0-7]", "high": r"r\d+|lr"},
    "riscv32": {"word": r"[ast]\d+|ra"},
}
_REGISTERS = {
    family: re.compile("|".join(rf"(?P<{kind}>{names})\b" for kind, names in kinds.items()))
    for family, kinds in _KINDS.items()
}
_IMMEDIATE = re.compile(r"(?<=[ #-])(?:0x[0-9a-f]+|\d+)\b")
_CALLEE = re.compile(r"^(call|bl|b) [a-z]\w*$")
_LABEL = re.compile(r" \d([fb])$")
SPREAD = 5


def _without_register_names(family, text):
    if family == "arm" and "{" in text:
        return text
    seen = {}
    mnemonic, _, operands = text.partition(" ")

    def numbered(register):
        kind = register.lastgroup
        return f"<{kind}{seen.setdefault((kind, register[0]), len(seen))}>"

    return f"{mnemonic} {_REGISTERS[family].sub(numbered, operands)}"


def _spread(examples, count):
    """The first, the last, and some evenly between."""
    return dict.fromkeys(examples[n * (len(examples) - 1) // (count - 1)] for n in range(count))


def forms_of(family, statements):
    """Examples of each form. Their label is always 2, and their callee is always `callee`."""
    found, forms = defaultdict(dict), {}
    for text in statements:
        if not text.endswith(":") and not text.startswith("."):
            text = _LABEL.sub(r" 2\1", _CALLEE.sub(r"\1 callee", text))
            shape = _IMMEDIATE.sub("N", text)
            if shape not in forms:
                forms[shape] = _without_register_names(family, shape)
            immediates = tuple(int(number, 0) for number in _IMMEDIATE.findall(text))
            found[forms[shape]].setdefault(immediates, text)
    examples = {}
    for form, texts in found.items():
        # An offset matters less than a constant or a shift, and every truth table matters.
        is_offset = form.count("N") == 1 and re.search(r"N[\](]", form)
        count = 256 if form.startswith("vpternlog") else 2 if is_offset else SPREAD
        examples[form] = list(_spread([texts[key] for key in sorted(texts)], count))
    return examples
