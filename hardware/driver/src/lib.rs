//! A driver for the Ovalis ECC processors behind their APB wrapper.
//!
//! Scalars are big-endian and [`Curve::bytes`] long. Points are uncompressed SEC 1. A signature is
//! r then s, each as long as a scalar. The processor checks every range and every point.
//!
//! The processor has no random source. [`Processor::sign`] derives each nonce on the host, by
//! RFC 6979 with fresh randomness and the curve as additional input (section 3.6).
//!
//! ```
//! use ovalis_hardware_driver::{Bus, Error, Processor};
//!
//! fn sign<B: Bus>(
//!     bus: B,
//!     key: &[u8; 32],
//!     rng: &mut impl rand_core::CryptoRng,
//! ) -> Result<[u8; 64], Error<B::Error>> {
//!     let mut processor = Processor::new(bus)?;
//!     let (mut digest, mut signature) = ([0; 32], [0; 64]);
//!     processor.hash(b"message", &mut digest)?;
//!     processor.sign(key, &digest, rng, &mut signature)?;
//!     Ok(signature)
//! }
//! ```

#![no_std]

mod curve;
mod error;
mod nonce;
pub mod registers;

use rand_core::TryCryptoRng;
use zeroize::{Zeroize, Zeroizing};

pub use curve::Curve;
pub use error::Error;
use registers::{Command, Slot};

/// Access to the processor's registers, by their byte offsets.
pub trait Bus {
    /// A failed access, or a wait that took too long.
    type Error;

    /// Reads a register.
    fn read(&mut self, offset: u32) -> Result<u32, Self::Error>;

    /// Writes a register.
    fn write(&mut self, offset: u32, value: u32) -> Result<(), Self::Error>;

