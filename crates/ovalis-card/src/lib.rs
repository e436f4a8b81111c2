//! The host's side of Ovalis's Java Card applets. `docs/cards.md` is the manual.
//!
//! ```no_run
//! use ovalis::{Curve, Policy};
//! use ovalis_card::{Channel, EciesCard, Pcsc, Suite};
//!
//! let mut channel = Channel::new(Pcsc::load()?.connect(None)?);
//! let mut card = EciesCard::select(&mut channel)?;
//! card.unlock(b"123456")?;
//! let key = card.generate_key(&Curve::named("P-256")?, Policy::Modern)?;
//! let message = card.encrypt(Suite::Modern, &key, b"pay 100", Policy::Modern)?;
//! assert_eq!(*card.decrypt(Suite::Modern, &message)?, b"pay 100");
//! # Ok::<(), ovalis_card::Error>(())
//! ```

// Each module depends only on those above it.
mod status;

mod error;

mod reader;

#[allow(unsafe_code)]
mod pcsc;
mod simulator;

mod channel;
mod curve;

mod ecies;
pub mod probe;

pub use channel::{Channel, Command};
pub use ecies::{EciesCard, State, Suite};
pub use error::{Error, Result};
pub use pcsc::{Pcsc, PcscReader, Slot};
pub use reader::{Protocol, Reader};
pub use simulator::{Generation, Simulator};
pub use status::Status;

/// Bytes that may be secret, wiped on drop.
pub type Buffer = zeroize::Zeroizing<Vec<u8>>;
