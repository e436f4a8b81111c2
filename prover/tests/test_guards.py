"""Each faulty kernel is refused for the right reason, and its twin without the fault is not.

A row gives both as one text, where `<clean|faulty>` marks each difference. A kernel's arguments are
an output, an input that may be the same buffer, a secret word and a count.
"""

import re

import pytest
from snippets import listing_of

from ovalis_prover.failure import ARITHMETIC, CALLING_CONVENTION, CONSTANT_TIME, MEMORY, Unproved
from ovalis_prover.graph import Node, variable, variables
from ovalis_prover.machine import MACHINES
from ovalis_prover.machine.values import Count

X86, A64, M0, M3, M4, RV = "x86_64", "aarch64", "cortex-m0", "cortex-m3", "cortex-m4", "riscv32"
RETURNS = {X86: "ret", A64: "ret", M0: "bx lr", M3: "bx lr", M4: "bx lr", RV: "ret"}
WORDS = 16

# For each property and reason, the processors and the kernels. A return is added to each.
FAULTS = {
    (CONSTANT_TIME, "a branch depends on an operand"): [
        (X86, "mov rax, <1|rdx>; test rax, 1; jz 2f; 2:"),
        (X86, "mov rax, 1; <xor ecx, ecx|add rdx, rdx>; adc rax, 0; jnz 2f; 2:"),
        (A64, "mov x4, <xzr|x2>; subs x4, x4, #1; b.ne 2f; 2:"),
        (M4, "<movs r2, #1|ldr r2, [r1, #0]>; cmp r2, #0; beq 2f; 2:"),
        (RV, "<li|mv> t0, <1|a2>; bnez t0, 2f; 2:"),
    ],
    (CONSTANT_TIME, "a branch depends on an address or an undefined flag"): [
        (X86, "mov rax, 2; sub rax, 1; <mov|shl> rax, 1; jnz 2f; 2:"),
        (M4, "<cmp r0, r0|mov r2, r2>; bne 2f; 2:"),
        (RV, "<xor t0, a0, a0|mv t0, a0>; bnez t0, 2f; 2:"),
    ],
    (CONSTANT_TIME, "an address.* depends on an operand"): [
        (X86, "add rsi, <8|rdx>; mov rax, qword ptr [rsi + 0]"),
        (X86, "mov qword ptr [<rdi|rdx> + 0], rax"),
        (X86, "sub rsp, <8|rdx>; add rsp, 8"),
        (A64, "ldr x4, [<x1|x2>, #0]"),
        (M4, "ldrh r3, [<r1|r2>, #2]"),
        (RV, "add a1, a1, <4|a2>; lw t0, 0(a1)"),
    ],
    (CONSTANT_TIME, "which lanes are read"): [
        (X86, f"mov eax, 5; kmovb k1, <eax|edx>; {load}")
        for load in (
            "vmovdqa64 zmm0 {k1}, [rsi + 0]",
            "vpaddq ymm0 {k1}, ymm0, [rsi + 0]",
            "vpbroadcastq zmm0 {k1}, qword ptr [rsi + 0]",
            "vbroadcasti64x2 zmm0 {k1}, xmmword ptr [rsi + 0]",
        )
    ],
    (CONSTANT_TIME, "a long multiplication"): [
        (M3, "<mul r3|umull r3, r12>, r2, r2"),
        (M3, "movs r0, #1; movs r1, #1; movs r3, #0; <movs r2, #0;|> umlal r2, r3, r0, r1"),
    ],
    (CONSTANT_TIME, "the model has no such"): [
        (X86, "<imul rax, rdx|div rdx>"),
        (X86, "<clc|.byte 0x90>"),
        (X86, "<2|again>:"),
        (X86, "mov <rax|bl>, 1"),
        (X86, "mov <rax|bx>, 1"),
        (X86, "mov rax, <8|010>"),
        (X86, "add <rax|eax>, 1"),
        (X86, "mov <qword|byte> ptr [rdi + 0], 1"),
        (X86, "mov rax, [rsi + <8|rdx>]"),
        (X86, "mov rax, [<rsi|rip> + 8]"),
        (X86, "shl rax, <1|cl>"),
        (X86, "imul rax, rdx<|, 3>"),
        (X86, "ret<| 8>"),
        (X86, "kmovb <eax|[rdi + 0]>, k1"),
        (X86, "vmovdqa64 [rdi + 0]<| {k1}>, zmm0"),
        (X86, "vpaddq zmm0, zmm0, [rsi + 0]<| {1to8}>"),
        (X86, "<vpsubq|vpsubd> zmm0 {k1}, zmm0, zmm1"),
        (X86, "vpcmpeqd <ymm0|k1>, ymm0, ymm1"),
        (X86, "vpsrlq ymm0, ymm0, <1|xmm1>"),
        (X86, "vpsllq ymm0, ymm0, <1|-1>"),
        (X86, "vpternlogq zmm0, zmm1, zmm2, <0xea|0x96>"),
        (X86, "<vpxor xmm1, xmm1, xmm1;|> vpermq zmm0, zmm1, zmm2"),
        (A64, "<mul|udiv> x4, x2, x2"),
        (A64, "mov <x4|w19>, #1"),
        (A64, "mov <x4|fp>, x2"),
        (A64, "add x4, x2, x2<|, lsl #16>"),
        (A64, "lsl x4, x2, <#1|x2>"),
        (A64, "ldp <d0, d1|s0, s1>, [x1, #0]"),
        (A64, "str <q0|d0>, [x0, #0]"),
        (A64, "dup v0.2d, v1.d[<0|1>]"),
        (A64, "cmeq v0.2d, v1.2d, <v2.2d|#0>"),
        (A64, "subs x4, x2, #1; csel x4, x2, x4, <lo|mi>"),
        (A64, "hint #<34|25>"),
        (M4, "<mov r3, r2|nop>"),
        (M4, "mov <r12|pc>, r2"),
        (M4, "mov <r12|fp>, r2"),
        (M4, "ldr <r3|pc>, [r1, #0]"),
        (M4, "ldr r3, [r1, <#4|r2>]"),
        (M4, "lsls r3, r2, <#1|r2>"),
        (M4, "add r3, r2, r2, <lsr|ror> #1"),
        (M4, "teq r2, <r2|#0x80000000>"),
        (M4, "sbfx r3, r2, #31, #<1|2>"),
        (M4, "push {r4, <r5|r4>}; add sp, #8"),
        (M4, "push {r4, <lr|pc>}; add sp, #8"),
        (RV, "<mul|divu> t0, a2, a2"),
        (RV, "mv <t0|fp>, a2"),
        (RV, "mv <t0|x9>, a2"),
        (RV, "srai t0, a2, <31|33>"),
    ],
    (ARITHMETIC, "unpredictable"): [
        (A64, "ldp x4, <x5|x4>, [x1, #0]"),
        (A64, "ldp x4, <x5|x1>, [x1], #16"),
        (M4, "ldr <r3|r1>, [r1], #4"),
        (M4, "umull r3, <r12|r3>, r2, r2"),
    ],
    (MEMORY, "is outside the (in|out)put"): [
        (X86, "mov rax, qword ptr [rsi + <120|128>]"),
        (X86, "mov qword ptr [rdi + <0|-8>], rdx"),
        (X86, "vmovups [rdi + <96|104>], ymm0"),
        (X86, "vpaddq zmm0, zmm0, [rsi + <64|72>]"),
        (A64, "ldp x4, x5, [x1, #<112|120>]"),
        (A64, "stp q0, q1, [x0, #<96|112>]"),
        (M4, "ldrh r3, [r1, #60 + <2|4>]"),
        (M4, "str r2, [r0], #<60|64>; str r2, [r0], #4"),
        (RV, "lw t0, <0|-4>(a1)"),
        (RV, "sw a2, <60|64>(a0)"),
    ],
    (MEMORY, "in none of the buffers"): [(X86, "<mov rax, rsi|mov eax, 64>; mov rax, [rax + 0]")],
    (MEMORY, "writes to the input"): [
        (X86, "mov qword ptr [<rdi|rsi> + 0], rdx"),
        (X86, "vmovdqa [<rdi|rsi> + 0], ymm0"),
        (A64, "str x2, [<x0|x1>, #0]"),
        (M0, "str r2, [<r0|r1>, #0]"),
        (RV, "sw a2, 0(<a0|a1>)"),
    ],
    (MEMORY, "is outside the (aligned )?stack"): [
        (X86, "push rdx; <mov rax, [rsp + 0]; pop rcx|pop rcx; mov rax, [rsp + -8]>"),
        (X86, "mov rax, [rsp + <0|8>]"),
        (X86, "push rbp; mov rbp, rsp; and rsp, -64; push rax; mov [rsp + <0|8>], rax; leave"),
        (A64, "sub sp, sp, #16; stp x2, x2, [sp, #<0|-16>]; add sp, sp, #16"),
        (M4, "push {r2}; ldr r3, [sp, #<0|-4>]; pop {r2}"),
        (RV, "addi sp, sp, -16; sw a2, <12|16>(sp); addi sp, sp, 16"),
    ],
    (MEMORY, "the stack pointer leaves the stack"): [
        (X86, "mov rax, rsp; mov rsp, <rax|rdi>; mov rsp, rax"),
        (M4, "<sub|add> sp, #8; <add|sub> sp, #8"),
    ],
    (MEMORY, "is not aligned"): [
        (X86, "vmovdqa ymm0, [rsi + <32|16>]"),
        (X86, "vmovdqa64 [rdi + <64|32>], zmm0"),
        (X86, "sub rsp, 56; <vmovups|vmovdqa> [rsp + 0], ymm0; add rsp, 56"),
        (M0, "ldr r3, [r1, #<4|2>]"),
        (M4, "ldrh r3, [r1, #<2|3>]"),
    ],
    (MEMORY, "is read after it is overwritten"): [
        (X86, "mov [rdi + 8], rdx; mov rax, [rsi + <16|8>]"),
        (X86, "mov [rdi + <32|24>], rdx; vmovdqa ymm0, [rsi + 0]"),
        (M4, "str r2, [r0, #0]; ldrh r3, [r1, #<4|2>]"),
    ],
    (MEMORY, "it computes with|it combines two addresses"): [
        (X86, "<clc|shr rax, 1>; adc rax, rdx"),
        (X86, "<xor eax, eax|add rax, rdx>; adox rax, rdx"),
        (X86, "test <rsi, 63|rsi, 64>"),
        (M4, "adds r2, r2, r2; ands r2, r2, #<1|0x100>; adc r2, r2, r2"),
        (RV, "xor t0, a0, <a0|a1>"),
        (RV, "addi t0, a0, 4; <sub|xor> t0, t0, a0; addi t0, t0, 1"),
    ],
    (CALLING_CONVENTION, "does not restore"): [
        (X86, "mov <r11|rbx>, rdx"),
        (X86, "push rbx; push rbp; <pop rbp; pop rbx|pop rbx; pop rbp>"),
        (A64, "mov <x17|x19>, x2"),
        (A64, "movi <v7|v8>.16b, #0"),
        (A64, "ldr <d16|d15>, [x1, #0]"),
        (M4, "mov <r12|r11>, r2"),
        (M4, "sub sp, #8; add sp, #<8|4>"),
        (RV, "mv <t6|s11>, a2"),
        # A slot that was given up has lost its value.
        (X86, "push rbx; <|add rsp, 8; sub rsp, 8;> pop rbx"),
        (M4, "push {r4}; <|add sp, #4; sub sp, #4;> pop {r4}"),
        # A linker may use these on the way to a callee.
        (M4, "push {lr}; mov <r3|r12>, r4; bl leaf; mov r4, <r3|r12>; pop {pc}"),
        (A64, "mov x5, x30; mov <x4|x16>, x19; bl leaf; mov x19, <x4|x16>; mov x30, x5"),
    ],
    (CALLING_CONVENTION, "writes to (x18|gp)"): [
        (A64, "mov x4, x18; mov <x5|x18>, x2; mov <x5|x18>, x4"),
        (RV, "mv t0, gp; mv <t1|gp>, a2; mv <t1|gp>, t0"),
    ],
    (CALLING_CONVENTION, "the stack pointer is not aligned"): [
        (A64, "sub sp, sp, #<16|8>; add sp, sp, #<16|8>"),
        (M4, "sub sp, #<4|2>; add sp, #<4|2>"),
    ],
    (CALLING_CONVENTION, "does not return to its caller"): [
        (X86, "push rdx; <pop rdx|>"),
        (X86, "mov rax, [rsp + 0]; mov [rsp + 0], <rax|rdx>"),
        (A64, "mov x4, x30; bl leaf; <mov x30, x4|>"),
        (M4, "bx <lr|r2>"),
        (M4, "push {r2, lr}; pop {<r2, |>pc}"),
        (RV, "addi ra, ra, <0|4>"),
    ],
    (CALLING_CONVENTION, "is no kernel"): [(X86, "call <leaf|memcpy>")],
    (CALLING_CONVENTION, "there is no label"): [(M4, "b 2<f|b>; 2:")],
    (CALLING_CONVENTION, "runs past its last instruction"): [(M4, "b <2|3>f; 2: bx lr; 3: END")],
}

