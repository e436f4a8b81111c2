//! The designs: a curve, and the operations that its program holds.

use std::path::Path;

use anyhow::Result;
use ovalis_asm::Program;
use ovalis_hardware_driver::Curve;

use crate::tools::{Source, in_tree, sources_in};

/// What a design can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Point multiplication.
    Mul,
    /// ECDSA signing, with the hash.
    Sign,
    /// ECDSA verification, with the hash.
    Verify,
}

impl Operation {
    /// The name in measurement records.
    pub fn name(self) -> &'static str {
        ["mul", "sign", "verify"][self as usize]
    }
}

/// One processor.
#[derive(Clone, Copy, Debug)]
pub struct Design {
    /// Its name on the command line.
    pub name: &'static str,
    /// Its curve.
    pub curve: Curve,
    /// What its program holds.
    pub operations: &'static [Operation],
}

use Operation::{Mul, Sign, Verify};

/// The paper's six, in the order of its Table 2, then P-256.
pub const DESIGNS: [Design; 7] = [
    Design { name: "p192-mul", curve: Curve::P192, operations: &[Mul] },
    Design { name: "b191-mul", curve: Curve::C2tnb191v1, operations: &[Mul] },
    Design { name: "p192-sign", curve: Curve::P192, operations: &[Sign] },
    Design { name: "b191-sign", curve: Curve::C2tnb191v1, operations: &[Sign] },
    Design { name: "p192-verify", curve: Curve::P192, operations: &[Verify] },
    Design { name: "b191-verify", curve: Curve::C2tnb191v1, operations: &[Verify] },
    Design { name: "p256", curve: Curve::P256, operations: &[Mul, Sign, Verify] },
];

/// The curves of the designs.
pub const CURVES: [Curve; 3] = [Curve::P192, Curve::C2tnb191v1, Curve::P256];

/// A curve's name in the library's catalogue.
pub fn curve_name(curve: Curve) -> &'static str {
    ["secp192r1", "c2tnb191v1", "secp256r1"][curve as usize - 1]
}

impl Design {
    /// The design that does `operation` on `curve`.
    pub fn find(curve: Curve, operation: Operation) -> Self {
        let fits = |design: &Self| design.curve == curve && design.operations.contains(&operation);
        DESIGNS.into_iter().find(fits).expect("every curve has every operation")
    }

    /// Assembles the design's program.
    pub fn program(&self) -> Result<Program> {
        assemble("main.s", self.curve, self.operations)
    }
}

/// Assembles a file in `programs/`.
pub fn assemble(file: &str, curve: Curve, operations: &[Operation]) -> Result<Program> {
    let has = |operation| u32::from(operations.contains(&operation));
    let defines =
        [("CURVE", curve as u32), ("MUL", has(Mul)), ("SIGN", has(Sign)), ("VERIFY", has(Verify))];
    Ok(ovalis_asm::assemble(&in_tree("programs"), Path::new(file), &defines)?)
}

/// All the SystemVerilog of a processor that runs `program`, with its bus wrapper.
pub fn rtl(program: &Program) -> Result<Vec<Source>> {
    let mut sources = sources_in("rtl")?;
    sources.extend(program.verilog().map(|(name, text)| (name.into(), text)));
    Ok(sources)
}
