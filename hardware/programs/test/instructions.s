; Every operation, operand, destination and kind of jump, on a core with both multipliers.
; Command 1 takes four words, and lists results for tests/hardware/instructions.rs to check.

.address_bits 9
.set FOLD, 0x0402
.ram A, 1
.ram B, 1
.ram C, 1
.ram D, 1
.ram RESULTS, 100
.set RESULT_WORDS, RAM_WORDS
.const PATTERN, 2, 0x1234abcd

    y = 0 || jump end
    jump start
    .for i, 2, 7
        y = i || jump end
    .end
end:
    halt

.set next, RESULTS
.macro emit value
    [next] = \value
    .set next, next + 1
.end

; Run an instruction that writes r1, and list r1 and h.
.macro try instruction
    \instruction
    q = h ^ 0
    emit r1
    emit q
    q = [D]
.end

; List 1 if the jump is taken, or 0.
.macro try_jump kind
    r2 = #1
    f = [A]
    \kind @\kind
    r2 = 0
@\kind:
    emit r2
.end

.macro emit_flag
    r2 = #1
    emit !f?r2
.end

start:
    .for i, 0, 15
        r{i} = [A]
        r{i} = r{i} + #{i}
    .end
    .for i, 0, 15
        emit r{i}
    .end
    a = [B]
    q = [D]

    try <r1 = r0 + [C]>
    try <r1 = r0 - [C]>
    try <r1 = r0 + q>
    try <r1 = r0 + a*[C] + q>
    _ = r0 - [C]
    try <r1 = r0 + a*[C] - q + h>
    try <r1 = r0 ^ a@[C]>
    _ = a@[C]
    try <r1 = r0 ^ a@[D] ^ fold(q) ^ h>
    _ = a@[C]
    try <r1 = r0 ^ spread0[C]>          ; these three leave h alone
    _ = a@[C]
    try <r1 = spread1[C]>
    _ = a@[C]
    try <r1 = r0 & [C]>

; Guard bits.
    g:r1 = r0 - [C]
    g:r1 = g:r1 - q
    emit g
    try <r1 = g:r1 + [C]>
    try <r1 = r0 - g>
    try <r1 = g:0 + q>

; The flag.
    f = r0 & [C]
    emit_flag
    r1 = !f?r0 ^ f?[D]
    emit r1
    f |= [B]
    emit_flag
    !f = r0 ^ [C]
    emit_flag
    try_jump jump_if
    try_jump jump_unless

; `a` as a destination, and loaded beside a computation.
    a = r0 + [C]
    r1 = a*#3 || a = #3
    emit r1
    r1 = r0 + q || a = [B]
    r1 = r1 + a*#1
    emit r1

; Constants, pointers, and a read straight after a store to the same word.
    r1 = [PATTERN + 1]
    emit r1
    x = D
    y = x - 2
    r1 = [x - 1]
    r1 = r1 - [y]
    emit r1
    r1, [next] = r0 + q
    [next] = r1 + [next]
    [next] = r0 + [next]
    .set next, next + 1

; A loop, and calls three deep.
    r1 = 0
    c = 3
@again:
    r1 = r1 + [c + A - 1]
    call outer, D
    loop @again
    emit r1
    y = 0 || jump end

outer:
    call middle
    r1 = r1 + #1 || ret
middle:
    r1 = r1 + [x] || call inner
    ret
inner:
    r1 = r1 + #16 || ret