# In these the output is the loop's state. TURN changes it.
TURNS = {
    X86: "mov rax, [rdi + 0]; add rax, rdx; mov [rdi + 0], rax",
    A64: "ldr x4, [x0, #0]; add x4, x4, x2; str x4, [x0, #0]",
    M0: "ldr r1, [r0, #0]; adds r1, r1, r2; str r1, [r0, #0]",
    RV: "lw t0, 0(a0); add t0, t0, a2; sw t0, 0(a0)",
}
LOOP_FAULTS = {
    (ARITHMETIC, "depends on the turn before"): [
        (X86, "2: TURN; mov <r8|rdx>, rax; dec rcx; jnz 2b"),
        (X86, "2: TURN; add <rsi|rdi>, <0|8>; dec rcx; jnz 2b"),
        (X86, "clc; 2: <clc;|> adc qword ptr [rdi + 0], rdx; dec rcx; jnz 2b"),
        (X86, "2: vpaddq <ymm1|ymm0>, ymm0, ymm0; TURN; dec rcx; jnz 2b"),
        (X86, "push rdx; 2: TURN; add qword ptr [rsp + 0], <0|1>; dec rcx; jnz 2b; pop r8"),
        (X86, "push rdx; 2: pop r8; TURN; push <r8|rax>; dec rcx; jnz 2b; pop r8"),
        (X86, "mov r8, rsp; 2: push rdx; <pop rdx;|> TURN; dec rcx; jnz 2b; mov rsp, r8"),
        (A64, "2: TURN; add <x5|x0>, x0, #8; subs x3, x3, #1; b.ne 2b"),
        (M4, "2: adds r1, r2, r2; sbc r12, r12, <r12|r2>; subs r3, r3, #1; bne 2b"),
        (RV, "2: TURN; add <t1|a2>, a2, t0; addi a3, a3, -1; bnez a3, 2b"),
        # The count is tested, but never changes.
        (X86, "2: TURN; <sub|cmp> rcx, 1; jnz 2b"),
        (RV, "<|addi a3, a3, -1;> 2: TURN; <addi a3, a3, -1;|> bnez a3, 2b"),
        # It starts from one more and counts in twos.
        (X86, "add rcx, <0|1>; 2: TURN; sub rcx, <1|2>; jnz 2b"),
    ],
    (ARITHMETIC, "as often as it is asked to"): [
        (X86, "2: TURN; sub rcx, <1|2>; jnz 2b"),
        (X86, "2: TURN; <sub|add> rcx, 1; jnz 2b"),
        (X86, "<|dec rcx;> 2: TURN; dec rcx; jnz 2b"),
        (X86, "2: TURN; 3: dec rcx; jnz <2|3>b"),
        (X86, "2: TURN; dec rcx; jnz 2b; <|jnz 2b>"),
        (A64, "2: TURN; subs x3, x3, #<1|0>; b.ne 2b"),
        (M0, "2: TURN; 3: subs r3, r3, #1; beq 1f; b <2|3>b; 1:"),
    ],
    (ARITHMETIC, "something other than its loop"): [
        (X86, "2: TURN; dec rcx; <jnz|jz> 2b"),
        (X86, "2: TURN; dec rcx; <jnz 2b|jz 3f; clc; 3:>"),
        (M0, "2: TURN; subs r3, r3, #1; beq 1f; b 2b; <|str r2, [r0, #0];> 1:"),
    ],
    (ARITHMETIC, "changes the state before"): [(X86, "<2: TURN|TURN; 2:>; dec rcx; jnz 2b")],
    (ARITHMETIC, "a copy of the first state"): [
        (X86, "<2:|> mov r8, [rdi]; <|2:> mov [rdi], rdx; add [rdi], r8; dec rcx; jnz 2b"),
    ],
    (MEMORY, "is read after it is overwritten"): [
        (X86, "2: mov r8, [rsi + <8|0>]; TURN; dec rcx; jnz 2b"),
    ],
    (MEMORY, "it computes with an address or a count"): [
        (X86, "2: TURN; imul rax, <rdx|rcx>; dec rcx; jnz 2b"),
    ],
}


