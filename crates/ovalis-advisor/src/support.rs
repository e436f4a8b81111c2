//! What a device can do, and how firmly that is known. This is kept apart from timings, since an
//! estimated time does not show that the device has the operation.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Device, Family, Key, Operation};

/// The evidence for an operation, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It was seen to work.
    Works,
    /// The card allocated the objects for it; nobody saw it run.
    Allocated,
    /// The platform's documents promise it.
    Specified,
    /// It was not tried, or the attempt failed in a way that proves nothing.
    Unknown,
    /// The device refuses it, or lacks it.
    No,
}

impl Status {
    /// Whether there is evidence in favour.
    pub(crate) fn is_available(self) -> bool {
        self < Self::Unknown
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Works => "seen to work",
            Self::Allocated => "allocated",
            Self::Specified => "specified",
            Self::Unknown => "unknown",
            Self::No => "no",
        })
    }
}

/// A statement that a device has or lacks some operations, for some keys. If several cover an
/// operation and key, the first applies. A field that is empty or absent matches every key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Support {
    /// The operations covered.
    pub operations: Vec<Operation>,
    /// The family covered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub family: Option<Family>,
    /// The sizes covered, in bits. Sizes with the same number of bytes count as equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<u32>,
    /// The smallest size covered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<u32>,
    /// The largest size covered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub up_to: Option<u32>,
    /// The curves covered, by their catalogue names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<String>,
    /// The evidence.
    pub status: Status,
    /// If the operation is available, the indirect way to get it. If not, a way that might be
    /// tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workaround: Option<String>,
    /// A doubt, or the error that the card gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Support {
    pub(crate) fn new(operation: Operation, family: Option<Family>, status: Status) -> Self {
        Self {
            operations: vec![operation],
            family,
            sizes: vec![],
            from: None,
            up_to: None,
            curves: vec![],
            status,
            workaround: None,
            note: None,
        }
    }

    fn concerns(&self, operation: Operation, family: Option<Family>) -> bool {
        self.operations.contains(&operation) && (self.family.is_none() || self.family == family)
    }

    fn covers(&self, key: &Key) -> bool {
        (self.sizes.is_empty() || self.sizes.iter().any(|size| size.div_ceil(8) == key.width()))
            && (self.from.unwrap_or(0)..=self.up_to.unwrap_or(u32::MAX)).contains(&key.bits)
            && (self.curves.is_empty() || self.curves.contains(&key.name))
    }

    /// Whether it covers every size that Java Card defines: curves from 113 bits, RSA from 512.
    fn is_total(&self) -> bool {
        let smallest = if self.family == Some(Family::Rsa) { 512 } else { 113 };
        self.from.unwrap_or(0) <= smallest && self.largest().is_none() && self.curves.is_empty()
    }

    fn largest(&self) -> Option<u32> {
        self.sizes.iter().copied().max().or(self.up_to)
    }
}

/// A cell of the support matrix: the largest size at which a device has an operation, and the
/// evidence for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Capability {
    /// The operation.
    pub operation: Operation,
    /// The family of its keys.
    pub family: Option<Family>,
    /// The best evidence at the largest size.
    pub status: Status,
    /// The largest size available.
    pub up_to: Option<u32>,
    /// The indirect way to get the operation, or a way that might be tried.
    pub workaround: Option<String>,
}

impl Capability {
    /// The columns of the support matrix.
    pub(crate) const COLUMNS: [(Operation, Family); 10] = [
        (Operation::Keygen, Family::Prime),
        (Operation::Sign, Family::Prime),
        (Operation::Verify, Family::Prime),
        (Operation::Derive, Family::Prime),
        (Operation::Mul, Family::Prime),
        (Operation::Add, Family::Prime),
        (Operation::Neg, Family::Prime),
        (Operation::Sign, Family::Binary),
        (Operation::Sign, Family::Rsa),
        (Operation::Verify, Family::Rsa),
    ];

    /// The operation's title, with the family where the title does not imply it.
    pub(crate) fn title(&self) -> String {
        let title = self.operation.title(self.family);
        if self.family == Some(Family::Binary) { format!("{title}, binary") } else { title.into() }
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.status)?;
        if let Some(bits) = self.up_to {
            write!(f, ", to {bits} bits")?;
        }
        if self.status.is_available() && self.workaround.is_some() {
            write!(f, ", by a workaround")?;
        }
        Ok(())
    }
}

impl Device {
    /// The statement that decides whether the device runs an operation with a key, if any does.
    pub fn support_for(&self, operation: Operation, key: Option<&Key>) -> Option<&Support> {
        let family = key.map(|key| key.family);
        let covers = |support: &Support| key.is_none_or(|key| support.covers(key));
        self.support.iter().find(|support| support.concerns(operation, family) && covers(support))
    }

    /// The largest size at which the device has an operation, and the evidence for it.
    pub(crate) fn capability(&self, operation: Operation, family: Option<Family>) -> Capability {
        let statements = || self.support.iter().filter(|s| s.concerns(operation, family));
        let available = statements().filter(|support| support.status.is_available());
        let best = available.min_by_key(|s| (std::cmp::Reverse(s.largest()), s.status));
        let refusal =
            statements().find(|support| support.status == Status::No && support.is_total());
        let doubt = statements().find(|support| support.status == Status::Unknown);
        let shown = best.or(doubt).or(refusal);
        Capability {
            operation,
            family,
            status: shown.map_or(Status::Unknown, |support| support.status),
            up_to: best.and_then(Support::largest),
            workaround: shown.and_then(|support| support.workaround.clone()),
        }
    }

    /// The device's row of the support matrix.
    pub(crate) fn capabilities(&self) -> Vec<Capability> {
        let cell = |&(operation, family)| self.capability(operation, Some(family));
        Capability::COLUMNS.iter().map(cell).collect()
    }
}
