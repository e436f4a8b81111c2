//! Kernels for 32-bit Arm processors with UMAAL: Cortex-M4, Cortex-M7 and ARMv7-A. The text
//! assembles as Thumb-2 and as Arm code, and leaves the floating-point registers alone.
//!
//! No routine branches on, or forms an address from, the value of a field element.

mod allocate;
pub mod carryless;
mod code;
mod fused;
mod integer;
mod montgomery;
mod solinas;

use std::collections::BTreeMap;

use num_bigint::BigUint;

use self::allocate::{assemble, fastest};
use self::code::Code;
use self::fused::Calls;
use self::montgomery::Sparse;
use crate::curves::{number, prime_rows};
use crate::formula::{Routine, edwards, jacobian};
use crate::target::{Profile, Target};
use crate::weierstrass::Shape;

/// The narrowest field with kernels, in words.
const MIN_WORDS: usize = 4;

const SHAPES: [Shape; 3] = [Shape::Zero, Shape::MinusThree, Shape::General];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operation {
    Mul,
    Square,
    Add,
    Sub,
    Half,
    /// -a if the word at b is all ones, and a if it is zero.
    NegateIf,
}

impl Operation {
    /// Those that the library calls, in the order of its `Kernels`.
    const EXPORTED: [Self; 4] = [Self::Mul, Self::Square, Self::Add, Self::Sub];
}

/// The primes that share their kernels.
struct Family {
    name: String,
    words: usize,
    sparse: Option<Sparse>,
}

impl Family {
    fn general(words: usize) -> Self {
        Self { name: format!("words_{words}"), words, sparse: None }
    }

    /// A sparse prime's family is named after the first curve over it.
    fn of(target: &Target, prime: &BigUint) -> Self {
        let words = target.words_for(prime);
        let sparse = Sparse::find(prime).filter(|_| target.profile == Profile::Fast);
        let Some(row) = prime_rows().find(|row| sparse.is_some() && number(row.modulus) == *prime)
        else {
            return Self::general(words);
        };
        Self { name: row.name.replace('-', "_").to_lowercase(), words, sparse }
    }
}

/// The name of the `Kernels` static for a catalogue prime.
pub fn static_name(target: &Target, prime: &BigUint) -> String {
    Family::of(target, prime).name.to_uppercase()
}

const SOLINAS_255: &str = "SOLINAS_255";

/// The same for a prime on plain residues, if it has kernels.
pub fn solinas_name(target: &Target, prime: &BigUint, has_ladder: bool) -> Option<String> {
    let suffix = if has_ladder && target.profile == Profile::Fast { "_LADDER" } else { "" };
    (target.words_for(prime) == solinas::WORDS).then(|| format!("{SOLINAS_255}{suffix}"))
}

/// The source of every kernel, and of `SPARSE` and `for_width`, which serve primes first seen at run time.
pub fn kernels(target: &Target) -> String {
    let widths = MIN_WORDS..=target.max_field_bits / 32;
    let primes = prime_rows().map(|row| number(row.modulus));
    let primes = primes.filter(|prime| target.holds(prime));
    let families: BTreeMap<String, Family> = (primes.map(|prime| Family::of(target, &prime)))
        .chain(widths.clone().map(Family::general))
        .map(|family| (family.name.clone(), family))
        .collect();

    let mut source: String = match target.profile {
        Profile::Fast => families.values().map(unrolled_set).collect(),
        Profile::Small => families.values().map(rolled_set).chain([programs()]).collect(),
    };
    source += &solinas_set(target.profile);
    let sparse = families.values().filter_map(|family| {
        Some(format!("(&{:?}, &{})", family.sparse.as_ref()?.prime, family.name.to_uppercase()))
    });
    let sparse = Vec::from_iter(sparse).join(", ");
    source += &format!("pub(super) static SPARSE: &[(&[Word], &Kernels)] = &[{sparse}];\n\n");
    let arms: String = widths.map(|words| format!("{words} => Some(&WORDS_{words}), ")).collect();
    source
        + &format!(
            "pub(crate) const fn for_width(words: usize) -> Option<&'static Kernels> {{\n    \
             match words {{ {arms}_ => None }}\n}}\n"
        )
}

fn jacobian_routines() -> impl Iterator<Item = Routine> {
    SHAPES.map(jacobian::doubling).into_iter().chain([jacobian::ADD])
}

/// The library's rolled kernels serve every width.
fn rolled_set(Family { name, words, .. }: &Family) -> String {
    format!("pub(crate) static {}: Kernels = Kernels::rolled({words});\n\n", name.to_uppercase())
}

/// The source of `program`, which gives a routine's instructions, and of the room that they need.
fn programs() -> String {
    let (mut arms, mut temporaries) = (String::new(), 0);
    for routine in jacobian_routines() {
        let calls = Calls::of(routine);
        temporaries = calls.temporaries().max(temporaries);
        let (name, program, lengths) = (routine.name, calls.program(), calls.lengths);
        arms += &format!("        Routine::{name} => Some((&{program:?}, {lengths:?})),\n");
    }
    format!(
        "pub(super) const TEMPORARIES: usize = {temporaries};\n\n#[inline(always)]\n\
         pub(super) fn program(routine: Routine) -> Option<(&'static [u16], [usize; 2])> {{\n    \
         match routine {{\n{arms}        _ => None,\n    }}\n}}\n\n"
    )
}

