//! Which kernels a target gets, under which names, and the statics through which the library finds
//! them. No kernel branches on, or forms an address from, the value of a field element.

pub mod binary;
mod composed;
mod firmware;
mod host;
pub mod lanes;
mod programs;

use std::collections::BTreeMap;

use num_bigint::BigUint;
use ovalis_formulas::jacobian::Shape;

use crate::algorithm::field::{Field, Operation};
use crate::algorithm::formula::{Formula, Routine};
use crate::algorithm::fused::{Callee, fuse};
use crate::algorithm::montgomery::Montgomery;
use crate::algorithm::solinas::Solinas;
use crate::curves::{Row, number, prime_rows};
use crate::ir::{Code, Compiled, Op, allocate, rust};
use crate::processor::{Features, Multiplier, Processor};
use crate::target::{Profile, Target};

const FUSED: &str = "_: *mut Word, _: *const Word, _: *const Word, _: usize";

pub const VARTIME: &str = "_vartime";

/// Says which operations of a formula are calls, and are not written out.
type Calls = fn(Operation) -> bool;

const JACOBIAN: [Routine; 4] = [
    Routine::JacobianAdd,
    Routine::JacobianDouble(Shape::General),
    Routine::JacobianDouble(Shape::MinusThree),
    Routine::JacobianDouble(Shape::Zero),
];

/// The kernels for prime fields, if the target has a back end.
pub fn prime(target: &Target) -> Module {
    let mut module = Module::new(target);
    match target.processor() {
        Some(processor) if processor.features.word_bits == 64 => host::write(&mut module),
        Some(_) => firmware::write(&mut module, target),
        None => {}
    }
    module
}

/// A field, and the prefix of its kernels' names. In capitals, that names its static.
pub struct Family {
    pub name: String,
    pub field: Field,
}

impl Family {
    pub fn general(words: usize) -> Self {
        let field = Field::Montgomery(Montgomery::general(words));
        Self { name: format!("words_{words}"), field }
    }

    /// The family that serves a catalogue prime in Montgomery's form. A sparse prime has its own,
    /// named after the first curve over it.
    pub fn montgomery(target: &Target, p: &BigUint) -> Option<Self> {
        let features = target.processor()?.features;
        let row = prime_rows().find(|row| number(row.modulus) == *p);
        let row = row.filter(|_| target.profile == Profile::Fast);
        let own = |row: &Row| {
            let field = Field::Montgomery(Montgomery::sparse(features, p)?);
            Some(Self { name: row.name.replace('-', "_").to_lowercase(), field })
        };
        Some(row.and_then(own).unwrap_or_else(|| Self::general(target.words_for(p))))
    }

    pub fn solinas(target: &Target, p: &BigUint) -> Option<Self> {
        let field = Solinas::new(target.processor()?.features, p)?;
        Some(Self { name: format!("solinas_{}", p.bits()), field: Field::Solinas(field) })
    }

    /// The same field, under the name of its kernels for public data.
    pub fn vartime(&self) -> Self {
        Self { name: format!("{}{VARTIME}", self.name), field: self.field.clone() }
    }

    /// The name of its static.
    pub fn static_name(&self) -> String {
        self.name.to_uppercase()
    }

    /// The words of its prime, if it serves only one.
    fn only_prime(&self) -> Option<&[u64]> {
        let Field::Montgomery(field) = &self.field else { return None };
        Some(&field.sparse.as_ref()?.digits)
    }

    /// Those of the catalogue's sparse primes, in its order.
    fn all_sparse(target: &Target) -> Vec<Self> {
        let mut primes = Vec::new();
        for p in prime_rows().map(|row| number(row.modulus)).filter(|p| target.holds(p)) {
            primes.extend((!primes.contains(&p)).then_some(p));
        }
        let families = primes.iter().filter_map(|p| Self::montgomery(target, p));
        families.filter(|family| family.only_prime().is_some()).collect()
    }
}

/// A generated file under construction.
pub struct Module {
    target: Target,
    pub source: String,
    pub kernels: BTreeMap<String, Compiled>,
    callees: BTreeMap<String, Callee>,
    /// The kernels now being added are for public data, and have [`VARTIME`] in their names.
    is_vartime: bool,
}

impl Module {
    fn new(target: &Target) -> Self {
        let (source, kernels, callees) = Default::default();
        Self { target: *target, source, kernels, callees, is_vartime: false }
    }

