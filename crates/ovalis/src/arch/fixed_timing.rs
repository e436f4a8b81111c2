//! Arm's data-independent timing bit, PSTATE.DIT.
//!
//! A 64-bit Arm processor promises that arithmetic takes a time that does not depend on its operands
//! only while the bit is set. On Apple's M3 it also stops the prefetcher from following data that
//! looks like an address.

/// A guard that keeps the bit set for this thread while it lives, on a processor that has the bit.
pub struct FixedTiming {
    #[cfg(target_arch = "aarch64")]
    was_clear: bool,
}

core::cfg_select! {
    target_arch = "aarch64" => {
        use core::arch::asm;

        cpufeatures::new!(dit, "dit");

        // The register is named by its number, which needs no feature of the assembler's. The
        // `asm!` blocks omit `nomem`, so that the compiler moves no load of a secret across them.
        const DIT: u64 = 1 << 24;

        impl FixedTiming {
            #[inline]
            pub fn begin() -> Self {
                if !dit::get() {
                    return Self { was_clear: false };
                }
                let before: u64;
                // SAFETY: the processor has the register, and any program may read it.
                unsafe { asm!("mrs {}, s3_3_c4_c2_5", out(reg) before, options(nostack, preserves_flags)) };
                let was_clear = before & DIT == 0;
                if was_clear {
                    // SAFETY: it changes only timing. The barriers keep later instructions from
                    // starting early, under the old setting.
                    unsafe {
                        asm!("msr s3_3_c4_c2_5, {}", "dsb nsh", "isb", in(reg) DIT, options(nostack, preserves_flags));
                    }
                }
                Self { was_clear }
            }
        }

        impl Drop for FixedTiming {
            #[inline]
            fn drop(&mut self) {
                if self.was_clear {
                    // SAFETY: `begin` found the register, and this is the value that it had.
                    unsafe { asm!("msr s3_3_c4_c2_5, xzr", options(nostack, preserves_flags)) };
                }
            }
        }
    }
    _ => {
        impl FixedTiming {
            #[inline(always)]
            pub fn begin() -> Self {
                Self {}
            }
        }
    }
}
