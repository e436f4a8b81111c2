"""The models against the processors, on every form of instruction that the generator emits."""

import re
from functools import cache, partial

import processors
import pytest
from cases import instruction_case, kernel_case
from comparison import Comparison
from forms import forms_of
from snippets import listing_of

from ovalis_prover.failure import Unproved
from ovalis_prover.listing import generate
from ovalis_prover.machine import MACHINES
from ovalis_prover.machine.core import decode

# For each of the prover's processors, the generator's target and the instruction set.
TARGETS = {
    "x86_64": ("x86_64", "x86_64"),
    "aarch64": ("aarch64", "aarch64"),
    "cortex-m0": ("cortex-m0", "arm"),
    "cortex-m3": ("cortex-m3", "arm"),
    "cortex-m4": ("arm", "arm"),
    "cortex-m33-nodsp": ("cortex-m33", "arm"),
    "riscv32": ("riscv32", "riscv32"),
}
EMULATORS = {
    "aarch64": ("aarch64", processors.aarch64),
    "cortex-m0": ("cortex-m0", partial(processors.arm, "thumbv6m", "CORTEX_M0")),
    "cortex-m3": ("cortex-m3", partial(processors.arm, "thumbv7m", "CORTEX_M3")),
    "cortex-m4": ("cortex-m4", partial(processors.arm, "thumbv7em", "CORTEX_M4")),
    "cortex-m33": ("cortex-m33-nodsp", partial(processors.arm, "thumbv8m.main", "CORTEX_M33")),
    "a32": ("cortex-m4", partial(processors.arm, "armv7a", "CORTEX_A15")),
    "riscv32": ("riscv32", processors.riscv32),
}
AVX2 = {"adx", "bmi1", "bmi2", "avx2"}
AVX512 = AVX2 | {"avx512f", "avx512vl", "avx512dq"}
EXTENSIONS = {"avx2": AVX2, "avx512": AVX512, "ifma": AVX512 | {"avx512ifma"}}

# A mutation may drop an instruction's use of the carry.
RELATIVES = {"adc": "add", "adcs": "adds", "adcx": "add", "adox": "adcx"}
RELATIVES |= {"sbb": "sub", "sbc": "sub", "sbcs": "subs"}
# This is emitted only with equal operands, so it borrows those of another.
RELATIVES["vpsubd"] = "vpcmpeqd"

A, B, C, D = ((number, 0) for number in range(4))
LOOP = ("solinas_255_squareinplace", [A, B, C, 3])
ROW = ("add_row", [A, B, None, (1, 20)])
ROLLED = [("rolled_mul", [A, B, C, D, 3]), ("rolled_add", [A, B, C, D, 4])]
KERNELS = {
    "x86_64": [
        LOOP,
        ("ifma_secp256k1_9", [A, B, C, D, (4, 0)]),
        ("ifma_5_1_square", [A, B, C, (2, 80)]),
    ],
    "aarch64": [LOOP],
    "cortex-m0": [LOOP, ROW],
    "cortex-m3": [LOOP, ROW],
    "cortex-m4": [LOOP, *ROLLED],
    "cortex-m33-nodsp": [LOOP, ROW],
    "riscv32": [LOOP, ROW],
}


@cache
def listings(generator, processor):
    target = TARGETS[processor][0]
    profiles = [[]] if MACHINES[processor].BITS == 64 else [["fast", "640"], ["small", "640"]]
    return [each for words in profiles for each in generate(generator, target, *words).values()]


@cache
def examples(generator, processor):
    statements = {}
    for listing in listings(generator, processor):
        for function in listing.functions.values():
            if function.is_assembly:
                statements.update(dict.fromkeys(function.statements()))
    forms = forms_of(TARGETS[processor][1], statements)
    return [text for texts in forms.values() for text in texts]


def cases_for(generator, processor):
    family, texts = TARGETS[processor][1], examples(generator, processor)
    split = (text.partition(" ") for text in texts)
    relatives = [f"{RELATIVES[name]} {rest}" for name, _, rest in split if name in RELATIVES]
    cases = [instruction_case(family, text) for text in dict.fromkeys([*texts, *relatives])]
    for name, arguments in KERNELS[processor]:
        listing = next(each for each in listings(generator, processor) if name in each.functions)
        cases.append(kernel_case(family, MACHINES[processor], listing, name, arguments))
    return cases


def faults(model, processor, cases):
    comparison, found = Comparison(model, processor), []
    for index, case in enumerate(cases):
        try:
            comparison.check(index, case)
        except (AssertionError, Unproved) as fault:
            found.append(f"{'; '.join(case.statements)}: {fault}")
    return found


def extension_of(case):
    text = "\n".join(line for body in (case.statements, *case.functions.values()) for line in body)
    if "vpmadd52" in text:
        return "ifma"
    evex = r"zmm|\bk\d|mm(1[6-9]|[23]\d)|vmovdqa64|valign|vpternlog|vp(andn?|x?or)[dq]"
    return "avx512" if re.search(evex, text) else "avx2"


@pytest.mark.parametrize("name", EMULATORS)
def test_model_agrees_with_emulator(generator, name):
    processor, emulator = EMULATORS[name]
    cases = cases_for(generator, processor)
    # The Cortex-M3's model differs from the others only in what it refuses.
    model = MACHINES["cortex-m4" if processor == "cortex-m3" else processor]
    found = faults(model, emulator(model, cases), cases)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_model_agrees_with_x86_host(generator, extension):
    features, model = processors.host_features(), MACHINES["x86_64"]
    if missing := EXTENSIONS[extension] - features:
        pytest.skip(f"the forms of {extension} are not tested: this host lacks {sorted(missing)}")
    cases = [case for case in cases_for(generator, "x86_64") if extension_of(case) == extension]
    assert cases
    found = faults(model, processors.Host(model, cases, AVX512 <= features), cases)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("family", ["x86_64", "aarch64", "arm", "riscv32"])
def test_every_modelled_instruction_is_emitted_and_so_tested(generator, family):
    modelled, emitted = set(), set()
    for processor in (name for name in MACHINES if TARGETS[name][1] == family):
        model = MACHINES[processor]
        modelled |= {name for name in dir(model) if name.startswith("do_")}
        function = listing_of(
            MACHINES[processor], every=";".join(examples(generator, processor))
        ).functions["every"]
        emitted |= {method for method, _, _ in decode(model, function)}
    assert emitted == modelled


def test_comparison_notices_a_wrong_model():
    class Wrong(MACHINES["cortex-m4"]):
        def do_adc(self, sets_flags: bool, out: str, a: str, b: str):
            self.do_add(sets_flags, out, a, b)

        def do_teq(self, a: str, b: str):
            self.do_cmp(a, b)

        def push(self, words):
            super().push(words[::-1])

    wrong = ["adc r0, r1, r2", "teq r0, r1", "push {r4, r5}"]
    cases = [instruction_case("arm", text) for text in [*wrong, "adds r0, r1, r2"]]
    found = faults(Wrong, EMULATORS["cortex-m4"][1](Wrong, cases), cases)
    assert [fault.partition(":")[0] for fault in found] == wrong
