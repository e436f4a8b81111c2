//! Modular arithmetic of any width, in loops: some 300 bytes of code for every field and order.
//!
//! Each routine is (out, m, a, b, words). `out` may be either operand.
//! A loop ends on `teq`, which keeps the carry flag. Timing depends only on the width.

use core::arch::naked_asm;

use crate::arch::Word;

pub type Routine = unsafe extern "C" fn(*mut Word, *const Word, *const Word, *const Word, usize);

/// Runs one of the routines, on as many words as m has.
#[inline(always)]
pub fn run(routine: Routine, out: &mut [Word], a: &[Word], b: &[Word], m: &[Word]) {
    let words = m.len();
    if words == 0 || out.len() < words || a.len() < words || b.len() < words {
        return debug_assert!(false, "an operand is too short");
    }
    // SAFETY: the lengths were just checked.
    unsafe { routine(out.as_mut_ptr(), m.as_ptr(), a.as_ptr(), b.as_ptr(), words) };
}

/// [`run`] with `a` as the output, and as the second operand if there is no other.
#[inline(always)]
pub fn run_in_place(routine: Routine, a: &mut [Word], b: Option<&[Word]>, m: &[Word]) {
    let words = m.len();
    if words == 0 || a.len() < words || b.is_some_and(|b| b.len() < words) {
        return debug_assert!(false, "an operand is too short");
    }
    let a = a.as_mut_ptr();
    // SAFETY: the lengths were just checked, and a routine may work in place.
    unsafe { routine(a, m.as_ptr(), a, b.map_or(a, <[Word]>::as_ptr), words) };
}

/// The multiplication for this width. The small profile has a quicker one for its widest field.
#[inline(always)]
#[cfg_attr(not(small), expect(unused_variables))]
pub const fn multiplier(words: usize) -> Routine {
    #[cfg(small)]
    if words == crate::arch::FIELD_WORDS {
        return mul_rows::<{ crate::arch::FIELD_WORDS }>;
    }
    mul
}

/// r10 = -1/m modulo 2^32, by Newton's method from three right bits. It leaves r5 at zero.
macro_rules! negated_inverse {
    () => {
        "ldr r6, [r1]
        negs r7, r6
        movs r0, #2
        movs r5, #4
        2: mla r8, r6, r7, r0
        mul r7, r8, r7
        subs r5, #1
        bne 2b
        mov r10, r7"
    };
}

