//! What a key's own file says that the key is for.

mod method;
mod operations;

use core::fmt;

pub use self::method::{Method, Pss};
pub use self::operations::{Operation, Operations};
use super::{Error, Result};
use crate::Hash;

/// The limits that a key file puts on its key: the algorithm in PKCS#8 or SPKI, or `alg`, `use` and
/// `key_ops` in JWK or COSE. They choose the key's defaults, and every use is checked against them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restrictions {
    /// The one method that the key is for.
    pub method: Option<Method>,
    /// The name that JWK or COSE gave the method. It is kept so that it can be written again.
    pub alg: Option<&'static Alg>,
    /// What JWK's `use` allows.
    pub purpose: Option<Operations>,
    /// What `key_ops` allows.
    pub operations: Option<Operations>,
}

/// A value of `alg`, as each of the two registries spells it.
#[derive(Debug, PartialEq, Eq)]
pub struct Alg {
    /// Its name in JOSE, such as `ES256`.
    pub jose: Option<&'static str>,
    /// Its number in COSE, such as -7.
    pub cose: Option<i64>,
}

impl Restrictions {
    /// None at all, which is the default.
    pub const NONE: Self = Self { method: None, alg: None, purpose: None, operations: None };

    /// The restriction to one method.
    pub fn to(method: Method) -> Self {
        Self { method: Some(method), ..Self::NONE }
    }

    /// Whether nothing is restricted.
    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// The one hash function that the key signs with, if it has one.
    #[inline(always)]
    pub fn hash(&self) -> Option<Hash> {
        match self.method? {
            Method::Ecdsa(hash) | Method::Pkcs1(hash) | Method::Pss(Some(Pss { hash, .. })) => {
                Some(hash)
            }
            _ => None,
        }
    }

    /// Fails unless the key may do this operation by this method.
    #[inline(always)]
    pub fn check(&self, operation: Operation, method: Method) -> Result<()> {
        let is_listed = self.operations.is_none_or(|listed| listed.allow(operation, method));
        let has_purpose = self
            .purpose
            .is_none_or(|purpose| purpose.as_use().is_some() && purpose.allow(operation, method));
        // A name in JOSE or COSE fixes the salt's length too (RFC 7518, section 3.5).
        let is_covered = self
            .method
            .is_none_or(|bound| bound.covers(method) && (self.alg.is_none() || bound == method));
        match (is_listed && has_purpose, is_covered) {
            (false, _) => Err(Error::RestrictedOperation(*self, operation)),
            (_, false) => Err(Error::RestrictedMethod(*self, method)),
            _ => Ok(()),
        }
    }

    /// The restrictions of the public key, if these are its private key's.
    #[must_use]
    pub fn of_public_half(self) -> Self {
        Self { operations: self.operations.map(Operations::of_public_half), ..self }
    }

    /// These together with those of another copy of the key, unless the two contradict each other.
    pub fn merged(self, other: Self) -> Option<Self> {
        fn agreed<T: Copy + PartialEq>(ours: Option<T>, theirs: Option<T>) -> Option<Option<T>> {
            ours.zip(theirs).is_none_or(|(a, b)| a == b).then_some(ours.or(theirs))
        }
        Some(Self {
            method: agreed(self.method, other.method)?,
            alg: self.alg.or(other.alg),
            purpose: agreed(self.purpose, other.purpose)?,
            operations: agreed(self.operations, other.operations)?,
        })
    }
}

/// In words, such as "ES256 (ECDSA with sha256) and use sig".
impl fmt::Display for Restrictions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.alg.and_then(|alg| alg.jose), self.method) {
            (_, None) => {}
            (Some(name), Some(Method::Other)) => f.write_str(name)?,
            (Some(name), Some(method)) => write!(f, "{name} ({method})")?,
            (None, Some(Method::Other)) => f.write_str("an alg that Ovalis does not have")?,
            (None, Some(method)) => method.fmt(f)?,
        }
        let mut and = if self.method.is_some() { " and " } else { "" };
        if let Some(purpose) = self.purpose {
            match purpose.as_use() {
                Some(name) => write!(f, "{and}use {name}")?,
                None => write!(f, "{and}an unknown use")?,
            }
            and = " and ";
        }
        let Some(operations) = self.operations else { return Ok(()) };
        write!(f, "{and}key_ops [")?;
        for (index, (_, name)) in operations.members().enumerate() {
            write!(f, "{}{name}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str("]")
    }
}
