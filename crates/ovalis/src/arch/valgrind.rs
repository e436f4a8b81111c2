//! Marks for Valgrind's Memcheck, which reports any branch or address that depends on undefined
//! memory. Marking secrets as undefined makes it a constant-time checker.
//!
//! Outside Valgrind a request is five instructions with no effect, so the marks stay in release
//! builds and the code that is checked is the code that ships.

const RUNNING_ON_VALGRIND: usize = 0x1001;
const MEMCHECK: usize = (b'M' as usize) << 24 | (b'C' as usize) << 16;
const MAKE_UNDEFINED: usize = MEMCHECK + 1;
const MAKE_DEFINED: usize = MEMCHECK + 2;
const GET_UNDEFINED_BITS: usize = MEMCHECK + 8;

#[cfg(target_arch = "x86_64")]
#[inline]
fn request(code: usize, [first, second, third]: [usize; 3]) -> usize {
    let arguments = [code, first, second, third, 0, 0];
    let mut answer = 0;
    // SAFETY: the rotations add up to two whole turns and the exchange is of a register with
    // itself, so nothing changes. Valgrind spots the pattern, and writes only where it is asked to.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") answer,
            out("rdi") _,
            options(nostack),
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn request(_code: usize, _arguments: [usize; 3]) -> usize {
    0
}

#[inline]
fn mark<T: ?Sized>(code: usize, value: &mut T) {
    request(code, [(&raw mut *value).expose_provenance(), size_of_val(value), 0]);
}

/// Whether this process runs under Valgrind.
pub fn is_running() -> bool {
    request(RUNNING_ON_VALGRIND, [0; 3]) != 0
}

/// From here on, Memcheck reports any branch or address that depends on the value.
#[inline]
pub fn mark_secret<T: ?Sized>(value: &mut T) {
    mark(MAKE_UNDEFINED, value);
}

/// Marks a value that was derived from secrets as public. Each call has its reason beside it.
#[inline]
pub fn mark_public<T: ?Sized>(value: &mut T) {
    mark(MAKE_DEFINED, value);
}

/// Whether Memcheck takes any of these bytes to depend on a secret.
pub fn is_marked_secret(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| {
        let mut bits = 0u8;
        let from = core::ptr::from_ref(byte).expose_provenance();
        request(GET_UNDEFINED_BITS, [from, (&raw mut bits).expose_provenance(), 1]);
        bits != 0
    })
}
