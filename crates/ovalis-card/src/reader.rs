//! What carries APDUs to a card.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::{Buffer, Result};

/// A transmission protocol of ISO/IEC 7816-3. Contactless cards appear as T=1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// Data goes only one way in each exchange.
    T0,
    /// Whole APDUs.
    T1,
}

/// A reader with a card in it.
pub trait Reader {
    /// The reader's name.
    fn name(&self) -> &str;

    /// The card's answer to reset.
    fn atr(&self) -> &[u8];

    /// The protocol in use.
    fn protocol(&self) -> Protocol;

    /// Sends one APDU, and gives the reply with its status word.
    fn transmit(&mut self, apdu: &[u8]) -> Result<Buffer>;

    /// Connects afresh to the card that is now in the reader, or fails with
    /// [`NoCard`](crate::Error::NoCard).
    fn reconnect(&mut self) -> Result<()>;

    /// A monotonic clock, by which exchanges are timed.
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }
}
