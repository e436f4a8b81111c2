//! The prime-field kernels of a 64-bit processor, for the library's `arch::kernels`. Each family
//! has a multiplication and a squaring, and point formulas if the back end asks for them. The
//! library inlines its own additions.

use std::ops::RangeInclusive;

use ovalis_formulas::edwards::Twist;

use super::{Family, JACOBIAN, Module};
use crate::algorithm::field::{Field, Operation};
use crate::algorithm::formula::Routine;
use crate::algorithm::montgomery::Montgomery;
use crate::algorithm::solinas::Solinas;
use crate::algorithm::{long, quadratic};
use crate::curves::{number, prime_rows};

use crate::processor::Multiplier;
use crate::weierstrass::Model;

const WIDTHS: RangeInclusive<usize> = 2..=10;

/// The widths with kernels for GF(p^2), and whether those need p < R/4. The fastest come first.
/// Wider routines would outgrow the instruction cache.
const QUADRATIC: [(usize, bool); 3] = [(4, true), (4, false), (6, false)];

pub fn write(module: &mut Module) {
    let target = &module.target.clone();
    let montgomery = Family::all_sparse(target).into_iter().chain(WIDTHS.map(Family::general));
    let all = Vec::from_iter(montgomery.map(|family| format!("&{}", kernel_set(module, &family))));
    module.source += &format!("pub(crate) static ALL: &[&Kernels] = &[{}];\n\n", all.join(", "));
    for family in Solinas::primes().iter().filter_map(|p| Family::solinas(target, p)) {
        kernel_set(module, &family);
    }
    if module.features().multiplier == Multiplier::TwoChains {
        long_numbers(module);
        quadratic_fields(module);
        module.source += &crate::processor::x86_64::ifma::kernels();
    }
}

/// The formulas that a family's curves use. A width serves any curve, and so has them all.
fn routines(field: &Field) -> Vec<Routine> {
    use Routine::*;
    // These make a table of multiples. In a wider field, calls from Rust cost little more. With spare
    // bits a field may be lazy, and the sum of two points that share a Z would outgrow its bound.
    let for_tables: &[_] = match field {
        Field::Montgomery(Montgomery { words: 4..=6, has_spare_bit: false, .. }) => {
            &[JacobianAddCoZ, Rescale]
        }
        _ => &[],
    };
    match field {
        Field::Solinas(field) => {
            let twist = if field.is_25519() { Twist::MinusOne } else { Twist::One };
            let edwards = [EdwardsDouble(twist), EdwardsAdd(twist), EdwardsAddProjective(twist)];
            let tabulated = field.is_25519().then_some(EdwardsAddAndLookUp);
            edwards.into_iter().chain(tabulated).chain([LadderSteps, SquareInPlace]).collect()
        }
        Field::Montgomery(Montgomery { sparse: Some(sparse), .. }) => {
            let curves = prime_rows().filter(|row| number(row.modulus) == sparse.p);
            let mut used =
                Vec::from_iter(curves.map(|row| JacobianDouble(Model::new(row, true).shape)));
            used.push(JacobianAdd);
            JACOBIAN
                .iter()
                .filter(|routine| used.contains(routine))
                .chain(for_tables)
                .copied()
                .collect()
        }
        _ => [&JACOBIAN, for_tables].concat(),
    }
}

/// Adds a family's kernels and its static, whose name it returns.
fn kernel_set(module: &mut Module, family: &Family) -> String {
    let Family { name, field } = family;
    let [mul, square] = [Operation::Mul, Operation::Square].map(|operation| {
        let (candidates, _) = field.kernel(module.features(), operation);
        let parameters =
            format!("_: *mut Word{}", ", _: *const Word".repeat(1 + operation.inputs()));
        module.assembly(&format!("{name}_{operation:?}"), Some(&parameters), &candidates)
    });
    let prime = family.only_prime().map_or("None".to_owned(), |words| format!("Some(&{words:?})"));
    let mut value = format!("Kernels::new({}, {prime}, {mul}, {square})", field.words());

    if let Some(max_inlined) = module.processor().tuning.max_inlined_words {
        let is_inlined = field.words() <= max_inlined || matches!(field, Field::Solinas(_));
        let calls = if is_inlined { |_| false } else { Operation::is_product };
        value.extend(routines(field).iter().map(|r| module.fused(family, &r.record(true), calls)));
    }
    module.declare(name, &value);
    name.to_uppercase()
}

/// The kernels of the library's `arch::long`.
fn long_numbers(module: &mut Module) {
    let features = module.features();
    for (name, more, code) in [
        ("long_product", ", _: *const Word", long::product(features)),
        ("long_square", "", long::square(features)),
        ("long_reduce", ", _: *mut Word, _: Word", long::reduce(features)),
    ] {
        let parameters = format!("_: *mut Word, _: *const Word, _: usize{more}");
        module.assembly(name, Some(&parameters), &[code]);
    }
}

/// The kernels of the library's `arch::quadratic`, which gives them their types.
fn quadratic_fields(module: &mut Module) {
    let mut sets = String::new();
    for (words, has_spare_bit) in QUADRATIC {
        let field = Montgomery { has_spare_bit, ..Montgomery::general(words) };
        let bits = 64 * words - 2 * usize::from(has_spare_bit);
        sets += &format!("    Routines {{ words: {words}, needs_spare_bits: {has_spare_bit}");
        for (routine, emit) in quadratic::ROUTINES {
            let code = quadratic::routine(module.features(), &field, emit);
            let name = module.assembly(&format!("quadratic_{bits}_{routine}"), Some(""), &[code]);
            sets += &format!(", {routine}: {name}");
        }
        sets += " },\n";
    }
    module.source += "use super::quadratic::Routines;\n\n";
    module.source += &format!("pub(super) static QUADRATIC: &[Routines] = &[\n{sets}];\n\n");
}
