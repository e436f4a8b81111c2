//! Each design, as the `generate` command writes it, under Verilator's linter.

use ovalis_hardware::design::DESIGNS;
use ovalis_hardware::tools::{in_tree, run};

#[test]
fn every_design_is_clean_with_either_ram() {
    for design in DESIGNS {
        let folder = format!("target/lint/{}", design.name);
        let generate = [env!("CARGO_BIN_EXE_ovalis-hardware"), "generate", design.name, &folder];
        run(&in_tree("."), &generate).unwrap();
        for ram in ["-GLatchRam=1'b0", "-GLatchRam=1'b1"] {
            let lint = ["verilator", "--lint-only", "-Wall", "--top-module", "ovalis_apb", ram];
            run(&in_tree(&folder), &[&lint[..], &["-f", "files.f"]].concat()).unwrap();
        }
    }
}