/// Defines a routine that starts with the width in bytes in r4.
macro_rules! routine {
    ($(#[$attribute:meta])* $name:ident: $($line:expr,)* $(; $symbol:ident = sym $path:ident,)*) => {
        $(#[$attribute])*
        #[unsafe(naked)]
        pub unsafe extern "C" fn $name(
            out: *mut Word,
            m: *const Word,
            a: *const Word,
            b: *const Word,
            words: usize,
        ) {
            naked_asm!(
                "push {{r4-r11, lr}}",
                "ldr r4, [sp, #36]",
                "lsls r4, #2",
                $($line,)*
                "pop {{r4-r11, pc}}",
                $($symbol = sym $path,)*
            )
        }
    };
}

routine! {
    /// out = a * b / R modulo m, as in [`montgomery_mul`](crate::arch::portable::montgomery_mul).
    /// The running sum lies on the stack, with its top bit in r12.
    mul:
    "push {{r0}}",
    "movs r5, #0",
    "movs r6, r4",
    "2: push {{r5}}",
    "subs r6, #4",
    "bne 2b",
    "mov r12, r5",
    negated_inverse!(),
    "add r11, r3, r4",
    "add lr, sp, r4",
    "3: ldr r8, [r3], #4", // r8 = the word of b
    "ldr r6, [r2], #4",
    "ldr r7, [sp]",
    "push {{r3}}",
    "movs r3, #0",
    "umaal r7, r3, r6, r8",
    "mul r9, r7, r10", // r9 = the quotient
    "movs r5, #0",
    "ldr r6, [r1], #4",
    "umaal r7, r5, r6, r9",
    "add r0, sp, #8",
    "push {{r4}}",
    "b 4f",
    "2: ldr r6, [r2], #4",
    "ldr r4, [r1], #4",
    "ldr r7, [r0], #4",
    "umaal r7, r3, r6, r8",
    "umaal r7, r5, r4, r9",
    "str r7, [r0, #-8]",
    "4: cmp r0, lr",
    "bne 2b",
    "movs r6, #1",
    "umaal r3, r12, r5, r6",
    "str r3, [r0, #-4]",
    "pop {{r4}}",
    "pop {{r3}}",
    "subs r1, r4",
    "subs r2, r4",
    "cmp r3, r11",
    "bne 3b",
    "ldr r0, [lr]",
    "mov r2, sp",
    "mov r3, r1",
    "bl {finish}",
    "add sp, r4",
    "pop {{r0}}",
    ; finish = sym finish,
}

routine! {
    /// out = a + b modulo m.
    add:
    "adds r7, r0, r4", // clears the carry, since `out` ends within memory
    "2: ldr r5, [r2], #4",
    "ldr r6, [r3], #4",
    "adcs r5, r6",
    "str r5, [r0], #4",
    "teq r0, r7",
    "bne 2b",
    "movs r5, #0",
    "adc r12, r5, r5",
    "subs r0, r4",
    "mov r2, r0",
    "mov r3, r1",
    "bl {finish}",
    ; finish = sym finish,
}

routine! {
    /// out = a - b modulo m.
    sub:
    "mov r12, #0",
    "bl {finish}",
    ; finish = sym finish,
}

routine! {
    /// out = a / 2 modulo m.
    #[cfg(small)]
    half:
    "ldr r3, [r2]",
    "and r3, #1",
    "bl {add_multiple}",
    "lsrs r5, #1",
    "2: ldr r6, [r7, #-4]!",
    "rrxs r6, r6",
    "str r6, [r7]",
    "teq r7, r0",
    "bne 2b",
    ; add_multiple = sym add_multiple,
}

/// [`mul`] for `N` words, with the loop over a row written out.
#[cfg(small)]
#[unsafe(naked)]
pub unsafe extern "C" fn mul_rows<const N: usize>(
    out: *mut Word,
    m: *const Word,
    a: *const Word,
    b: *const Word,
    words: usize,
) {
    naked_asm!(
        "push {{r0, r4-r11, lr}}",
        negated_inverse!(),
        ".rept {words}",
        "push {{r5}}",
        ".endr",
        "mov r12, r5",
        "mov lr, #1",
        "add r11, r3, #4 * {words}",
        "3: ldr r8, [r3], #4",
        "ldr r6, [r2]",
        "ldr r5, [r1]",
        "ldr r7, [sp]",
        "movs r0, #0",
        "movs r4, #0",
        "umaal r7, r0, r6, r8",
        "mul r9, r7, r10",
        "umaal r7, r4, r5, r9",
        ".set .Lplace, 4",
        ".rept {words} - 1",
        "ldr r6, [r2, #.Lplace]",
        "ldr r5, [r1, #.Lplace]",
        "ldr r7, [sp, #.Lplace]",
        "umaal r7, r0, r6, r8",
        "umaal r7, r4, r5, r9",
        "str r7, [sp, #.Lplace - 4]",
        ".set .Lplace, .Lplace + 4",
        ".endr",
        "umaal r0, r12, r4, lr",
        "str r0, [sp, #4 * {words} - 4]",
        "cmp r3, r11",
        "bne 3b",
        "movs r4, #4 * {words}",
        "ldr r0, [sp, #4 * {words}]",
        "mov r2, sp",
        "mov r3, r1",
        "bl {finish}",
        "add sp, #4 * {words}",
        "pop {{r0, r4-r11, pc}}",
        words = const N,
        finish = sym finish,
    )
}

/// (r0) = (r2) - (r3), plus m if that borrows more than the bit in r12.
#[unsafe(naked)]
unsafe extern "C" fn finish() {
    naked_asm!(
        "adds r7, r0, r4",
        "cmp r7, r0", // sets the carry
        "2: ldr r5, [r2], #4",
        "ldr r6, [r3], #4",
        "sbcs r5, r6",
        "str r5, [r0], #4",
        "teq r0, r7",
        "bne 2b",
        "sbc r3, r12, #0",
        "negs r3, r3",
        "subs r0, r4",
        "mov r2, r0",
        "b {add_multiple}",
        add_multiple = sym add_multiple,
    )
}

/// (r0) = (r2) + r3 m. It keeps r0 and r4, and leaves the carry in r5 and the end of (r0) in r7.
#[unsafe(naked)]
unsafe extern "C" fn add_multiple() {
    naked_asm!(
        "adds r7, r0, r4",
        "movs r5, #0",
        "2: ldr r6, [r2], #4",
        "ldr r8, [r1], #4",
        "umaal r6, r5, r8, r3",
        "str r6, [r0], #4",
        "cmp r0, r7",
        "bne 2b",
        "subs r0, r4",
        "bx lr",
    )
}
