//! Putting off the signals that end the process.

pub use platform::HeldSignals;

/// Signals are blocked, and not handled, so one that is ignored, as under `nohup`, stays so.
#[cfg(unix)]
mod platform {
    use nix::sys::signal::{SigSet, SigmaskHow};

    /// While one lives, signals wait.
    pub struct HeldSignals(SigSet);

    impl HeldSignals {
        pub fn new() -> std::io::Result<Self> {
            Ok(Self(SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?))
        }
    }

    impl Drop for HeldSignals {
        fn drop(&mut self) {
            // Only a malformed request can fail.
            let _ = self.0.thread_set_mask();
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::sync::{Arc, LazyLock};

    use signal_hook::{consts::SIGINT, flag};

    static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

    /// While one lives, Ctrl-C does nothing.
    pub struct HeldSignals(());

    impl HeldSignals {
        pub fn new() -> std::io::Result<Self> {
            flag::register_conditional_default(SIGINT, IS_FATAL.clone())?;
            IS_FATAL.store(false, SeqCst);
            Ok(Self(()))
        }
    }

    impl Drop for HeldSignals {
        fn drop(&mut self) {
            IS_FATAL.store(true, SeqCst);
        }
    }
}
