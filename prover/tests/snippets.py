"""Short pieces of assembly, in the form that the generator emits."""

import re

from ovalis_prover.listing import Listing


def listing_of(model, **bodies):
    """A function for each name. Its statements are separated by semicolons."""
    source = ""
    for name, body in bodies.items():
        text, symbols = body.replace("{", "{{").replace("}", "}}"), ""
        for callee in bodies:
            text, calls = re.subn(rf"\b{callee}\b", f"{{{callee}}}", text)
            symbols += f", {callee} = sym {callee}" if calls else ""
        source += (
            f'#[unsafe(naked)]\nunsafe extern "{model.ABI}" fn {name}() {{\n'
            f'    core::arch::naked_asm!("\n        {text}\n    "{symbols})\n}}\n'
        )
    return Listing.read(source)
