//! Checks that an image holds what its program named, and nothing else.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use ovalis::int::Uint;
use ovalis::{Curve, catalog};

use crate::image::Image;
use crate::sources;

/// Code that an image can be required to lack.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Part {
    Heap,
    Panic,
    /// `core::fmt`, which a panic's message needs too
    Formatter,
    Hardening,
    Hmac,
    DerEncoder,
    /// Private keys, and signing with them
    Signing,
    UnrolledSha2,
}

impl Part {
    /// Pieces of the names of its functions, and of the paths of its files.
    fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Heap => &["__rust_alloc", "alloc::alloc", "malloc"],
            Self::Panic => &["core::panicking", "rust_begin_unwind"],
            Self::Formatter => &["core::fmt", "/core/src/fmt/"],
            Self::Hardening => &["/hardened.rs", "/countermeasures.rs"],
            Self::Hmac => &["/hmac.rs"],
            Self::DerEncoder => &["to_der", "der::encode", "der::writer", "/src/writer/"],
            Self::Signing => &["/sign.rs", "/secret_key.rs", "/edwards/base.rs", "/mul/window.rs"],
            Self::UnrolledSha2 => &["sha2::sha256", "sha2::sha512"],
        }
    }
}

/// Fails if the image has any of the parts, and names them all.
pub fn check_lacks(path: &Path, image: &Image, parts: &[Part]) -> Result<()> {
    ensure!(!image.symbols.is_empty(), "it has no symbols to check");
    let mut names = BTreeSet::from_iter(image.symbols.iter().map(|symbol| symbol.name.clone()));
    // An allocation or a panic always ends in a call. The other parts may be inlined.
    if parts.iter().any(|part| !matches!(part, Part::Heap | Part::Panic)) {
        let (base, bytes) = image.flash();
        let places = sources::places(path, (base..).step_by(2).take(bytes.len() / 2))?;
        names.extend(places.into_iter().flatten().flat_map(|place| [place.file, place.function]));
    }
    let evidence = |part: &Part| {
        let found =
            names.iter().find(|name| part.marks().iter().any(|mark| name.contains(mark)))?;
        Some(format!("{} ({found})", part.to_possible_value()?.get_name()))
    };
    let found = Vec::from_iter(parts.iter().filter_map(evidence));
    ensure!(found.is_empty(), "it holds {}", found.join(", "));
    Ok(())
}

/// Fails if the image has another set of curves than `named`. Requiring the named curves to be
/// found shows that the search works.
pub fn check_curves(image: &Image, named: &[Curve]) -> Result<()> {
    let expected: Vec<Vec<u8>> = named.iter().flat_map(constants).collect();
    for curve in catalog::all() {
        let found: Vec<_> = constants(&curve).filter(|bytes| image.contains(bytes)).collect();
        if named.contains(&curve) {
            ensure!(!found.is_empty(), "no constant of {curve:?} was found in it");
        }
        ensure!(found.iter().all(|bytes| expected.contains(bytes)), "it holds {curve:?}");
    }
    Ok(())
}

/// The numbers that identify a curve, as they lie in little-endian memory. Moduli and
/// coefficients are left out, since many are little more than runs of ones or zeros.
fn constants(curve: &Curve) -> impl Iterator<Item = Vec<u8>> + use<> {
    let bytes = |value: &Uint| {
        value.to_be_bytes(value.bits_vartime().div_ceil(8)).iter().rev().copied().collect()
    };
    let parameters = curve.parameters();
    let all: [Vec<u8>; 3] = [&parameters.order, &parameters.gx, &parameters.gy].map(bytes);
    all.into_iter()
        .filter(|bytes| bytes.iter().filter(|&&byte| !matches!(byte, 0 | 255)).count() > 6)
}
