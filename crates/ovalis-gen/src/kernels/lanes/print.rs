//! A family as Rust source: its kernels, and the value of the library's `arch::lanes::Kernels`.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::family::{Family, Program};

/// The kernels that the library calls by name. A packed family has only the first two.
const NAMED: [&str; 9] =
    ["mul", "add", "sub", "square", "select", "negate_if", "lookup", "scan", "unpack"];

impl Family {
    fn symbol(&self, kernel: usize) -> String {
        format!("{}_{}", self.name, self.kernels[kernel].0)
    }

    fn routine(&self, program: &Program) -> String {
        match program.calls[..] {
            [(kernel, _)] => self.symbol(kernel),
            _ => format!("{}_{}", self.name, program.name.to_lowercase()),
        }
    }

    pub fn functions(&self) -> String {
        let (unit, mut source) = (self.format.unit, String::new());
        let mut add = |name: String, lines: Vec<String>, callees: BTreeSet<&String>| {
            let (abi, text) = (unit.processor.abi, lines.join("\n        "));
            let symbols = String::from_iter(callees.iter().map(|f| format!(", {f} = sym {f}")));
            source += &format!(
                "#[unsafe(naked)]\nunsafe extern {abi:?} fn {name}(_: Out, _: In, _: In, _: In, _: In) {{\n    \
                 core::arch::naked_asm!(\"\n        {text}\n    \"{symbols})\n}}\n\n"
            );
        };
        for (index, (_, kernel)) in self.kernels.iter().enumerate() {
            add(self.symbol(index), (unit.processor.print)(kernel), BTreeSet::new());
        }
        for program in self.programs.iter().filter(|program| program.calls.len() > 1) {
            let named =
                |(kernel, pointers): &(usize, Vec<_>)| (self.symbol(*kernel), pointers.clone());
            let calls = Vec::from_iter(program.calls.iter().map(named));
            add(
                self.routine(program),
                (unit.print_calls)(&calls),
                calls.iter().map(|call| &call.0).collect(),
            );
        }
        source
    }

    /// The source of its `Kernels`.
    pub fn value(&self) -> Result<String, std::fmt::Error> {
        let (format, mut source) = (&self.format, String::from("    Kernels {\n"));
        let prime = format.prime.as_ref().map(|p| p.to_u64_digits());
        writeln!(source, "        // An element is at most {} M.", self.size)?;
        for (field, value) in [
            ("unit", format!("Unit::{}", format.unit.name.to_uppercase())),
            ("only_prime", prime.map_or("None".to_owned(), |p| format!("Some(&{p:?})"))),
            ("bits", format.bits.to_string()),
            ("limbs", format.limbs.to_string()),
            ("multiple_bits", format.multiple_bits().to_string()),
            ("radix_bits", format.radix_bits().to_string()),
            ("unpacking_shift", format.unpacking_shift().to_string()),
            ("entry_elements", self.entry_elements.to_string()),
            ("constants", format!("&{:?}", self.constants)),
        ] {
            writeln!(source, "        {field}: {value},")?;
        }
        for name in NAMED {
            let index = self.kernels.iter().position(|kernel| kernel.0 == name);
            let code =
                index.map_or("None".to_owned(), |index| format!("Some({})", self.symbol(index)));
            writeln!(source, "        {name}: {code},")?;
        }
        source += "        programs: &[\n";
        for program @ Program { name, lengths, .. } in &self.programs {
            let routine = self.routine(program);
            writeln!(source, "            Program(Formula::{name}, {lengths:?}, {routine}),")?;
        }
        Ok(source + "        ],\n    },\n")
    }
}
