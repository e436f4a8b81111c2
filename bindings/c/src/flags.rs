//! The flags. No two share a bit, so one in the wrong place is noticed.

use ovalis::Policy;
use ovalis::curve::Geometry;
use ovalis::front::{RsaPadding, SignatureAlgorithm};

use crate::status::{Result, Status};

/// Allows less than 112 bits of strength, SHA-1 and triple DES for new data, and in a signature
/// that is checked with an RSA key or a key from a file.
pub const OVALIS_LEGACY: u32 = 0x01;
/// Writes a SEC 1 point as `02 || x` or `03 || x`.
pub const OVALIS_COMPRESSED: u32 = 0x02;
/// Signs by plain RFC 6979. One scalar that signs one message on two curves of one size,
/// such as P-256 and secp256k1, can then be computed from the signatures.
pub const OVALIS_DETERMINISTIC: u32 = 0x04;
/// Makes, or requires, an ECDSA signature whose s is below n/2.
pub const OVALIS_LOW_S: u32 = 0x08;
/// The curve is y^2 + xy = x^3 + ax^2 + b over GF(2^m), and not y^2 = x^3 + ax + b over GF(p).
pub const OVALIS_BINARY: u32 = 0x10;
/// A table of 2.5 KiB at 256 bits, and not the faster one of 86 KiB.
pub const OVALIS_SMALL_TABLE: u32 = 0x20;
/// Writes a curve as its numbers, even if it has an OID.
#[cfg(not(target_os = "none"))]
pub const OVALIS_EXPLICIT: u32 = 0x40;
/// Writes a key without the restrictions that its file had: `alg`, `use` and `key_ops`.
#[cfg(not(target_os = "none"))]
pub const OVALIS_UNRESTRICTED: u32 = 0x100;
/// Makes, or requires, an RSA signature with PKCS #1 v1.5 padding.
pub const OVALIS_PKCS1: u32 = 0x80;
/// The same for PSS, which is the default for signing. Verifying takes either by default.
pub const OVALIS_PSS: u32 = 0x200;
/// Hardens without the checks that repeat an operation, in about half the time. That still hides
/// secrets from power analysis, but stops only the faults that take a point off its curve.
pub const OVALIS_BLINDING_ONLY: u32 = 0x400;
/// The messages of a batch are digests.
pub const OVALIS_PREHASHED: u32 = 0x800;
/// A generator takes fresh entropy before every request.
pub const OVALIS_PREDICTION_RESISTANCE: u32 = 0x1000;
/// CTR_DRBG without its derivation function, for a source of full entropy.
pub const OVALIS_NO_DERIVATION: u32 = 0x2000;

/// Each signature algorithm has a flag, from this one upwards. `header.rs` names them.
/// cbindgen:ignore
pub const FIRST_ALGORITHM: u32 = 0x1_0000;
/// The flags that both signing and verifying take. On bare metal RSA has calls of its own.
/// cbindgen:ignore
pub const OF_SIGNATURES: u32 = OVALIS_LOW_S
    | ((FIRST_ALGORITHM << SignatureAlgorithm::ALL.len()) - FIRST_ALGORITHM)
    | if cfg!(target_os = "none") { 0 } else { OVALIS_PKCS1 | OVALIS_PSS };

#[derive(Clone, Copy)]
pub struct Flags(u32);

impl Flags {
    pub fn new(given: u32, allowed: u32) -> Result<Self> {
        (given & !allowed == 0).then_some(Self(given)).ok_or(Status::InvalidParameter)
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn policy(self) -> Policy {
        if self.has(OVALIS_LEGACY) { Policy::Legacy } else { Policy::Modern }
    }

    #[inline(always)]
    pub fn algorithm(self) -> Result<Option<SignatureAlgorithm>> {
        let chosen = (self.0 & OF_SIGNATURES) / FIRST_ALGORITHM;
        let algorithm = SignatureAlgorithm::ALL.get(chosen.trailing_zeros() as usize);
        match chosen.count_ones() {
            0 => Ok(None),
            1 => Ok(algorithm.map(|&(_, algorithm)| algorithm)),
            _ => Err(Status::InvalidParameter),
        }
    }

    #[inline(always)]
    pub fn padding(self) -> Result<Option<RsaPadding>> {
        Self(self.0 & OF_SIGNATURES).rsa_padding()
    }

    #[inline(always)]
    pub fn rsa_padding(self) -> Result<Option<RsaPadding>> {
        match self.0 & (OVALIS_PKCS1 | OVALIS_PSS) {
            0 => Ok(None),
            OVALIS_PKCS1 => Ok(Some(RsaPadding::Pkcs1)),
            OVALIS_PSS => Ok(Some(RsaPadding::Pss)),
            _ => Err(Status::InvalidParameter),
        }
    }

    pub fn geometry(self) -> Geometry {
        if self.has(OVALIS_SMALL_TABLE) { Geometry::SMALL } else { Geometry::FAST }
    }
}
