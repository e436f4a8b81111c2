//! Kernels for x86-64 with BMI2 and ADX: one set per width, and one per sparse prime.
//!
//! No routine branches on, or forms an address from, the value of a field element.

mod allocate;
mod code;
pub mod edwards;
mod fused;
pub mod ifma;
mod integer;
pub mod long;
mod montgomery;
pub mod quadratic;
pub mod solinas;
mod sparse;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use num_bigint::BigUint;

use self::allocate::{Linkage, assemble};
use self::code::{Code, Step};
use self::fused::{Formula, Product};
use self::montgomery::Family;
use self::sparse::Sparse;
use crate::curves::{Form, Row, number, prime_rows};
use crate::formula::{Routine, jacobian};
use crate::weierstrass::{Model, Shape};

const WIDTHS: RangeInclusive<usize> = 2..=10;

const MUL: &str = "_: *mut Word, _: *const Word, _: *const Word, _: *const Word";
const SQUARE: &str = "_: *mut Word, _: *const Word, _: *const Word";
const FUSED: &str = "_: *mut Word, _: *const Word, _: *const Word, _: usize";

/// The routines that every width has, for curves first seen at run time.
fn general_routines() -> Vec<Routine> {
    let doublings = [Shape::Zero, Shape::MinusThree, Shape::General].map(jacobian::doubling);
    doublings.into_iter().chain([jacobian::ADD]).collect()
}

fn routines_for(row: &Row) -> Vec<Routine> {
    match row.form {
        Form::Weierstrass => vec![jacobian::doubling(Model::new(row).shape), jacobian::ADD],
        _ => Vec::new(),
    }
}

fn general_family(words: usize) -> Family {
    Family { name: format!("words_{words}"), words, sparse: None }
}

/// A sparse prime's family is named after the first curve over it.
fn family_of(prime: &BigUint) -> Family {
    let words = prime.to_u64_digits().len();
    let Some(sparse) = Sparse::find(prime) else { return general_family(words) };
    let row = prime_rows().find(|row| number(row.modulus) == *prime).expect("a catalogue prime");
    Family { name: row.name.replace('-', "_").to_lowercase(), words, sparse: Some(sparse) }
}

/// The name of the `Kernels` static that serves a catalogue prime.
pub fn static_name(prime: &BigUint) -> String {
    family_of(prime).name.to_uppercase()
}

/// The source of every kernel, and `ALL`, which lists the sparse primes before the widths.
pub fn kernels() -> String {
    let mut sets: Vec<(Family, Vec<Routine>)> = Vec::new();
    for row in prime_rows() {
        let family = family_of(&number(row.modulus));
        if family.sparse.is_none() {
            continue;
        }
        match sets.iter_mut().find(|(known, _)| *known == family) {
            Some((_, routines)) => routines.extend(routines_for(row)),
            None => sets.push((family, routines_for(row))),
        }
    }
    sets.extend(WIDTHS.map(|words| (general_family(words), general_routines())));

    let mut source = String::new();
    for (family, routines) in &mut sets {
        routines.sort_by_key(|routine| routine.name);
        routines.dedup_by_key(|routine| routine.name);
        source += &kernel_set(family, routines);
    }
    let all: Vec<String> =
        sets.iter().map(|set| format!("&{}", set.0.name.to_uppercase())).collect();
    source + &format!("pub(crate) static ALL: &[&Kernels] = &[{}];\n", all.join(", "))
}

fn kernel_set(family: &Family, routines: &[Routine]) -> String {
    let Family { name, words, sparse } = family;
    let exported =
        |name: &str, parameters, code| function(name, parameters, &code, Linkage::Exported);
    let mut source = exported(&format!("{name}_mul"), MUL, Product::Mul.routine(family, false));
    source += &exported(&format!("{name}_square"), SQUARE, Product::Square.routine(family, false));

    let prime = sparse.as_ref().map_or("None".to_owned(), |s| format!("Some(&{:?})", s.prime));
    let mut value = format!("Kernels::new({words}, {prime}, {name}_mul, {name}_square)");
    let mut callees = BTreeSet::new();
    for routine in routines {
        let mut formula = Formula::new(family);
        (routine.formula)(&mut formula);
        let symbol = format!("{name}_{}", routine.name).to_lowercase();
        value +=
            &format!("\n    .with(Routine::{}, {symbol}, {:?})", routine.name, formula.lengths);
        callees.extend(formula.callees.iter().copied());
        source += &exported(&symbol, FUSED, formula.into_code());
    }
    for product in callees {
        source += &function(
            &product.inner_name(family),
            "",
            &product.routine(family, family.has_head_room()),
            Linkage::Inner,
        );
    }
    source + &format!("pub(crate) static {}: Kernels = {value};\n\n", name.to_uppercase())
}

/// The routine as a naked Rust function.
fn function(name: &str, parameters: &str, code: &Code, linkage: Linkage) -> String {
    let callees: BTreeSet<&String> = (code.steps.iter())
        .filter_map(|step| if let Step::Call(callee, _) = step { Some(callee) } else { None })
        .collect();
    let symbols: String = callees.iter().map(|name| format!(", {name} = sym {name}")).collect();
    let body = assemble(code, linkage).join("\n        ");
    format!(
        "#[unsafe(naked)]\nunsafe extern \"sysv64\" fn {name}({parameters}) {{\n    \
         core::arch::naked_asm!(\"\n        {body}\n    \"{symbols})\n}}\n\n"
    )
}