fn unrolled_set(Family { name, words, sparse }: &Family) -> String {
    let symbol =
        |operation: Operation, kind: &str| format!("{name}_{kind}{operation:?}").to_lowercase();
    let code = |operation, block| montgomery::routine(operation, *words, sparse.as_ref(), block);
    let mut source = exported_kernels(name, &Operation::EXPORTED, code);
    source += &exported_kernels(name, &[Operation::NegateIf], code);
    source += &inner(&symbol(Operation::Half, "inner_"), &[4], |b| code(Operation::Half, b));
    let negation = format!(".with_negation({})", symbol(Operation::NegateIf, ""));

    let fused = fuse(&mut source, name, *words, sparse.is_none(), jacobian_routines());

    let kernels = Operation::EXPORTED.map(|operation| symbol(operation, "")).join(", ");
    let value = format!("Kernels::new({words}, [{kernels}]){negation}{fused}");
    source + &format!("pub(crate) static {}: Kernels = {value};\n\n", name.to_uppercase())
}

/// Adds the routines to `source`, and returns the calls that put them into a `Kernels`.
fn fuse(
    source: &mut String,
    family: &str,
    words: usize,
    reads_prime: bool,
    routines: impl IntoIterator<Item = Routine>,
) -> String {
    let kernel = |operation: Operation| format!("{family}_inner_{operation:?}").to_lowercase();
    let with = |routine: Routine| {
        let (calls, symbol) =
            (Calls::of(routine), format!("{family}_{}", routine.name).to_lowercase());
        *source += &function(&symbol, FUSED, &calls.lines(words, reads_prime, kernel));
        format!("\n    .with(Routine::{}, {symbol}, {:?})", routine.name, calls.lengths)
    };
    routines.into_iter().map(with).collect()
}

fn solinas_set(profile: Profile) -> String {
    let name = SOLINAS_255.to_lowercase();
    let kernels =
        Operation::EXPORTED.map(|operation| format!("{name}_{operation:?}").to_lowercase());
    let set = format!("Kernels::new({}, [{}])", solinas::WORDS, kernels.join(", "));
    let mut source = exported_kernels(&name, &Operation::EXPORTED, solinas::routine);
    let routines = edwards::MINUS_ONE.into_iter().filter(|_| profile == Profile::Fast);
    let fused = fuse(&mut source, &name, solinas::WORDS, false, routines);
    source += &format!("pub(crate) static {SOLINAS_255}: Kernels = {set}{fused};\n\n");
    if profile == Profile::Small {
        return source;
    }
    let step = format!("bl {{{name}_inner_step}}");
    let repeat = [
        "push {{r0-r11, lr}}",
        "2:",
        "ldm sp, {{r0-r2}}",
        &step,
        "ldr r3, [sp, #12]",
        "subs r3, #1",
        "str r3, [sp, #12]",
        "bne 2b",
        "pop {{r0-r11, pc}}",
    ];
    [
        source,
        inner(&format!("{name}_inner_step"), &[4, 5], solinas::ladder_step),
        function(&format!("{name}_step"), FUSED, &repeat.map(str::to_owned)),
        format!(
            "pub(crate) static {SOLINAS_255}_LADDER: Kernels = {set}\n    \
             .with(Routine::LadderStep, {name}_step, {:?});\n\n",
            solinas::LADDER_LENGTHS,
        ),
    ]
    .concat()
}

const KERNEL: &str = "_: *mut Word, _: *const Word, _: *const Word, _: *const Word, _: usize";
const FUSED: &str = "_: *mut Word, _: *const Word, _: *const Word, _: usize";

/// Each kernel, and a wrapper that saves the registers for callers in Rust.
fn exported_kernels(
    family: &str,
    operations: &[Operation],
    code: impl Fn(Operation, usize) -> Code,
) -> String {
    let both = |operation: Operation| {
        let blocks: &[usize] = match operation {
            Operation::Mul => &[4, 5],
            Operation::Square => &[4, 8],
            _ => &[4],
        };
        let name = format!("{family}_inner_{operation:?}").to_lowercase();
        let wrapper = ["push {{r4-r11, lr}}", &format!("bl {{{name}}}"), "pop {{r4-r11, pc}}"];
        inner(&name, blocks, |block| code(operation, block))
            + &function(&name.replace("inner_", ""), KERNEL, &wrapper.map(str::to_owned))
    };
    operations.iter().copied().map(both).collect()
}

/// A routine that saves no registers, with whichever block size is fastest.
fn inner(name: &str, blocks: &[usize], code: impl Fn(usize) -> Code) -> String {
    function(name, "", &fastest(blocks.iter().map(|&block| assemble(&code(block)))).lines)
}

/// A naked Rust function. A callee appears in its lines as `bl {name}`.
fn function(name: &str, parameters: &str, lines: &[String]) -> String {
    let callees = lines.iter().filter_map(|line| line.strip_prefix("bl {")?.strip_suffix('}'));
    let callees: std::collections::BTreeSet<&str> = callees.collect();
    let symbols: String = callees.iter().map(|name| format!(", {name} = sym {name}")).collect();
    format!(
        "#[unsafe(naked)]\nunsafe extern \"C\" fn {name}({parameters}) {{\n    \
         core::arch::naked_asm!(\"\n        {}\n    \"{symbols})\n}}\n\n",
        lines.join("\n        "),
    )
}
