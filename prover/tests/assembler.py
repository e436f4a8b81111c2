"""Assembles many cases at once, with LLVM."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

# LLVM leaves every A32 `bl` and `b` to the linker, in case its target is Thumb.
_A32_OPCODES = {"bl": 0xEB, "b": 0xEA}


def _statements(body, prefix, functions, is_a32):
    for text in body:
        mnemonic, _, target = text.partition(" ")
        if target in functions and is_a32:
            distance = f"(({prefix}{target} - . - 8) >> 2) & 0xffffff"
            yield f".long ({_A32_OPCODES[mnemonic]} << 24) | ({distance})"
        elif target in functions:
            yield f"{mnemonic} {prefix}{target}"
        # Older versions lack `.option arch`, so the extension is on the command line.
        elif not text.startswith(".option"):
            yield text


def assemble(options, cases, ending):
    """The code, and where each case starts and ends in it. `ending` follows each case."""
    lines, is_a32 = [], "-triple=armv7a" in options
    for index, case in enumerate(cases):
        prefix = f".Lcase{index}_"
        bodies = {f"start{index}": case.statements, f"end{index}": [ending]}
        bodies |= {prefix + name: body for name, body in case.functions.items()}
        for label, body in bodies.items():
            lines += [f"{label}:", *_statements(body, prefix, case.functions, is_a32)]
    source = "\n".join([*lines, ""])
    with TemporaryDirectory() as folder:
        elf, raw = Path(folder, "cases.o"), Path(folder, "cases.bin")
        command = ["llvm-mc", *options, "-filetype=obj", "-o", elf]
        subprocess.run(command, input=source, text=True, check=True)
        assert not re.search(rb"\.rela?\.text", elf.read_bytes()), "the code needs a linker"
        subprocess.run(["llvm-objcopy", "-O", "binary", "-j", ".text", elf, raw], check=True)
        code = raw.read_bytes()
        symbols = subprocess.check_output(["llvm-nm", elf], text=True)
    at = {name: int(place, 16) for place, _, name in map(str.split, symbols.splitlines())}
    return code, [(at[f"start{index}"], at[f"end{index}"]) for index in range(len(cases))]
