//! The register map of `ovalis_apb`. Offsets are in bytes; `docs/hardware-bus.md` has the details.
//!
//! [`Processor`](crate::Processor) needs none of this from its caller. It is for a [`Bus`](crate::Bus) that
//! models the processor, and for firmware that drives it from interrupts.

/// Read only: the magic number, the map's version, the curve and the commands present.
pub const IDENTITY: u32 = 0x000;
/// Write only: starts a [`Command`].
pub const COMMAND: u32 = 0x004;
/// Read only: [`BUSY`], [`DONE`], [`ERROR`], [`WAS_RESET`], and the error's code in bits 6 to 4.
pub const STATUS: u32 = 0x008;
/// The RAM: one 16-bit word in each 32-bit register.
pub const RAM: u32 = 0x800;

/// The upper half of [`IDENTITY`]: the magic number, and version 1.
pub const SIGNATURE: u32 = 0x0e01;
/// A command is running.
pub const BUSY: u32 = 1;
/// A command has ended, and nothing was written since.
pub const DONE: u32 = 2;
/// That command failed.
pub const ERROR: u32 = 4;
/// The processor was reset, and refuses every write until it gets a [`Command::Wipe`].
pub const WAS_RESET: u32 = 8;

/// What the processor can be told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Clear the RAM and the registers.
    Wipe = 0,
    /// (X, Y) = Scalar·(X, Y).
    Multiply = 1,
    /// (X, Y) = the signature of Digest under Key, with the nonce Scalar.
    Sign = 2,
    /// Check the signature (Key, Scalar) of Digest under the public key (X, Y).
    Verify = 3,
    /// Start a hash with Block. Digest and X receive the state.
    HashFirst = 4,
    /// Continue the hash in Digest with Block.
    HashNext = 5,
}

/// Where an operand lies in the RAM, in units of one number. Numbers start with their low word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slot {
    /// A point's x; as a result also r, or a digest.
    X = 0,
    /// A point's y; as a result also s.
    Y = 1,
    /// A scalar, a nonce, or the s to verify.
    Scalar = 2,
    /// A private key, or the r to verify.
    Key = 3,
    /// The digest, as a number.
    Digest = 4,
    /// Sixteen 32-bit words of a padded message, each with its low half first.
    Block = 6,
}
