//! A family as Rust source: its kernels, and the value of the library's `arch::lanes::Kernels`.

use std::fmt::Write;

use super::family::{Family, Program};

/// The kernels that the library calls by name. A packed family has only the first two.
const NAMED: [&str; 9] =
    ["mul", "add", "sub", "square", "select", "negate_if", "lookup", "scan", "unpack"];

impl Family {
    fn symbol(&self, kernel: usize) -> String {
        format!("{}_{}", self.name, self.kernels[kernel].0)
    }

    pub fn functions(&self) -> String {
        let (processor, mut source) = (&self.format.unit.processor, String::new());
        for (index, (_, kernel)) in self.kernels.iter().enumerate() {
            let (name, text) = (self.symbol(index), (processor.print)(kernel).join("\n        "));
            let abi = processor.abi;
            source += &format!(
                "#[unsafe(naked)]\nunsafe extern {abi:?} fn {name}(_: Out, _: In, _: In, _: In, _: In, _: In) {{\n    \
                 core::arch::naked_asm!(\"\n        {text}\n    \")\n}}\n\n"
            );
        }
        source
    }

    /// The source of its `Kernels`.
    pub fn value(&self) -> Result<String, std::fmt::Error> {
        let (format, mut source) = (&self.format, String::from("    Kernels {\n"));
        let prime = format.prime.as_ref().map(|p| p.to_u64_digits());
        for (field, value) in [
            ("unit", format!("Unit::{}", format.unit.name.to_uppercase())),
            ("only_prime", prime.map_or("None".to_owned(), |p| format!("Some(&{p:?})"))),
            ("bits", format.bits.to_string()),
            ("limbs", format.limbs.to_string()),
            ("multiple_bits", format.multiple_bits().to_string()),
            ("radix_bits", format.radix_bits().to_string()),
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
        for Program { name, lengths, calls, .. } in &self.programs {
            writeln!(source, "            Program(Formula::{name}, {lengths:?}, &[")?;
            for (kernel, places) in calls {
                let places: [usize; 5] = std::array::from_fn(|i| *places.get(i).unwrap_or(&0));
                writeln!(source, "                ({}, {places:?}),", self.symbol(*kernel))?;
            }
            source += "            ]),\n";
        }
        Ok(source + "        ],\n    },\n")
    }
}
