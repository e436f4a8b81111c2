//! Kernels for 64-bit Arm processors: one set per width, and one per sparse prime.
//!
//! They use only the base instruction set, call nothing and name no symbol, so the same text serves
//! ELF, Mach-O and COFF. No routine branches on, or forms an address from, the value of an element.

mod allocate;
mod code;
mod integer;
mod montgomery;
mod solinas;

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use self::allocate::assemble;
use self::code::{Code, Word, element};
use self::montgomery::Split;
use crate::curves::{Row, number, prime_rows};
use crate::x86_64::solinas::Solinas;

const WIDTHS: RangeInclusive<usize> = 2..=10;

/// A sparse prime's kernels are named after the first curve over it.
fn first_row(prime: &BigUint) -> &'static Row {
    prime_rows().find(|row| number(row.modulus) == *prime).expect("a catalogue prime")
}

/// The name of the `Kernels` static that serves a catalogue prime.
pub fn static_name(prime: &BigUint) -> String {
    match Split::sparse(prime) {
        Some(_) => first_row(prime).name.replace('-', "_").to_uppercase(),
        None => format!("WORDS_{}", prime.to_u64_digits().len()),
    }
}

/// The source of every kernel, and `ALL`, which lists the sparse primes before the widths.
pub fn kernels() -> String {
    let sparse = prime_rows().filter_map(|row| {
        let prime = number(row.modulus);
        let split = (first_row(&prime).name == row.name).then(|| Split::sparse(&prime))??;
        let digits = prime.to_u64_digits();
        Some((static_name(&prime), digits.len(), format!("Some(&{digits:?})"), split))
    });
    let general =
        WIDTHS.map(|words| (format!("WORDS_{words}"), words, "None".into(), Split::general(words)));

    let (mut source, mut all) = (String::new(), Vec::new());
    for (name, words, only_prime, split) in sparse.chain(general) {
        source += &kernel_set(&name, words, &only_prime, |code, wide| split.reduce(code, wide));
        all.push(format!("&{name}"));
    }
    for prime in Solinas::ALL {
        let reduce = |code: &mut Code, wide| solinas::reduce(code, prime, wide);
        source += &kernel_set(&prime.name().to_uppercase(), prime.words(), "None", reduce);
    }
    source + &format!("pub(crate) static ALL: &[&Kernels] = &[{}];\n", all.join(", "))
}

/// The routines (out, prime, a, b) and (out, prime, a), as naked Rust functions, and their static.
fn kernel_set(
    name: &str,
    words: usize,
    only_prime: &str,
    reduce: impl Fn(&mut Code, Vec<Word>) -> Vec<Word>,
) -> String {
    let [mul, square] = ["mul", "square"].map(|what| format!("{}_{what}", name.to_lowercase()));
    let function = |symbol: &str, factors: usize| {
        let (mut code, [a, b]) = (Code::default(), [2, 3].map(|from| element(from, words)));
        let wide = if factors == 2 { code.product(&a, &b) } else { code.square(&a) };
        let result = reduce(&mut code, wide);
        format!(
            "#[unsafe(naked)]\nunsafe extern \"C\" fn {symbol}(_: *mut Word{}) {{\n    \
             core::arch::naked_asm!(\"\n        {}\n    \")\n}}\n\n",
            ", _: *const Word".repeat(1 + factors),
            assemble(&code, &result).join("\n        "),
        )
    };
    let value = format!("Kernels::new({words}, {only_prime}, {mul}, {square})");
    let functions = function(&mul, 2) + &function(&square, 1);
    format!("{functions}pub(crate) static {name}: Kernels = {value};\n\n")
}
