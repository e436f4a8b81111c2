//! Links, who may read an output, and what is left when it is cut short.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use ovalis_testkit::{Need, Test};

use crate::output::with_key;
use crate::sandbox::{OVALIS, Sandbox};

const STRACE: &[Need] = &[Need::Program("strace")];

pub const TESTS: &[Test] = &[
    ("output::inputs_are_kept_under_other_names", &[], other_names),
    ("output::an_unreadable_file_is_kept", &[], unreadable),
    ("output::secrets_are_for_their_owner", &[], secrets),
    ("output::a_killed_write_leaves_nothing", STRACE, a_killed_write),
    ("output::a_hangup_under_nohup_is_ignored", STRACE, nohup),
];

fn other_names() {
    let sandbox = with_key();
    symlink("m", sandbox.path("soft")).unwrap();
    symlink(".", sandbox.path("here")).unwrap();
    fs::hard_link(sandbox.path("m"), sandbox.path("hard")).unwrap();
    for names in ["m -o soft", "soft -o m", "m -o hard", "m -o here/m", "./m -o m"] {
        sandbox.fails(&format!("ovalis sign --key key {names}"), 2, "is an input too");
    }
    for input in ["-", "/dev/stdin"] {
        let mut command = sandbox.command(&format!("ovalis sign --key key {input} -o m"));
        let output = command.stdin(File::open(sandbox.path("m")).unwrap()).output().unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains("is an input too"));
    }
    fs::create_dir(sandbox.path("data")).unwrap();
    sandbox.write("data/card.csv", "a table\n");
    sandbox.fails("ovalis device list --data data -o data/card.csv", 2, "is an input too");
    assert_eq!(sandbox.read("m"), b"a message");
}

fn unreadable() {
    let sandbox = with_key();
    // Root reads it all the same, and finds the key.
    sandbox.write("old", sandbox.read("key"));
    fs::set_permissions(sandbox.path("old"), Permissions::from_mode(0o200)).unwrap();
    sandbox.fails("ovalis curve list -o old", 2, "a key; add --force");
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777
}

fn secrets() {
    let sandbox = with_key();
    let shell = |line: String| {
        let script = format!("umask 022; exec \"$0\" {line}");
        assert!(sandbox.command("sh -c").args([&script, OVALIS]).status().unwrap().success());
    };
    shell("point mul --curve P-256 hex:02 -o point".into());
    assert_eq!(mode(&sandbox, "point"), 0o644);
    for arguments in [
        "point mul --curve P-256 hex:03 point",
        "point add --curve P-256 point point",
        "curve convert P-256 --to weierstrass --back point",
        "derive --key key --peer key",
        "decrypt --key key c",
        "inspect key --show-secret",
        "key key --format jwk",
        "keygen --curve P-256 --format ssh",
    ] {
        for to in ["-o new", "-o old --force", ">new", "-o /dev/stdout >new"] {
            sandbox.write("old", "words");
            shell(format!("{arguments} {to}"));
            let name = if to.contains("old") { "old" } else { "new" };
            assert_eq!(mode(&sandbox, name), 0o600, "{arguments} {to}");
            fs::remove_file(sandbox.path(name)).unwrap();
        }
    }
}

/// Decrypts to `out/plain`. The signal comes once the plaintext is written, and before it is named.
fn signalled(sandbox: &Sandbox, launcher: &str, signal: &str) -> ExitStatus {
    let strace = format!("strace -o /dev/null -e trace=fsync -e inject=fsync:signal={signal}");
    let mut command = sandbox.command(&format!("{launcher} {strace}"));
    command.arg(OVALIS).args("decrypt --key key c -o out/plain".split(' '));
    command.output().unwrap().status
}

fn a_killed_write() {
    let sandbox = with_key();
    fs::create_dir(sandbox.path("out")).unwrap();
    let files = || fs::read_dir(sandbox.path("out")).unwrap().count();
    for existing in [0, 1] {
        for (signal, number) in [("KILL", 9), ("QUIT", 3), ("TERM", 15)] {
            let status = signalled(&sandbox, "env --default-signal", signal);
            assert_eq!((status.signal(), files()), (Some(number), existing));
        }
        assert!(existing == 0 || sandbox.read("out/plain") == b"old");
        sandbox.write("out/plain", "old");
    }
}

fn nohup() {
    let sandbox = with_key();
    fs::create_dir(sandbox.path("out")).unwrap();
    assert_eq!(signalled(&sandbox, "env --default-signal", "HUP").signal(), Some(1));
    assert!(signalled(&sandbox, "nohup", "HUP").success());
    assert_eq!(sandbox.read("out/plain"), b"a message");
}
