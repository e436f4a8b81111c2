//! The assembler's own work. What the instructions do is tested on the core, in `hardware/tests`.

use std::path::Path;

use ovalis_asm::{Program, assemble};

const COMMANDS: &str = ".for i, 0, 7\njump start\n.end\nstart:\n";

fn build(text: &str) -> Result<Program, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.s"), text).unwrap();
    assemble(folder.path(), Path::new("main.s"), &[]).map_err(|error| error.to_string())
}

fn program(body: &str) -> Program {
    build(&format!("{COMMANDS}{body}\nhalt")).unwrap()
}

#[test]
fn expressions_follow_rust() {
    let cases = [
        ("1 + 2*3", 7),
        ("1 << 2 + 1", 8),
        ("6 & 3 | 8", 10),
        ("7 - 2 - 1", 4),
        ("2 < 1 << 2", 1),
        ("(1 << 200) % 0xf_fff >> 1", 128),
        ("inverse(3, 7)", 5),
        ("-(2 - 5)", 3),
    ];
    for (text, value) in cases {
        assert_eq!(program(&format!(".set V, {text}")).symbol("V"), Some(value), "{text}");
    }
}

#[test]
fn macros_expand_to_what_could_be_written_out() {
    let macros = ".macro down first, line\n.for i, \\first, 0\n.if i == 1\nq = h\n.else\n\\line\n.end\n.end\n.end\n\
                  down {1 + 1}, <r{i}, f = [{2*i}]>";
    assert_eq!(program(macros).verilog(), program("r2, f = [4]\nq = h\nr0, f = [0]").verilog());
}

#[test]
fn a_file_saved_on_windows_gives_the_same_program() {
    let text = format!("{COMMANDS}\tr0 = [1] ; é\n\nhalt\n");
    let windows = format!("\u{feff}{}", text.replace('\n', " \r\n"));
    assert_eq!(build(&windows).unwrap().verilog(), build(&text).unwrap().verilog());
}

#[test]
fn the_core_is_sized_for_the_reachable_code() {
    let program = program(
        "call one\nhalt\none:\ncall two\nret\ntwo:\nr5 = a@[x] || ret\nr9 = a*[x] || jump nowhere",
    );
    assert_eq!(program.entries(), 13);
    assert!(program.has_carryless_mac() && !program.has_integer_mac());
    let package = &program.verilog()[0].1;
    assert!(package.contains("Registers = 6;") && package.contains("StackDepth = 2;"));
}

#[test]
fn mistakes_are_named_with_their_line() {
    let cases = [
        ("r16 = 0", "`r16` is not a register"),
        ("r0 = r1 + r2", "only one source register"),
        ("r0 = [1] + q", "only one addend"),
        ("[1] = [2]", "only one address"),
        ("r0 = [1] || a = #1", "only one memory operand"),
        ("r0 = [1] || loop start", "only one address"),
        ("r0 = r0 + q ^ h", "do not mix"),
        ("r0 = q - r0", "cannot be subtracted"),
        ("g:r0 = r0 ^ q", "integer sums"),
        ("a = r0 || a = [1]", "written twice"),
        ("r0 = #256", "does not fit"),
        ("r0 = [x*2]", "pointer plus a number"),
        ("[0] = r0 || halt", "stands alone"),
        ("jump elsewhere", "`elsewhere` is not defined"),
        ("start:", "defined twice"),
        (".ram BIG, 129", "128 words each"),
        (".const C, 1, 0x10000", "does not fit"),
        (".set V, 1/0", "division by zero"),
        (".set V, 1 << 65535 << 65535", "more than 65536 bits"),
        (".assert 1 == 2", "does not hold"),
        (".if 1", "no `.end`"),
        (".include \"absent.s\"", "cannot read absent.s"),
        (".for i, 0, 2000000000\n.end", "too long"),
    ];
    for (line, message) in cases {
        let error = build(&format!("{COMMANDS}{line}\nhalt")).err().unwrap();
        assert!(error.starts_with("main.s:5: ") && error.contains(message), "{line}: {error}");
    }
}

#[test]
fn programs_that_could_not_run_are_refused() {
    let cases = [
        ("r0 = 0", "past its end"),
        ("call start\nhalt", "calls itself"),
        ("ret", "without a call"),
        (".macro m\nm\n.end\nm", "too deep"),
        (".for i, 0, 2048\nr0 = 0\n.end\nhalt", "more than 2048 entries"),
    ];
    for (body, message) in cases {
        assert!(build(&format!("{COMMANDS}{body}")).err().unwrap().contains(message), "{body}");
    }
    assert!(build("").err().unwrap().contains("one for each command"));
}