def run(processor, text, has_loop=False, name="kernel"):
    back = RETURNS[processor]
    text = text.removesuffix("END") if text.endswith("END") else f"{text}; {back}"
    text = text.replace("TURN", TURNS.get(processor, ""))
    machine = MACHINES[processor](listing_of(MACHINES[processor], **{name: text}, leaf=back))
    bits, buffer = machine.BITS, machine.memory.buffer
    output = buffer("the output", variables("old", WORDS, bits), is_writable=True, alignment=64)
    source = buffer("the input", variables("input", WORDS, bits), alignment=64, same_as=output)
    machine.loop_state = output.region if has_loop else None
    machine.run(name, [output, source, variable("secret", bits), Count(0)])
    return machine


def rows(faults, has_loop):
    return [
        pytest.param(processor, text, has_loop, *verdict, id=f"{processor}: {text}")
        for verdict, kernels in faults.items()
        for processor, text in kernels
    ]


@pytest.mark.parametrize(
    "processor, text, has_loop, property, reason", rows(FAULTS, False) + rows(LOOP_FAULTS, True)
)
def test_only_the_faulty_twin_is_refused(processor, text, has_loop, property, reason):
    clean, faulty = (re.sub(r"<(.*?)\|(.*?)>", side, text) for side in (r"\1", r"\2"))
    assert (run(processor, clean, has_loop).after_turn is not None) == has_loop
    with pytest.raises(Unproved, match=reason) as refusal:
        run(processor, faulty, has_loop)
    assert refusal.value.property == property


@pytest.mark.parametrize("processor, name", [(M4, "kernel"), (M3, "kernel_vartime")])
def test_a_long_multiplication_is_allowed_where_it_leaks_no_secret(processor, name):
    machine = run(processor, "umull r0, r1, r2, r2", name=name)
    assert isinstance(machine.registers["r1"], Node)


def test_an_endless_loop_is_refused(monkeypatch):
    monkeypatch.setattr("ovalis_prover.machine.core.MAX_INSTRUCTIONS", 100)
    text = "movs r2, #6; 2: subs r2, r2, #{}; bne 2b"
    assert run(M4, text.format(2)).registers["r2"] == 0
    with pytest.raises(Unproved, match="does not end") as refusal:
        run(M4, text.format(4))
    assert refusal.value.property == CALLING_CONVENTION
