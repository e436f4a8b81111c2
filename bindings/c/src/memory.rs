//! The compiler's memory routines for Arm, in 130 bytes where Rust's own take 1,750.
//!
//! The symbols are local to the library's one object file, so a program's own `memcpy` is neither
//! replaced nor needed. Their time depends only on lengths and alignment, except that `memcmp`, which
//! the library calls on public data alone, stops at the first difference.

/// Defines routines that share a section, so that the linker drops those of an unused one.
macro_rules! routines {
    ($section:literal: $($($name:ident)+: $($line:literal)+;)+) => {
        core::arch::global_asm!(
            concat!(".pushsection .text.ovalis_", $section, ", \"ax\""),
            ".p2align 1",
            $(
                $(concat!(".thumb_func\n", stringify!($name), ":"),)+
                $($line,)+
            )+
            ".popsection",
        );
    };
}

// r0 is the destination, r1 the source, and r2 the length. They go forwards.
routines!("copy":
    __aeabi_memcpy:
        "movs r3, r0" "orrs r3, r1" "lsls r3, r3, #30" "bne 4f";
    __aeabi_memcpy4 __aeabi_memcpy8:
        "subs r2, #4" "bcc 3f"
        "2: ldm r1!, {{r3}}" "stm r0!, {{r3}}" "subs r2, #4" "bcs 2b"
        "3: adds r2, #4"
        "4: adds r0, r2" "adds r1, r2" "rsbs r2, r2, #0" "beq 6f"
        "5: ldrb r3, [r1, r2]" "strb r3, [r0, r2]" "adds r2, #1" "bne 5b"
        "6: bx lr";
    __aeabi_memmove __aeabi_memmove4 __aeabi_memmove8:
        "cmp r0, r1" "bls __aeabi_memcpy"
        "7: subs r2, #1" "bcc 6b" "ldrb r3, [r1, r2]" "strb r3, [r0, r2]" "b 7b";
);

// r0 is the destination, r1 the length, and r2 the byte.
routines!("set":
    __aeabi_memclr __aeabi_memclr4 __aeabi_memclr8:
        "movs r2, #0";
    __aeabi_memset __aeabi_memset4 __aeabi_memset8:
        "lsls r3, r0, #30" "bne 4f"
        "uxtb r2, r2" "lsls r3, r2, #8" "orrs r2, r3" "lsls r3, r2, #16" "orrs r2, r3" "movs r3, r2"
        "subs r1, #8" "bcc 3f"
        "2: stm r0!, {{r2, r3}}" "subs r1, #8" "bcs 2b"
        "3: adds r1, #8"
        "4: subs r1, #1" "bcc 5f" "strb r2, [r0, r1]" "b 4b"
        "5: bx lr";
);

// r0 and r1 are the operands, and r2 their length.
routines!("compare":
    memcmp:
        "push {{r4, lr}}" "adds r4, r0, r2" "adds r1, r2" "movs r0, #0" "rsbs r2, r2, #0" "beq 3f"
        "2: ldrb r0, [r4, r2]" "ldrb r3, [r1, r2]" "subs r0, r0, r3" "bne 3f" "adds r2, #1" "bne 2b"
        "3: pop {{r4, pc}}";
);
