//! Checks that an image holds what its program named, and nothing else.

use anyhow::{Result, ensure};
use ovalis::int::Uint;
use ovalis::{Curve, catalog};

use crate::image::Image;

const PANIC: &[&str] = &["core::panicking", "rust_begin_unwind"];
const HEAP: &[&str] = &["__rust_alloc", "alloc::alloc", "malloc"];

/// Fails if the image has panic code, an allocator, or another set of curves than `named`.
/// Requiring the named curves to be found shows that the search works.
pub fn check(image: &Image, named: &[Curve]) -> Result<()> {
    ensure!(!image.symbols.is_empty(), "it has no symbols to check");
    for (what, marks) in [("panic machinery", PANIC), ("a heap", HEAP)] {
        let names = image.symbols.iter().map(|symbol| symbol.name.as_str());
        let found: Vec<_> = names.filter(|name| marks.iter().any(|m| name.contains(m))).collect();
        ensure!(found.is_empty(), "it holds {what}: {}", found.join(", "));
    }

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
