//! Which fields get kernels for vector lanes, and the static through which the library's
//! `arch::lanes` finds them.

mod family;
mod print;

use std::collections::BTreeSet;

use num_bigint::BigUint;
use ovalis_formulas::edwards::Twist;

pub use self::family::Family;
#[cfg(test)]
pub use self::family::Program;
use super::JACOBIAN;
use crate::algorithm::formula::Routine::{self, *};
use crate::algorithm::lanes::Format;
use crate::algorithm::lanes::packed::Layout;
use crate::algorithm::solinas::Solinas;
use crate::curves::{Form, number, prime_rows, rows};
use crate::processor::VectorUnit;
use crate::target::Target;
use crate::weierstrass::Model;

/// A prime of another length gets the next of these.
const WIDTHS: [usize; 6] = [192, 256, 320, 384, 512, 640];

/// The widths for one formula across the lanes. Below them the scalar kernels are quicker, and above
/// them the only curves in use have a sparse prime.
const PACKED_WIDTHS: [usize; 4] = [256, 320, 384, 512];

pub fn source(target: &Target) -> String {
    let families = families(target);
    let functions = String::from_iter(families.iter().map(Family::functions));
    let values = families.iter().map(|family| family.value().expect("a string takes any text"));
    let primes = BTreeSet::from_iter(prime_rows().map(|row| number(row.modulus)));
    let unpacked =
        primes.iter().filter(|p| target.packed_unit().is_some() && stays_scalar(target, p));
    let unpacked = Vec::from_iter(unpacked.map(|p| format!("&{:?}", p.to_u64_digits())));
    format!(
        "{functions}pub(super) static ALL: &[Kernels] = &[\n{}];\n\n\
         pub(super) static NEVER_PACKED: &[&[Word]] = &[{}];\n",
        String::from_iter(values),
        unpacked.join(", "),
    )
}

/// The families of each unit, from the fastest to the slowest.
pub fn families(target: &Target) -> Vec<Family> {
    let mut families = Vec::new();
    for unit in target.vector_units() {
        for (name, format, mut routines) in weierstrass_fields(unit, &WIDTHS) {
            routines.extend([JacobianAddCoZ, Rescale]);
            families.push(Family::for_batches(&name, format, &routines, 0));
        }
        for p in Solinas::primes() {
            let (name, format, a24) = montgomery_field(unit, &p);
            let twist = if p.bits() == 255 { Twist::MinusOne } else { Twist::One };
            let edwards = [EdwardsDouble, EdwardsAdd, EdwardsAddProjective].map(|r| r(twist));
            families.push(Family::for_batches(
                name,
                format,
                &[&edwards[..], &[LadderStep, SquarePair]].concat(),
                a24,
            ));
        }
    }
    if let Some(unit) = target.packed_unit() {
        let layouts =
            Vec::from_iter(JACOBIAN.into_iter().chain([LadderStep]).map(|r| (r, Layout::new(r))));
        let mut add = |name: &str, format, routines: &[Routine]| {
            let layouts =
                Vec::from_iter(layouts.iter().filter(|known| routines.contains(&known.0)));
            families.push(Family::packed(name, format, &layouts));
        };
        for (name, format, routines) in weierstrass_fields(unit, &PACKED_WIDTHS) {
            if !format.prime.as_ref().is_some_and(|p| stays_scalar(target, p)) {
                add(&name, format, &routines);
            }
        }
        for p in Solinas::primes() {
            let (name, format, _) = montgomery_field(unit, &p);
            add(name, format, &[LadderStep]);
        }
    }
    families
}

/// Whether one operation is quicker on the scalar kernels than with packed formulas. It is for a short
/// sparse prime, unless that is -1 modulo 2^64, so that its quotients need no product in lanes either.
fn stays_scalar(target: &Target, p: &BigUint) -> bool {
    let is_sparse = super::Family::montgomery(target, p).is_some_and(|f| f.only_prime().is_some());
    is_sparse && p.bits() <= 256 && p.trailing_ones() < 64
}

/// The sparse primes of the most used curves, each with its curve's doubling and the addition. Then
/// the widths, with every doubling.
fn weierstrass_fields(
    unit: &'static VectorUnit,
    widths: &[usize],
) -> Vec<(String, Format, Vec<Routine>)> {
    let sparse = prime_rows().filter(|row| row.is_headline()).filter_map(|row| {
        let format =
            Format::special(unit, &number(row.modulus)).filter(|format| format.bits >= 256)?;
        let routines = vec![JacobianAdd, JacobianDouble(Model::new(row, true).shape)];
        Some((row.name.to_owned(), format, routines))
    });
    let general = |&bits: &usize| (bits.to_string(), Format::general(unit, bits), JACOBIAN.into());
    sparse.chain(widths.iter().map(general)).collect()
}

/// The field of X25519 or X448, with its curve's name and (A + 2)/4.
fn montgomery_field(unit: &'static VectorUnit, p: &BigUint) -> (&'static str, Format, u32) {
    let row = rows().find(|row| row.form == Form::Montgomery && number(row.modulus) == *p);
    let row = row.expect("each of the two primes has a Montgomery curve");
    let a24 = u32::try_from((number(row.a) + 2u8) >> 2).expect("its A is small");
    let format = Format::special(unit, p).expect("it is sparse");
    (row.name, Format { takes_wide_entries: false, ..format }, a24)
}
