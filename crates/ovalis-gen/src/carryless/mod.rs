//! Kernels for GF(2^m): a product for every width, and a reduced product and square for every
//! polynomial f of the catalogue.
//!
//! An element of w words of b bits is any polynomial of degree below bw, so reduction is modulo
//! f * x^(bw - m) and moves whole words.

mod intrinsics;
pub mod karatsuba;
mod scalar;
mod vector;

use std::collections::BTreeSet;

use self::intrinsics::Intrinsics;
use self::scalar::Scalar;
use crate::binary::exponents;
use crate::curves::{Form, number, rows};
use crate::target::{Assembly, Profile, Target};

const MAX_DEGREE: usize = 571;
const PRODUCT: &str = "out: *mut Word, a: *const Word, b: *const Word";
const SQUARE: &str = "out: *mut Word, a: *const Word, times: usize";

/// Writes the source of a function with the given name.
trait Writer {
    /// The unreduced product of two operands of so many words.
    fn product(&self, name: &str, words: usize) -> String;
    fn mul(&self, name: &str, exponents: &[usize]) -> String;
    /// a^(2^times).
    fn square(&self, name: &str, exponents: &[usize]) -> String;
}

fn writer(target: &Target) -> Option<Box<dyn Writer>> {
    match target.assembly {
        Some(Assembly::X86_64) => Some(Box::new(Intrinsics::Pclmul)),
        Some(Assembly::Aarch64) => Some(Box::new(Intrinsics::Pmull)),
        _ if target.word_bits == 32 => {
            let is_arm = target.assembly == Some(Assembly::Arm);
            Some(Box::new(Scalar { has_assembly: is_arm && target.profile == Profile::Fast }))
        }
        _ => None,
    }
}

fn name_of(exponents: &[usize]) -> String {
    exponents.iter().fold("GF".to_owned(), |name, exponent| format!("{name}_{exponent}"))
}

/// The name of the `Kernels` static for a polynomial of the catalogue, if it has one.
pub fn static_name(target: &Target, exponents: &[usize]) -> Option<String> {
    (writer(target).is_some() && exponents[0] < target.max_field_bits).then(|| name_of(exponents))
}

/// The source of every kernel; `ALL`, which lists the polynomials; and `PRODUCTS`, by width.
pub fn kernels(target: &Target) -> String {
    let Some(writer) = writer(target) else {
        return "pub static ALL: &[&Kernels] = &[];\npub(super) static PRODUCTS: &[Product] = &[];\n".to_owned();
    };
    let binary = rows().filter(|row| row.form == Form::Binary);
    let polynomials: BTreeSet<_> = binary.map(|row| exponents(&number(row.modulus))).collect();

    let (mut source, mut all) = (String::new(), Vec::new());
    for exponents in &polynomials {
        let Some(name) = static_name(target, exponents) else { continue };
        let [mul, square] = ["mul", "square"].map(|what| format!("{}_{what}", name.to_lowercase()));
        source += &(writer.mul(&mul, exponents) + &writer.square(&square, exponents));
        let value =
            format!("Kernels {{ exponents: &{exponents:?}, mul: {mul}, square: {square} }}");
        source += &format!("pub(crate) static {name}: Kernels = {value};\n\n");
        all.push(format!("&{name}"));
    }
    source += &format!("pub(crate) static ALL: &[&Kernels] = &[{}];\n\n", all.join(", "));

    let widest = MAX_DEGREE.min(target.max_field_bits).div_ceil(target.word_bits);
    let names: Vec<_> = (1..=widest).map(|words| format!("product_{words}")).collect();
    source.extend((1..).zip(&names).map(|(words, name)| writer.product(name, words)));
    source + &format!("pub(super) static PRODUCTS: &[Product] = &[{}];\n", names.join(", "))
}

/// The exponents of f * x^(bits - m) below the highest, which is `bits`.
fn tail(exponents: &[usize], bits: usize) -> Vec<usize> {
    exponents[1..].iter().map(|exponent| exponent + bits - exponents[0]).collect()
}