    fn processor(&self) -> &'static Processor {
        self.target.processor().expect("only a target with a back end gets assembly")
    }

    pub fn features(&self) -> Features {
        let features = self.processor().features;
        if self.is_vartime {
            Features { multiplier: Multiplier::Long, ..features }
        } else {
            features
        }
    }

    /// Runs `write` with the long multiplier, if the processor has one that no secret may use.
    fn vartime<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.is_vartime = self.target.has_vartime_kernels();
        let result = self.is_vartime.then(|| write(self));
        self.is_vartime = false;
        result
    }

    /// What the names of the kernels now being added have in them.
    fn suffix(&self) -> &'static str {
        if self.is_vartime { VARTIME } else { "" }
    }

    /// Adds the best of the candidates as a naked function, and returns its name. Only a kernel
    /// that Rust calls has parameters.
    fn assembly(&mut self, name: &str, parameters: Option<&str>, candidates: &[Code]) -> String {
        let (name, processor) = (name.to_lowercase(), self.processor());
        assert!(name.contains(VARTIME) == self.is_vartime);
        let mut kernel = allocate(processor, parameters.is_some(), candidates);
        let inherited = kernel.callees.iter().filter_map(|callee| self.kernels[callee].registers);
        kernel.registers = inherited.chain(kernel.registers).reduce(|all, set| all | set);
        let symbols: String = kernel.callees.iter().map(|f| format!(", {f} = sym {f}")).collect();
        let parameters = parameters.unwrap_or_default();
        let returns = kernel.instructions.last().is_some_and(|last| last.op == Op::Return);
        // A kernel without parameters is called from assembly.
        let result = if returns && !parameters.is_empty() { " -> Word" } else { "" };
        let text = (processor.print)(&kernel).join("\n        ");
        // The library's build script says why.
        let cpu =
            if text.contains("umaal") { r#"#[cfg(optional_dsp)] ".cpu cortex-m33", "# } else { "" };
        self.source += &format!(
            "#[unsafe(naked)]\npub(crate) unsafe extern {:?} fn {name}({parameters}){result} {{\n    \
             core::arch::naked_asm!({cpu}\"\n        {text}\n    \"{symbols})\n}}\n\n",
            processor.abi,
        );
        self.kernels.insert(name.clone(), kernel);
        name
    }

    /// Adds a wrapper that saves the registers for a caller in Rust, and passes its first `count`
    /// arguments to an inner kernel.
    fn wrapper(
        &mut self,
        name: &str,
        parameters: Option<&str>,
        inner: &str,
        count: usize,
    ) -> String {
        let mut code = Code::new(self.features(), count);
        let arguments = Vec::from_iter((0..count).map(|index| code.argument(index)));
        let [] = code.call(inner, &arguments);
        self.assembly(name, parameters, &[code])
    }

    /// Adds the code as a Rust function.
    fn rust(&mut self, name: &str, attribute: &str, parameters: &str, code: &Code) {
        let kernel = rust::unallocated(code);
        self.source += &format!(
            "#[{attribute}]\n#[allow(clippy::assign_op_pattern)]\n\
             unsafe fn {name}({parameters}) {{\n    \
             // SAFETY: the caller passes as many words as the kernel's width needs.\n    \
             unsafe {{\n        {}\n    }}\n}}\n\n",
            rust::statements(&kernel, self.target.intrinsics()).join("\n        "),
        );
        self.kernels.insert(name.to_owned(), kernel);
    }

    /// Adds a static of the library's type `Kernels`.
    fn declare(&mut self, name: &str, value: &str) {
        let name = name.to_uppercase();
        self.source += &format!("pub(crate) static {name}: Kernels = {value};\n\n");
    }

    /// The inner kernel for one operation of a formula. It is added when it is first asked for.
    fn callee(&mut self, family: &Family, operation: Operation) -> Callee {
        let name = format!("{}_inner_{operation:?}", family.name).to_lowercase();
        if !self.callees.contains_key(&name) {
            let features = self.features();
            let (candidates, max) = match self.composes(family, operation) {
                true => composed::kernel(self, family, operation),
                false => family.field.for_formulas(features).kernel(features, operation),
            };
            self.assembly(&name, None, &candidates);
            self.callees.insert(name.clone(), Callee { name: name.clone(), max });
        }
        self.callees[&name].clone()
    }

    /// Adds a fused routine, and returns the call that puts it into a `Kernels`.
    fn fused(&mut self, family: &Family, formula: &Formula, calls: Calls) -> String {
        let (features, name) = (self.features(), &formula.name);
        let field = family.field.for_formulas(features);
        let written_out = if calls(Operation::Mul) { Operation::Add } else { Operation::Mul };
        let candidates = Code::candidates(features, 4, written_out.blocks(features), |code| {
            fuse(code, &field, formula, &mut |op| calls(op).then(|| self.callee(family, op)));
        });
        let symbol = format!("{}_{name}", family.name).to_lowercase();
        self.source += &format!("// Steps of {symbol}: {formula}\n");
        self.assembly(&symbol, Some(FUSED), &candidates);
        format!("\n    .with(Routine::{name}, {symbol}, {:?})", formula.lengths)
    }
}
