//! Writes the SystemVerilog that is particular to a design: the core's parameters, and the ROMs of
//! the program and its constants.

use crate::Program;
use crate::instruction::INSTRUCTION_BITS;

const HEADER: &str = "// Written by ovalis-asm. Do not edit.\n";

impl Program {
    /// The names and texts of the design's own files, the package first.
    pub fn verilog(&self) -> [(&'static str, String); 3] {
        [
            ("ovalis_config_pkg.sv", self.package()),
            ("ovalis_program_rom.sv", self.program_rom()),
            ("ovalis_constant_rom.sv", self.constant_rom()),
        ]
    }

    fn pc_bits(&self) -> u32 {
        self.entries().next_power_of_two().ilog2()
    }

    fn package(&self) -> String {
        let highest = self.instructions.iter().map(|word| word.rs.max(word.rd)).max().unwrap_or(0);
        let symbol = |name| self.symbol(name).unwrap_or(0);
        let parameters = [
            format!("int Registers = {}", highest + 1),
            format!("bit IntegerMac = 1'b{}", u8::from(self.has_integer_mac())),
            format!("bit CarrylessMac = 1'b{}", u8::from(self.has_carryless_mac())),
            format!("logic [15:0] Fold = 16'h{:04x}", symbol("FOLD")),
            format!("int PcWidth = {}", self.pc_bits()),
            format!("int AddrWidth = {}", self.address_bits),
            format!("int StackDepth = {}", self.stack_depth.max(1)),
            format!("int RamWords = {}", self.ram_words),
            format!("int ResultWords = {}", symbol("RESULT_WORDS")),
            format!("logic [15:0] Identity = 16'h{:04x}", symbol("IDENTITY")),
        ];
        let body: String =
            parameters.iter().map(|line| format!("  localparam {line};\n")).collect();
        format!("{HEADER}package ovalis_config_pkg;\n{body}endpackage\n")
    }

    /// The program ROM. Each entry has its assembly text as a comment, so the file is also the
    /// program's listing.
    fn program_rom(&self) -> String {
        let rows =
            self.instructions.iter().zip(&self.texts).enumerate().map(|(at, (word, text))| {
                let mut labels: Vec<_> =
                    self.labels.iter().filter(|label| *label.1 == at).collect();
                labels.sort();
                let labels: String = labels.iter().map(|label| format!("{}: ", label.0)).collect();
                (
                    word.encode(),
                    format!("  // {at}: {}{}", labels.escape_debug(), text.escape_debug()),
                )
            });
        rom("ovalis_program_rom", self.pc_bits(), INSTRUCTION_BITS, rows)
    }

    fn constant_rom(&self) -> String {
        let rows = self.constants.iter().map(|&word| (word.into(), String::new()));
        rom("ovalis_constant_rom", self.ram_address_bits(), 16, rows)
    }
}

fn rom(
    name: &str,
    address_bits: u32,
    bits: u32,
    rows: impl Iterator<Item = (u64, String)>,
) -> String {
    let digits = bits.div_ceil(4) as usize;
    let row = |(at, (value, comment))| {
        format!("      {address_bits}'d{at}: data_o = {bits}'h{value:0digits$x};{comment}\n")
    };
    let rows: String = rows.enumerate().map(row).collect();
    format!(
        "{HEADER}module {name} (\n  input  logic [{}:0] addr_i,\n  output logic [{}:0] data_o\n);\n  \
         always_comb begin\n    case (addr_i)\n{rows}      default: data_o = '0;\n    endcase\n  end\n\
         endmodule\n",
        address_bits - 1,
        bits - 1,
    )
}
