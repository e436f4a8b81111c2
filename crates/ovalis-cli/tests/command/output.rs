//! What an output may replace, who may read it, and what is left when it is cut short.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Output};

use ovalis_testkit::{Need, SeededRng, Test};

use crate::sandbox::{OPENSSL, OVALIS, Sandbox};

const STRACE: &[Need] = &[Need::Program("strace")];

pub const TESTS: &[Test] = &[
    ("output::inputs_are_kept", &[], inputs_are_kept),
    ("output::inputs_are_kept_under_other_names", &[], other_names),
    ("output::two_outputs_need_two_files", &[], two_outputs),
    ("output::our_keys_are_kept", &[], our_keys),
    ("output::foreign_and_damaged_keys_are_kept", OPENSSL, foreign_keys),
    ("output::a_compressed_key_is_kept", &[Need::Program("gzip")], compressed_key),
    ("output::a_read_only_file_is_kept", &[], read_only),
    ("output::earlier_results_are_replaced", &[], earlier_results),
    ("output::secrets_are_for_their_owner", &[], secrets),
    ("output::a_key_in_place_of_a_path_is_not_echoed", &[], pasted_keys),
    ("output::a_killed_write_leaves_nothing", STRACE, a_killed_write),
    ("output::a_hangup_under_nohup_is_ignored", STRACE, nohup),
];

/// With a private key in `key`, and a message to it in `c`.
fn with_key() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    sandbox.run("ovalis encrypt --key key m -o c");
    sandbox
}

/// The command leaves the file alone, and replaces it with `--force`. Then the file is put back.
#[track_caller]
fn needs_force(sandbox: &Sandbox, line: &str, name: &str, cause: &str) {
    let before = sandbox.read(name);
    assert!(sandbox.fails(line, 2, cause).contains("--force"));
    assert_eq!(sandbox.read(name), before, "{line}");
    sandbox.run(&format!("{line} --force"));
    assert_ne!(sandbox.read(name), before, "{line}");
    fs::set_permissions(sandbox.path(name), Permissions::from_mode(0o644)).unwrap();
    sandbox.write(name, before);
}

#[track_caller]
fn is_kept(sandbox: &Sandbox, name: &str) {
    needs_force(sandbox, &format!("ovalis sign --key key m -o {name}"), name, "a key");
}

fn inputs_are_kept() {
    let sandbox = with_key();
    sandbox.write("words", "some words, as many as a pre-shared key needs\n");
    sandbox.write("mine.toml", sandbox.run("ovalis advise pace --show"));
    sandbox.write("table.csv", "bits,ms\n512,10\n1024,41\n2048,160\n4096,650\n");
    for (arguments, name) in [
        ("sign --key key m -o m", "m"),
        ("decrypt --key key c --output=c", "c"),
        ("--password-file words sign --key key m -o words", "words"),
        ("encrypt --key key --scheme hpke --psk words --psk-id hex:01 m -o words", "words"),
        ("encrypt --key key --info words m -o words", "words"),
        ("advise mine.toml --csv mine.toml", "mine.toml"),
        ("advise mine.toml --html mine.toml", "mine.toml"),
        ("fit table.csv --html table.csv", "table.csv"),
    ] {
        needs_force(&sandbox, &format!("ovalis {arguments}"), name, "is an input too");
    }
    sandbox.write("k", "02");
    needs_force(&sandbox, "ovalis point -o k mul --curve P-256 k", "k", "is an input too");
}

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

fn two_outputs() {
    let sandbox = Sandbox::new();
    for outputs in ["--html new --csv ./new", "--html m -o m --force"] {
        sandbox.fails(&format!("ovalis advise pace {outputs}"), 2, "its own file");
    }
    assert!(!sandbox.path("new").exists());
}

fn our_keys() {
    let sandbox = with_key();
    let bare = ["hex", "raw", "c", "rust", "javacard"];
    let contained = ["pem", "der", "jwk", "cose"];
    for curve in ["secp112r1 --legacy", "P-256", "sect571r1", "Ed25519", "X448"] {
        sandbox.run(&format!("ovalis keygen --curve {curve} -o new --force"));
        for format in bare.iter().chain(&contained) {
            for half in ["", "--public"] {
                let key = sandbox.run(&format!("ovalis key new --legacy --format {format} {half}"));
                sandbox.write("old", key);
                is_kept(&sandbox, "old");
            }
        }
    }
    sandbox.run("ovalis keygen --curve P-256 --format ssh -o ssh");
    assert_eq!(mode(&sandbox, "ssh"), 0o600);
    is_kept(&sandbox, "ssh");
    // A key replaces nothing at all.
    needs_force(&sandbox, "ovalis keygen --curve P-256 -o m", "m", "exists");
}

