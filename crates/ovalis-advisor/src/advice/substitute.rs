//! Substitutes: other operations that can do the work of one that a device lacks, or whose times
//! bound the time of one that was never measured.

use crate::Operation::{self, *};

/// What a substitute's parts tell us about the operation that they stand in for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// They bound its time, and say nothing of support.
    Bound,
    /// They can replace it, but say nothing of the time of the device's own version.
    Replacement,
    /// They can replace it, and bound its time.
    Both,
    /// It is made of them, so a device that lacks one lacks it.
    Composition,
}

pub(super) struct Substitute {
    pub(super) operation: Operation,
    pub(super) for_rsa: bool,
    pub(super) parts: &'static [Operation],
    pub(super) role: Role,
    /// The least and most that the whole takes, as multiples of the parts' total.
    pub(super) factors: (f64, f64),
    /// The report's explanation of the bound on the time.
    pub(super) reason: &'static str,
    /// The report's explanation of the workaround.
    pub(super) workaround: &'static str,
}

const fn on_curves(
    operation: Operation,
    parts: &'static [Operation],
    factors: (f64, f64),
    reason: &'static str,
) -> Substitute {
    Substitute {
        operation,
        for_rsa: false,
        parts,
        role: Role::Bound,
        factors,
        reason,
        workaround: "",
    }
}

const fn on_rsa(
    operation: Operation,
    parts: &'static [Operation],
    factors: (f64, f64),
    reason: &'static str,
) -> Substitute {
    Substitute { for_rsa: true, ..on_curves(operation, parts, factors, reason) }
}

impl Substitute {
    const fn replacing(self, role: Role, workaround: &'static str) -> Self {
        Self { role, workaround, ..self }
    }
}

const ECIES: &str =
    "ECIES is taken as its curve operations; the ECIES paper's applet takes up to 6 times that";

/// The substitutes, in order of preference. Their factors are estimates from the cards of JCAlgTest
/// and of the papers. A card's own key generation is not bounded by anything, since it takes from
/// 0.6 to 5 times as long as its ECDH.
pub(super) const SUBSTITUTES: [Substitute; 13] = [
    on_curves(Derive, &[Mul], (0.9, 1.3), "ECDH is taken as one ecMul")
        .replacing(Role::Both, "ecMul, keeping x"),
    on_curves(Mul, &[Derive], (0.8, 1.25), "ecMul is taken as one ECDH"),
    on_curves(
        Add,
        &[Mul],
        (0.01, 1.3),
        "ecAdd is taken as one ecMul: about right through ALG_EC_PACE_GM, too much if native",
    ),
    on_curves(Neg, &[Mul], (0.01, 1.1), "ecInv takes at most one ecMul")
        .replacing(Role::Both, "subtract y from p in software, or ecMul by n - 1"),
    on_curves(Keygen, &[Mul], (0.9, 1.3), "key generation is taken as the workaround's one ecMul")
        .replacing(Role::Replacement, "a random scalar, and ecMul of the generator"),
    on_curves(Sign, &[Derive], (0.3, 2.0), "signing is taken as one ECDH"),
    on_curves(Verify, &[Derive], (0.55, 2.3), "verifying is taken as one ECDH"),
    on_curves(Encrypt, &[Keygen, Derive], (0.9, 6.0), ECIES)
        .replacing(Role::Composition, "written from key generation, ECDH, a cipher and a MAC"),
    on_curves(Decrypt, &[Derive], (0.9, 6.0), ECIES)
        .replacing(Role::Composition, "written from ECDH, a cipher and a MAC"),
    on_rsa(
        Sign,
        &[Decrypt],
        (1.0, 1.8),
        "RSA signing is taken as raw RSA, without hash and padding",
    )
    .replacing(Role::Both, "raw RSA, with the padding done in software"),
    on_rsa(
        Verify,
        &[Encrypt],
        (1.0, 7.0),
        "RSA verifying is taken as raw RSA, without hash and padding",
    )
    .replacing(Role::Both, "raw RSA, with the padding checked in software"),
    on_rsa(Decrypt, &[Sign], (0.55, 1.1), "RSA decryption is the same exponentiation as signing"),
    on_rsa(
        Encrypt,
        &[Verify],
        (0.14, 1.1),
        "RSA encryption is the same exponentiation as verifying",
    ),
];
