//! What the command says about itself.

use ovalis_testkit::{Need, Test};

use crate::sandbox::Sandbox;

pub const TESTS: &[Test] = &[
    ("help::every_command_has_an_example_and_a_section", &[], examples_and_sections),
    ("help::bash_completes", &[Need::Program("bash")], bash_completes),
    ("help::the_page_is_sound_roff", &[Need::Program("groff")], the_page_is_sound_roff),
    ("help::a_terminal_gets_hex_and_no_colour", &[Need::Program("script")], on_a_terminal),
];

/// The commands that have no commands below them.
fn leaves(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let help = sandbox.text(&format!("{path} --help"));
    let Some((_, list)) = help.split_once("Commands:\n") else { return vec![path.to_owned()] };
    let names = list.lines().map_while(|line| line.split_whitespace().next());
    let names = names.filter(|&name| name != "help");
    names.flat_map(|name| leaves(sandbox, &format!("{path} {name}"))).collect()
}

fn examples_and_sections() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.text("ovalis --version"), concat!("ovalis ", env!("CARGO_PKG_VERSION")));
    let (commands, page) = (leaves(&sandbox, "ovalis"), sandbox.text("ovalis man"));
    assert!(commands.len() > 20);
    for command in commands {
        let help = sandbox.text(&format!("{command} --help"));
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&command), "{command} has no example");
        assert!(page.contains(&command.to_uppercase()), "{command} is not in the manual");
    }
}

fn bash_completes() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis completions bash -o completions");
    let complete = "COMP_WORDS=(ovalis verify --sig) COMP_CWORD=2; _ovalis ovalis --sig verify";
    sandbox.write("script", format!(". ./completions; {complete}; echo \"${{COMPREPLY[@]}}\""));
    assert_eq!(sandbox.text("bash script"), "--signature --signature-only");
}

fn the_page_is_sound_roff() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis man -o page");
    let output = sandbox.output("groff -k -man -Tutf8 -ww -P-cbou page");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(String::from_utf8_lossy(&output.stdout).contains("--signature"));
}

/// `script` gives the command a terminal.
fn on_a_terminal() {
    let sandbox = Sandbox::new();
    let on_terminal = |arguments: &str| {
        let line = format!("'{}' {arguments}", crate::sandbox::OVALIS);
        let output =
            sandbox.command("script -q /dev/null -c").arg(line).env("NO_COLOR", "1").output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(on_terminal("point mul --curve P-256 hex:01").starts_with("046b17d1f2"));
    for arguments in ["--help", "verify --nonsense", "key absent", "curve list"] {
        let text = on_terminal(arguments);
        assert!(!text.is_empty() && !text.contains('\x1b'), "{text}");
    }
}
