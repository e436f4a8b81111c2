//! Putting off the signals that end the process.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag};

/// While one lives, a signal does not end the process, so that a draft can be removed.
pub struct HeldSignals;

struct SignalFlags {
    fatal: Arc<AtomicBool>,
    arrived: Arc<AtomicBool>,
}

static SIGNALS: LazyLock<SignalFlags> = LazyLock::new(|| {
    let flags = SignalFlags { fatal: Arc::default(), arrived: Arc::default() };
    #[cfg(unix)]
    let signals = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGXFSZ];
    #[cfg(not(unix))]
    let signals = [consts::SIGINT, consts::SIGTERM];
    for signal in signals {
        // Without the handlers the worst outcome is a stray draft.
        let _ = flag::register_conditional_default(signal, flags.fatal.clone())
            .and_then(|_| flag::register(signal, flags.arrived.clone()));
    }
    flags
});

impl HeldSignals {
    pub fn new() -> Self {
        SIGNALS.fatal.store(false, SeqCst);
        Self
    }

    pub fn arrived(&self) -> bool {
        SIGNALS.arrived.load(SeqCst)
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        SIGNALS.fatal.store(true, SeqCst);
    }
}
