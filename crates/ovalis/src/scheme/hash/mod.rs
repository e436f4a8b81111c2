//! Hash functions as values. A program links only those that it names.

mod hmac;
mod looped;
#[cfg(test)]
mod tests;

use core::str::FromStr;

use ovalis_names::fold;
use sha2::digest::{self, Digest, FixedOutputReset, block_api::BlockSizeUser, typenum::Unsigned};

pub(super) use self::hmac::Mac;
use crate::arch::frame;
use crate::curve::Domain;
use crate::tuning::{
    If, KEEPS_HMAC_KEYS, LOOPS_SHA256, LOOPS_SHA512, SHALLOW_ARITHMETIC, SMALLEST_CODE,
};
use crate::{Bytes, Error, SecretBytes};

/// A message that need not be in memory. Each call passes all of it, piece by piece, to the
/// function that it is given.
pub type Pieces<'a> = &'a dyn Fn(&mut dyn FnMut(&[u8]));

/// A digest or MAC of something secret.
pub(crate) type SecretDigest = SecretBytes<{ Hash::MAX_LEN }>;

/// A hash function.
#[derive(Clone, Copy)]
pub struct Hash(&'static Descriptor);

struct Descriptor {
    name: &'static str,
    len: usize,
    block_len: usize,
    digest: fn(Pieces, &mut [u8]),
    with_hmac_key: [hmac::WithKey; KEEPS_HMAC_KEYS as usize],
}

/// A hash function's state.
pub trait Function: Clone {
    /// In bytes.
    const BLOCK_LEN: usize;
    /// What padding and compressing a block take of the stack.
    const STACK_BYTES: usize;

    /// Starts an empty message.
    fn new() -> Self;

    /// Appends to the message.
    fn update(&mut self, bytes: &[u8]);

    /// Writes as much of the digest as fits. The state is of no use afterwards.
    fn finish(&mut self, out: &mut [u8]);

    /// Writes the digest of a whole message.
    #[inline(always)]
    fn digest(message: Pieces, out: &mut [u8]) {
        let mut state = Self::new();
        message(&mut |piece| state.update(piece));
        state.finish(out);
    }
}

impl<D: Clone + Digest + FixedOutputReset + BlockSizeUser> Function for D {
    const BLOCK_LEN: usize = D::BlockSize::USIZE;
    const STACK_BYTES: usize = stack_bytes::<D>();

    #[inline(always)]
    fn new() -> Self {
        <D as Digest>::new()
    }

    always_inlined_on_hosts!(
        fn update(&mut self, bytes: &[u8]) {
            digest::Update::update(self, bytes);
        }

        fn finish(&mut self, out: &mut [u8]) {
            copy(out, &self.finalize_fixed_reset());
        }
    );
}

type Sha224 = If<LOOPS_SHA256, looped::Sha224, sha2::Sha224>;
type Sha256 = If<LOOPS_SHA256, looped::Sha256, sha2::Sha256>;
type Sha384 = If<LOOPS_SHA512, looped::Sha384, sha2::Sha384>;
pub(super) type Sha512 = If<LOOPS_SHA512, looped::Sha512, sha2::Sha512>;
type Sha512To224 = If<LOOPS_SHA512, looped::Sha512To224, sha2::Sha512_224>;
type Sha512To256 = If<LOOPS_SHA512, looped::Sha512To256, sha2::Sha512_256>;

/// What padding and compressing a block take of the stack, for a state of this type.
pub(super) const fn stack_bytes<D>() -> usize {
    let spills = match (SHALLOW_ARITHMETIC, SMALLEST_CODE) {
        (true, false) => 128,
        (true, true) => 256,
        (false, _) => 512,
    };
    spills + 4 * size_of::<D>()
}

pub(super) fn digest<F: Function>(message: Pieces, out: &mut [u8]) {
    frame::wiped(F::STACK_BYTES, || F::digest(message, out))
}

/// The first `len` bytes, or all of them. Indexing would leave a path to a panic in a small build.
#[inline(always)]
fn start(bytes: &mut [u8], len: usize) -> &mut [u8] {
    let len = len.min(bytes.len());
    bytes.split_at_mut_checked(len).unwrap_or_default().0
}

fn copy(out: &mut [u8], bytes: &[u8]) {
    out.iter_mut().zip(bytes).for_each(|(out, byte)| *out = *byte);
}

macro_rules! hashes {
    ($($constant:ident, $variant:ident, $name:literal, $len:literal, $type:ty;)*) => {
        impl Hash {
            $(
                #[doc = concat!("`", $name, "`.")]
                pub const $constant: Self =
                    Self(&Descriptor { name: $name, len: $len, block_len: <$type as Function>::BLOCK_LEN, digest: digest::<$type>,
                        with_hmac_key: [hmac::with_key::<$type>; _] });
            )*

            /// Every hash function.
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }

        /// The state of each function as a type of its own, for an interface that keeps one in its
        /// caller's memory.
        pub mod states {
            pub use super::Function;
            use super::*;

            $(
                #[doc = concat!("`", $name, "`.")]
                pub type $constant = $type;
            )*

            /// Runs a step of a function, and wipes the [`Function::STACK_BYTES`] that it took.
            #[inline(always)]
            pub fn wiped<T>(stack_bytes: usize, step: impl FnOnce() -> T) -> T {
                frame::wiped(stack_bytes, step)
            }
        }

        #[derive(Clone)]
        enum State {
            $($variant($type),)*
        }

        impl Hasher {
            /// Starts an empty message.
            pub fn new(hash: Hash) -> Self {
                let state = match hash.name() {
                    $($name => State::$variant(Function::new()),)*
                    _ => unreachable!("a Hash is one of the constants"),
                };
                Self { hash, state }
            }

            /// Appends to the message.
            pub fn update(&mut self, bytes: &[u8]) {
                match &mut self.state {
                    $(State::$variant(state) => Function::update(state, bytes),)*
                }
            }

            /// The digest.
            pub fn finish(mut self) -> Bytes<{ Hash::MAX_LEN }> {
                let mut out = Bytes::zeroed(self.hash.output_len());
                match &mut self.state {
                    $(State::$variant(state) => state.finish(&mut out),)*
                }
                out
            }
        }
    };
}

hashes! {
    SHA1, Sha1, "sha1", 20, sha1::Sha1;
    SHA224, Sha224, "sha224", 28, Sha224;
    SHA256, Sha256, "sha256", 32, Sha256;
    SHA384, Sha384, "sha384", 48, Sha384;
    SHA512, Sha512, "sha512", 64, Sha512;
    SHA512_224, Sha512To224, "sha512-224", 28, Sha512To224;
    SHA512_256, Sha512To256, "sha512-256", 32, Sha512To256;
    SHA3_224, Sha3To224, "sha3-224", 28, sha3::Sha3_224;
    SHA3_256, Sha3To256, "sha3-256", 32, sha3::Sha3_256;
    SHA3_384, Sha3To384, "sha3-384", 48, sha3::Sha3_384;
    SHA3_512, Sha3To512, "sha3-512", 64, sha3::Sha3_512;
}

/// Hashes a message that arrives in pieces. Unlike [`Hash::digest`], it links every function.
#[derive(Clone)]
pub struct Hasher {
    hash: Hash,
    state: State,
}

impl Hash {
    /// The length of the longest digest.
    pub const MAX_LEN: usize = 64;

    /// SHA-256 for orders up to 256 bits, SHA-384 up to 384, and SHA-512 above.
    pub fn default_for(domain: &Domain) -> Self {
        match domain.order_bits() {
            0..=256 => Self::SHA256,
            257..=384 => Self::SHA384,
            _ => Self::SHA512,
        }
    }

    /// The name, such as `sha256` or `sha3-256`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The length of a digest, in bytes.
    pub const fn output_len(self) -> usize {
        self.0.len
    }

    /// The content of its OBJECT IDENTIFIER in DER.
    pub fn oid(self) -> Bytes<9> {
        /// The arcs under 2.16.840.1.101.3.4.2, from 1 on.
        const NIST: [&str; 10] = [
            "sha256",
            "sha384",
            "sha512",
            "sha224",
            "sha512-224",
            "sha512-256",
            "sha3-224",
            "sha3-256",
            "sha3-384",
            "sha3-512",
        ];
        match (1..).zip(NIST).find(|(_, name)| *name == self.name()) {
            Some((arc, _)) => {
                Bytes::joined(&[&[0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, arc]])
            }
            // SHA-1 is 1.3.14.3.2.26.
            None => Bytes::joined(&[&[0x2b, 0x0e, 0x03, 0x02, 0x1a]]),
        }
    }

    /// Whether collisions cost less than 2^112, as for SHA-1.
    pub fn is_legacy(self) -> bool {
        self.output_len() < 28
    }

    /// The digest of a message.
    pub fn digest(self, message: &[u8]) -> Bytes<{ Self::MAX_LEN }> {
        let mut out = Bytes::zeroed(self.output_len());
        (self.0.digest)(&|feed| feed(message), &mut out);
        out
    }

    /// The digest of a message in pieces, which is also written into the start of `out`. Unlike a
    /// [`Hasher`], it links only this function.
    #[inline(always)]
    pub fn digest_pieces<'a>(self, message: Pieces, out: &'a mut [u8; Self::MAX_LEN]) -> &'a [u8] {
        (self.0.digest)(message, out);
        out.get(..self.output_len()).unwrap_or(out)
    }

    pub(crate) fn digest_secret(self, message: Pieces) -> SecretDigest {
        let mut out = SecretBytes::zeroed(self.output_len());
        (self.0.digest)(message, &mut out.0);
        out
    }
}

/// Takes the common spellings: `sha256`, `SHA-256`, `SHA2-256`, `SHA-512/256`, `sha3_256`.
impl FromStr for Hash {
    type Err = Error;

    fn from_str(wanted: &str) -> Result<Self, Error> {
        let wanted = fold(wanted);
        let matches = |hash: &Self| {
            let size = fold(hash.name()).skip("sha".len());
            let is_sha2 = !hash.is_legacy() && !hash.name().starts_with("sha3-");
            wanted.clone().eq(fold(hash.name()))
                || (is_sha2 && wanted.clone().eq("sha2".chars().chain(size)))
        };
        Self::ALL.iter().copied().find(matches).ok_or(Error::UnknownHash)
    }
}

named_algorithm!(Hash);