fn foreign_keys() {
    let sandbox = with_key();
    sandbox.run("openssl req -x509 -key key -subj /CN=a -out certificate");
    let pkcs12 = sandbox.run("openssl pkcs12 -export -inkey key -in certificate -passout pass:a");
    let der = sandbox.run("openssl genpkey -algorithm RSA -outform DER");
    let hex = sandbox.text("ovalis key key --format hex");
    let point = sandbox.run("ovalis key key --public --format raw");
    let items = sandbox.run("ovalis key key --format raw").into_iter();
    let items: Vec<_> = items.map(|byte| format!("{byte:#04x}")).collect();
    for content in [
        pkcs12,
        der[..der.len() / 2].to_vec(),
        sandbox.read("key")[30..].to_vec(),
        sandbox.run("openssl pkey -in key -text -noout"),
        sandbox.run("openssl enc -aes-128-cbc -pbkdf2 -in key -pass pass:a"),
        sandbox.run("ovalis inspect key --show-secret"),
        sandbox.run("ovalis inspect key --show-secret --json"),
        [point, sandbox.run("ovalis key key --format raw")].concat(),
        format!("{:?}", sandbox.run("ovalis key key --format raw")).into(),
        format!("# The signer\n{hex}\n").into(),
        format!("PORT=80\nPRIVATE_KEY=0x{hex}\n").into(),
        format!("static const char d[] = {{ {} }};\n", items.join(", ")).into(),
    ] {
        sandbox.write("old", content);
        is_kept(&sandbox, "old");
    }
    sandbox.write("store.bks", SeededRng(1).bytes(900));
    is_kept(&sandbox, "store.bks");
}

fn compressed_key() {
    let sandbox = with_key();
    sandbox.run("ovalis keygen --rsa 2048 -o rsa");
    sandbox.run("gzip rsa");
    is_kept(&sandbox, "rsa.gz");
}

fn read_only() {
    let sandbox = with_key();
    sandbox.write("old", "words\n");
    let set_mode = |mode| fs::set_permissions(sandbox.path("old"), Permissions::from_mode(mode));
    set_mode(0o444).unwrap();
    needs_force(&sandbox, "ovalis curve list -o old", "old", "is read-only");

    // Root reads it all the same, and finds the key.
    sandbox.write("old", sandbox.read("key"));
    set_mode(0o200).unwrap();
    sandbox.fails("ovalis curve list -o old", 2, "a key; add --force");
}

fn earlier_results() {
    let sandbox = with_key();
    sandbox.run("ovalis keygen --curve Ed25519 -o ed25519");
    sandbox.run("ovalis keygen --curve X25519 -o x25519");
    let len =
        if ovalis_testkit::thorough("replacing a result of 2 MiB") { 2 << 20 } else { 1 << 14 };
    sandbox.write("long", SeededRng(1).bytes(len));
    sandbox.run("ovalis encrypt --key key long -o long.enc");
    for arguments in [
        "sign --key key m -o out",
        "sign --key key m --hex -o out",
        "sign --key ed25519 m -o out.sig",
        "sign --key ed25519 m --hex -o signature",
        "encrypt --key key m -o out",
        "encrypt --key key m --hex -o out",
        "encrypt --key x25519 --scheme hpke m -o out.enc",
        "decrypt --key key c -o out",
        "decrypt --key key long.enc -o out",
        "curve list -o out",
        "curve show P-256 -o out",
        "curve show P-256 --format javacard -o out",
        "schemes botan -o out",
        "device list --json -o out",
        "device show J3R180 --json --full -o out",
        "advise pace --full -o out",
        "advise pace --json -o out",
        "advise pace --html out",
        "advise pace --csv out",
        "completions bash -o out",
        "man -o out",
    ] {
        for _ in 0..2 {
            sandbox.run(&format!("ovalis {arguments}"));
        }
    }
    for old in [
        "",
        "old",
        "the old content of this file",
        "one line\nand another\n",
        "[table]\nsize = 1\n",
    ] {
        sandbox.write("out", old);
        sandbox.run("ovalis decrypt --key key c -o out");
        assert_eq!(sandbox.read("out"), b"a message");
    }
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

fn pasted_keys() {
    let sandbox = with_key();
    let key = |format| {
        sandbox.text(&format!("ovalis key hex:{} --curve P-256 {format}", "a7c1".repeat(16)))
    };
    let pem = key("");
    let body: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let secrets = [
        pem,
        body,
        key("--format hex"),
        format!("hex:{}z", key("--format hex")),
        key("--format jwk"),
        // RFC 8037, A.1: in base64url and base64, and as decimal bytes.
        "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A".into(),
        "nWGxne/9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A=".into(),
        "[157,97,177,157,239,253,90,96,186,132,74,244,146,236,44,196,68,73,197,105]".into(),
    ];
    for template in [
        "@",
        "key @",
        "key key @",
        "key key --format @",
        "sign m --key @",
        "sign m --key=@",
        "sign m --key key --hash @",
        "keygen --curve @",
        "keygen --rsa @",
        "keygen --curve P-256 --password-file @",
        "encrypt --key key m --scheme @",
        "point mul --curve P-256 hex:01 @",
        "advise @",
        "fit @",
        "device import @",
        "device show @",
    ] {
        for secret in &secrets {
            let arguments = template.split(' ').map(|word| word.replace('@', secret));
            let Output { status, stderr, .. } =
                sandbox.command("ovalis").args(arguments).output().unwrap();
            let error = String::from_utf8(stderr).unwrap();
            assert_eq!(status.code(), Some(2), "{template}: {error}");
            let is_echoed = |piece: &[u8]| error.contains(str::from_utf8(piece).unwrap());
            assert!(!secret.as_bytes().windows(12).any(is_echoed), "{template}: {error}");
        }
    }
    sandbox.fails("ovalis key Keys/ProductionSigningKey2024.pem", 2, "ProductionSigningKey2024");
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
