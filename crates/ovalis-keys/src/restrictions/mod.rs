//! What a key's own file says that it is for.

mod method;
mod operations;
mod packed;

use std::fmt;

use ovalis::{Curve, Hash};

pub use self::method::{Method, Pss};
pub(crate) use self::method::{NAMES, Name};
pub use self::operations::Operation;
pub(crate) use self::operations::Operations;
use crate::{Error, Result};

/// A key's algorithm in PKCS#8 or SPKI, or its `alg`, `use` and `key_ops` in JWK or COSE. They
/// choose the defaults, and bind every use. The default is [`NONE`](Self::NONE).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Restrictions {
    method: Option<Method>,
    /// The `alg` that gave the method, as an index into [`NAMES`].
    name: Option<u8>,
    /// What JWK's `use` allows.
    pub(crate) purpose: Option<Operations>,
    pub(crate) operations: Option<Operations>,
}

impl Restrictions {
    /// None at all.
    pub const NONE: Self = Self { method: None, name: None, purpose: None, operations: None };

    pub(crate) fn to(method: Method) -> Self {
        Self { method: Some(method), ..Self::default() }
    }

    /// To the `alg` that `is_it` picks.
    pub(crate) fn to_name(is_it: impl Fn(&Name) -> bool) -> Self {
        match (0..).zip(NAMES).find(|(_, name)| is_it(name)) {
            Some((index, name)) => Self { name: Some(index), ..Self::to(name.method) },
            None => Self::to(Method::Other),
        }
    }

    /// Whether nothing is restricted.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The one method that the key is for, if it has one.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// The one hash function that the key signs with, if it has one.
    pub fn hash(&self) -> Option<Hash> {
        match self.method? {
            Method::Ecdsa(hash) | Method::Pkcs1(hash) | Method::Pss(Some(Pss { hash, .. })) => {
                Some(hash)
            }
            _ => None,
        }
    }

    pub(crate) fn name(&self) -> Option<&'static Name> {
        NAMES.get(usize::from(self.name?))
    }

    /// The method's name in one registry: the name that it came with, or else an equal one.
    pub(crate) fn name_in<T>(
        &self,
        registry: fn(&Name) -> Option<T>,
        curve: Option<&Curve>,
    ) -> Result<Option<T>> {
        let Some(method) = self.method else { return Ok(None) };
        let is_equal =
            |name: &&Name| name.method == method && method != Method::Other && name.suits(curve);
        let mut names = self.name().into_iter().chain(NAMES.iter().filter(is_equal));
        names.find_map(registry).map(Some).ok_or_else(|| self.lost())
    }

    /// The error of a format that cannot hold them.
    pub(crate) fn lost(&self) -> Error {
        Error::LosesRestrictions(self.to_string())
    }

    /// Fails unless the key may do this.
    pub fn check(&self, operation: Operation, method: Method) -> Result<()> {
        let refuse = |wanted: &dyn fmt::Display| {
            Err(Error::Restricted(format!("the key is restricted to {self}, and not for {wanted}")))
        };
        let is_listed = self.operations.is_none_or(|listed| listed.allow(operation, method));
        let has_purpose = self
            .purpose
            .is_none_or(|purpose| purpose.as_use().is_some() && purpose.allow(operation, method));
        // JOSE's and COSE's names fix the salt's length (RFC 7518, section 3.5).
        let is_covered = self
            .method
            .is_none_or(|bound| bound.covers(method) && (self.name.is_none() || bound == method));
        match (is_listed && has_purpose, is_covered) {
            (false, _) => refuse(&operation.words()),
            (_, false) => refuse(&method),
            _ => Ok(()),
        }
    }

    /// Those of a private key's public half.
    #[must_use]
    pub fn of_public_half(self) -> Self {
        Self { operations: self.operations.map(Operations::of_public_half), ..self }
    }

    /// With those of another copy of the key. The two must not contradict each other.
    pub(crate) fn merged(self, other: Self) -> Result<Self> {
        fn agreed<T: Copy + PartialEq>(ours: Option<T>, theirs: Option<T>) -> Option<Option<T>> {
            ours.zip(theirs).is_none_or(|(a, b)| a == b).then_some(ours.or(theirs))
        }
        let merge = || {
            Some(Self {
                method: agreed(self.method, other.method)?,
                name: self.name.or(other.name),
                purpose: agreed(self.purpose, other.purpose)?,
                operations: agreed(self.operations, other.operations)?,
            })
        };
        merge().ok_or_else(|| {
            Error::Ambiguous(format!("one copy of the key is for {self}, and another for {other}"))
        })
    }
}

impl fmt::Display for Restrictions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = self.method.map(|method| match (self.name().and_then(|n| n.jose), method) {
            (Some(name), Method::Other) => name.to_owned(),
            (Some(name), _) => format!("{name} ({method})"),
            (None, Method::Other) => "an alg that Ovalis does not have".to_owned(),
            (None, _) => method.to_string(),
        });
        let purpose = self.purpose.map(|purpose| {
            purpose.as_use().map_or("an unknown use".to_owned(), |name| format!("use {name}"))
        });
        let operations = self.operations.map(|operations| {
            let names: Vec<_> = operations.members().map(|(_, name)| name).collect();
            format!("key_ops [{}]", names.join(", "))
        });
        let parts: Vec<_> = [method, purpose, operations].into_iter().flatten().collect();
        f.write_str(&parts.join(" and "))
    }
}
