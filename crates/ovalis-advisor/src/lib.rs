//! Which card, chip or core runs a protocol, and how long it takes.
//!
//! An [`Inventory`] holds [`Device`]s: built in, [`import`]ed, or kept in a [`Store`].
//! [`advice::advise`] ranks them for a [`Protocol`], with the timing models of [`fit`], and
//! [`report`] writes the result as a page or a spreadsheet.
//!
//! ```
//! use ovalis_advisor::{Inventory, Protocol, advice};
//!
//! let protocol = Protocol::built_in("pace").unwrap();
//! let advice = advice::advise(&protocol, &Inventory::built_in(), &Default::default())?;
//! let fastest = &advice.rankings[0].devices[0];
//! assert_eq!(fastest.verdict, advice::Verdict::Fits);
//! # Ok::<(), ovalis_advisor::Error>(())
//! ```

pub mod advice;
mod built_in;
mod device;
mod error;
pub mod fit;
pub mod import;
mod inventory;
mod key;
mod number;
mod operation;
mod protocol;
pub mod report;
mod statistics;
mod store;
mod stored_form;
mod support;
mod text;

pub use device::{Device, Kind, Memory};
pub use error::Error;
pub use inventory::Inventory;
pub use key::{Family, Key};
pub use number::Quantity;
use number::{duration, significant};
pub use operation::Operation;
pub use protocol::{Protocol, Side, Step};
pub use store::Store;
pub use support::{Capability, Status, Support};
