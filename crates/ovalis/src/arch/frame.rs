//! Wipes a bare-metal stack, frame by frame. On a host, where `scrubbed` wipes far more, it does
//! nothing.
//!
//! Nothing says where such a stack ends, so a wipe must not reach much further than the work did.
//! Each function that keeps secrets in a large frame therefore marks the frame's end, which is
//! exact whatever the compiler made of it. Its caller wipes down to the mark, and an allowance
//! further for the functions with small frames that it called. `scripts/suites/traces` checks on
//! every core that the allowances are enough.

use super::MAX_FIELD_BITS;

const INTEGER_BYTES: usize = MAX_FIELD_BITS / 8;

/// The allowance for moving a value, or for turning it into bytes.
pub const COPYING: usize = 128;
/// For small functions, a hash function's compression, or an inversion. Portable arithmetic has
/// deeper calls than the kernels, and more to spill.
pub const HELPERS: usize = 8 * INTEGER_BYTES
    + match (cfg!(arm_kernels), cfg!(small)) {
        (true, true) => 32,
        (true, false) => 256,
        (false, _) => 512,
    };
/// For the steps from a scheme down to the arithmetic, which has marks of its own.
pub const SCHEME: usize = 14 * INTEGER_BYTES + if cfg!(arm_kernels) { 224 } else { 512 };

const IS_WIPED: bool =
    cfg!(all(target_os = "none", any(target_arch = "arm", target_arch = "riscv32")));

/// [`HELPERS`], and room for so many values of a type.
pub const fn helpers_and<T>(count: usize) -> usize {
    HELPERS + count * size_of::<T>()
}

/// Runs `operation` in a frame of its own, and wipes that and `allowance` bytes below it.
#[inline(always)]
pub fn wiped<T>(allowance: usize, operation: impl FnOnce() -> T) -> T {
    wiped_on(
        (),
        allowance,
        #[inline(always)]
        |()| operation(),
    )
}

/// The same for an operation on a curve. What a closure captures is no longer a constant to the
/// compiler, which would then link the code for every kind of curve; an argument still is one.
#[inline(always)]
pub fn wiped_on<C, T>(context: C, allowance: usize, operation: impl FnOnce(C) -> T) -> T {
    #[inline(never)]
    fn marked<C, T>(frame: &mut Frame, context: C, operation: impl FnOnce(C) -> T) -> T {
        frame.mark();
        operation(context)
    }

    if IS_WIPED {
        marked(&mut Frame::new(allowance), context, operation)
    } else {
        operation(context)
    }
}

/// A callee's frame, which is wiped when this is dropped.
pub struct Frame {
    /// The stack pointer in the callee.
    end: usize,
    allowance: usize,
}

impl Frame {
    #[inline(always)]
    pub fn new(allowance: usize) -> Self {
        Self { end: usize::MAX, allowance }
    }

    /// For the callee, which must not be inlined.
    #[inline(always)]
    pub fn mark(&mut self) {
        self.end = stack_pointer();
    }
}

impl Drop for Frame {
    #[inline(always)]
    fn drop(&mut self) {
        wipe_down_to(self.end.wrapping_sub(self.allowance));
    }
}

// Both are naked: a call to the first comes after the caller has made its frame, and the second has
// no frame to spare. It pushes zeros, so it writes only what is the stack's at that moment.
core::cfg_select! {
    all(target_os = "none", target_arch = "arm") => {
        #[unsafe(naked)]
        extern "C" fn stack_pointer() -> usize {
            core::arch::naked_asm!("mov r0, sp", "bx lr")
        }

        #[unsafe(naked)]
        extern "C" fn wipe_down_to(end: usize) {
            core::arch::naked_asm!(
                "mov r12, sp",
                "movs r1, #0",
                "movs r2, #0",
                "movs r3, #0",
                "2: push {{r1-r3}}",
                "push {{r1-r3}}",
                "cmp sp, r0",
                "bhi 2b",
                "mov sp, r12",
                "bx lr",
            )
        }
    }
    all(target_os = "none", target_arch = "riscv32") => {
        #[unsafe(naked)]
        extern "C" fn stack_pointer() -> usize {
            core::arch::naked_asm!("mv a0, sp", "ret")
        }

        #[unsafe(naked)]
        extern "C" fn wipe_down_to(end: usize) {
            core::arch::naked_asm!(
                "mv a1, sp",
                "2: addi sp, sp, -16",
                ".irp offset, 0, 4, 8, 12",
                "sw zero, \\offset(sp)",
                ".endr",
                "bgtu sp, a0, 2b",
                "mv sp, a1",
                "ret",
            )
        }
    }
    _ => {
        #[inline(always)]
        fn stack_pointer() -> usize {
            usize::MAX
        }

        #[inline(always)]
        fn wipe_down_to(_: usize) {}
    }
}