    /// Called between polls of a busy processor: the place to sleep, or to give up.
    fn wait(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

type Outcome<B> = Result<(), Error<<B as Bus>::Error>>;

/// One processor.
pub struct Processor<B> {
    bus: B,
    curve: Curve,
    commands: u8,
    legacy: bool,
}

impl<B: Bus> Processor<B> {
    /// Identifies the processor on `bus`.
    pub fn new(mut bus: B) -> Result<Self, Error<B::Error>> {
        let identity = bus.read(registers::IDENTITY).map_err(Error::Bus)?;
        let [commands, curve, ..] = identity.to_le_bytes();
        let curve = Curve::from_code(curve).filter(|_| identity >> 16 == registers::SIGNATURE);
        Ok(Self {
            bus,
            curve: curve.ok_or(Error::UnknownDevice(identity))?,
            commands,
            legacy: false,
        })
    }

    /// Allows multiplying and signing on the 191- and 192-bit curves, and signing a digest shorter
    /// than SHA-224's. Verifying is always allowed.
    pub fn allow_legacy(self) -> Self {
        Self { legacy: true, ..self }
    }

    /// The curve that the processor is built for.
    pub fn curve(&self) -> Curve {
        self.curve
    }

    /// The bus.
    pub fn bus_mut(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Writes `scalar`·`point` to `result`: a public key, or a Diffie-Hellman secret.
    pub fn mul(&mut self, scalar: &[u8], point: &[u8], result: &mut [u8]) -> Outcome<B> {
        let bytes = self.curve.bytes();
        self.permit(self.curve.is_legacy())?;
        check_lengths([(scalar, bytes), (result, 1 + 2 * bytes)])?;
        let outcome = self.session(Command::Multiply, |processor| {
            processor.write_point(point)?;
            processor.write_number(Slot::Scalar, scalar)?;
            processor.run(Command::Multiply)?;
            result[0] = 4;
            processor.read_pair(&mut result[1..])
        });
        outcome.inspect_err(|_| result.zeroize())
    }

    /// Hashes `message` on the processor, with SHA-256 for P-256 and SHA-1 for the others.
    pub fn hash(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome<B> {
        check_lengths([(digest, self.curve.digest_bytes())])?;
        let (blocks, rest) = message.as_chunks::<64>();
        let mut tail = Zeroizing::new([[0; 64]; 2]);
        let tail = &mut tail[..(rest.len() + 9).div_ceil(64)];
        tail[0][..rest.len()].copy_from_slice(rest);
        tail[0][rest.len()] = 0x80;
        tail[tail.len() - 1][56..].copy_from_slice(&(8 * message.len() as u64).to_be_bytes());

        let outcome = self.session(Command::HashFirst, |processor| {
            for (index, block) in blocks.iter().chain(tail.iter()).enumerate() {
                for (at, word) in block.chunks(4).enumerate() {
                    processor.write_words(Slot::Block, 2 * at, word)?;
                }
                processor.run(if index == 0 { Command::HashFirst } else { Command::HashNext })?;
            }
            processor.read_number(Slot::X, digest)
        });
        outcome.inspect_err(|_| digest.zeroize())
    }

    /// Signs `digest` with ECDSA and a hedged nonce. A digest longer than the order is truncated.
    pub fn sign(
        &mut self,
        key: &[u8],
        digest: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
        signature: &mut [u8],
    ) -> Outcome<B> {
        let bytes = self.curve.bytes();
        check_lengths([(key, bytes)])?;
        check_digest(digest)?;
        let (mut random, mut nonce) = (Zeroizing::new([0; 32]), Zeroizing::new([0; 32]));
        rng.try_fill_bytes(&mut random[..]).map_err(|_| Error::Randomness)?;
        nonce::hedged(self.curve, key, digest, &random, &mut nonce[..bytes]);
        self.sign_with_k(key, digest, &nonce[..bytes], signature)
    }

    /// Signs with the caller's nonce. A nonce that is reused, biased or known gives the key away.
    pub fn sign_with_k(
        &mut self,
        key: &[u8],
        digest: &[u8],
        nonce: &[u8],
        signature: &mut [u8],
    ) -> Outcome<B> {
        let bytes = self.curve.bytes();
        check_lengths([(key, bytes), (nonce, bytes), (signature, 2 * bytes)])?;
        check_digest(digest)?;
        self.permit(self.curve.is_legacy() || digest.len() < 28)?;
        let outcome = self.session(Command::Sign, |processor| {
            processor.write_digest(digest)?;
            processor.write_number(Slot::Key, key)?;
            processor.write_number(Slot::Scalar, nonce)?;
            processor.run(Command::Sign)?;
            processor.read_pair(signature)
        });
        outcome.inspect_err(|_| signature.zeroize())
    }

    /// Checks an ECDSA signature of `digest`.
    pub fn verify(&mut self, public_key: &[u8], digest: &[u8], signature: &[u8]) -> Outcome<B> {
        check_lengths([(signature, 2 * self.curve.bytes())])?;
        check_digest(digest)?;
        let (r, s) = signature.split_at(self.curve.bytes());
        self.session(Command::Verify, |processor| {
            processor.write_point(public_key)?;
            processor.write_digest(digest)?;
            processor.write_number(Slot::Key, r)?;
            processor.write_number(Slot::Scalar, s)?;
            processor.run(Command::Verify)
        })
    }

    fn permit(&self, is_legacy: bool) -> Outcome<B> {
        if is_legacy && !self.legacy { Err(Error::Legacy) } else { Ok(()) }
    }

    /// Runs `work` on an idle processor, and wipes it afterwards whatever the outcome.
    fn session(
        &mut self,
        command: Command,
        work: impl FnOnce(&mut Self) -> Outcome<B>,
    ) -> Outcome<B> {
        if self.commands >> command as u8 & 1 == 0 {
            return Err(Error::Unsupported);
        }
        if self.idle_status()? & registers::WAS_RESET != 0 {
            self.run(Command::Wipe)?;
        }
        let outcome = work(self);
        let wiped = self.idle_status().and_then(|_| self.run(Command::Wipe));
        outcome.and(wiped)
    }

    fn idle_status(&mut self) -> Result<u32, Error<B::Error>> {
        loop {
            let status = self.bus.read(registers::STATUS).map_err(Error::Bus)?;
            if status & registers::BUSY == 0 {
                return Ok(status);
            }
            self.bus.wait().map_err(Error::Bus)?;
        }
    }

    fn run(&mut self, command: Command) -> Outcome<B> {
        self.bus.write(registers::COMMAND, command as u32).map_err(Error::Bus)?;
        let status = self.idle_status()?;
        if status & (registers::DONE | registers::WAS_RESET) != registers::DONE {
            return Err(Error::Interrupted);
        }
        match status >> 4 & 7 {
            0 => Ok(()),
            1 => Err(Error::BadScalar),
            2 => Err(Error::BadPoint),
            3 => Err(Error::BadSignature),
            4 => Err(Error::BadNonce),
            _ => Err(Error::Unsupported),
        }
    }

    fn offset(&self, slot: Slot, word: usize) -> u32 {
        registers::RAM + 4 * (slot as usize * self.curve.bytes() / 2 + word) as u32
    }

    /// Writes a big-endian number, starting `first` words into a slot.
    fn write_words(&mut self, slot: Slot, first: usize, number: &[u8]) -> Outcome<B> {
        (first..).zip(number.as_chunks().0.iter().rev()).try_for_each(|(word, pair)| {
            let value = u16::from_be_bytes(*pair).into();
            self.bus.write(self.offset(slot, word), value).map_err(Error::Bus)
        })
    }

    fn write_number(&mut self, slot: Slot, number: &[u8]) -> Outcome<B> {
        self.write_words(slot, 0, number)
    }

    fn write_point(&mut self, point: &[u8]) -> Outcome<B> {
        let bytes = self.curve.bytes();
        let coordinates = point.strip_prefix(&[4]).filter(|rest| rest.len() == 2 * bytes);
        let (x, y) = coordinates.ok_or(Error::BadPoint)?.split_at(bytes);
        self.write_number(Slot::X, x)?;
        self.write_number(Slot::Y, y)
    }

    fn write_digest(&mut self, digest: &[u8]) -> Outcome<B> {
        let number = self.curve.digest_to_number(digest);
        self.write_number(Slot::Digest, &number[32 - self.curve.bytes()..])
    }

    fn read_number(&mut self, slot: Slot, number: &mut [u8]) -> Outcome<B> {
        for (word, pair) in number.as_chunks_mut().0.iter_mut().rev().enumerate() {
            let value = self.bus.read(self.offset(slot, word)).map_err(Error::Bus)?;
            *pair = (value as u16).to_be_bytes();
        }
        // A bus may hide PSLVERR, and a reset would then turn the rest of a result into zeros.
        if self.idle_status()? == registers::DONE { Ok(()) } else { Err(Error::Interrupted) }
    }

    fn read_pair(&mut self, pair: &mut [u8]) -> Outcome<B> {
        let (first, second) = pair.split_at_mut(self.curve.bytes());
        self.read_number(Slot::X, first)?;
        self.read_number(Slot::Y, second)
    }
}

fn check_lengths<E, const N: usize>(expected: [(&[u8], usize); N]) -> Result<(), Error<E>> {
    expected.iter().all(|(bytes, length)| bytes.len() == *length).then_some(()).ok_or(Error::Length)
}

/// From SHA-1's length to SHA-512's.
fn check_digest<E>(digest: &[u8]) -> Result<(), Error<E>> {
    (20..=64).contains(&digest.len()).then_some(()).ok_or(Error::Length)
}
