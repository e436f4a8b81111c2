//! What a runner is measured in: CPU time, or under QEMU a count of instructions.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::OnceLock;

/// The file in which `qemu/count.c` keeps its count.
static COUNTER: OnceLock<File> = OnceLock::new();

pub fn count_with(counter: File) {
    COUNTER.set(counter).expect("there is one counter");
}

pub fn is_counting() -> bool {
    COUNTER.get().is_some()
}

/// Microseconds of CPU time, or thousands of instructions. The time is the whole process's, since
/// Botan 2 gives half of an RSA signature to another thread.
pub fn now() -> f64 {
    let Some(counter) = COUNTER.get() else {
        return cpu_time::ProcessTime::now().as_duration().as_secs_f64() * 1e6;
    };
    let mut bytes = [0; 8];
    counter.read_exact_at(&mut bytes, 0).expect("QEMU's plugin writes the counter");
    u64::from_le_bytes(bytes) as f64 / 1e3
}
