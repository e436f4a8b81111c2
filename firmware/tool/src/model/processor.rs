//! The cores that the library supports.

use super::unicorn::{ARM, RISCV, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Processor {
    CortexM0,
    CortexM3,
    CortexM4,
    CortexM33,
    /// RV32IMAC
    Rv32,
}

impl Processor {
    pub fn is_arm(self) -> bool {
        self != Self::Rv32
    }

    pub fn registers(self) -> &'static Registers {
        if self.is_arm() { &ARM } else { &RISCV }
    }
}
