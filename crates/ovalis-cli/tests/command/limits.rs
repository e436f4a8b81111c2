//! Input past a limit, and output that cannot be finished.

use std::io::{Read, Write};
use std::process::Stdio;

use ovalis_keys::armor::to_hex;
use ovalis_testkit::Test;

use crate::sandbox::{OPENSSL, OVALIS, Sandbox};

pub const TESTS: &[Test] = &[
    ("limits::endless_input", &[], endless_input),
    ("limits::nesting_and_counts", &[], nesting_and_counts),
    ("limits::the_advisors_counts", &[], the_advisors_counts),
    ("limits::numbers", &[], numbers),
    ("limits::password_hashes", &[], password_hashes),
    ("limits::a_long_message", OPENSSL, a_long_message),
    ("limits::a_long_pipe", &[], a_long_pipe),
    ("limits::a_full_disk", &[], a_full_disk),
    ("limits::a_closed_pipe_and_an_interrupt", &[], a_closed_pipe_and_an_interrupt),
    ("limits::out_of_memory", &[], out_of_memory),
];

/// Runs the command after a `ulimit`, and gives its status and standard error.
fn limited(sandbox: &Sandbox, ulimit: &str, arguments: &str) -> (Option<i32>, String) {
    let script = format!("ulimit {ulimit}; exec \"$0\" {arguments}");
    let output = sandbox.command("sh -c").args([&script, OVALIS]).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

/// Within 100 MiB of data.
#[track_caller]
fn refused(sandbox: &Sandbox, arguments: &str, cause: &str) {
    let (status, error) = limited(sandbox, "-d 102400", arguments);
    assert!(status == Some(2) && error.contains(cause), "{arguments}: {status:?} {error}");
}

fn der(tag: u8, content: &str) -> String {
    match content.len() / 2 {
        len @ ..0x80 => format!("{tag:02x}{len:02x}{content}"),
        len @ ..0x100 => format!("{tag:02x}81{len:02x}{content}"),
        len => format!("{tag:02x}82{len:04x}{content}"),
    }
}

fn endless_input() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    for arguments in [
        "key -",
        "inspect -",
        "keygen --curve -",
        "keygen --curve P-256 --password-file -",
        "point mul --curve P-256 -",
        "verify --key key --signature - m",
        "verify --key key -",
        "verify --batch - --threads 2 -o report",
        "derive --key key --peer -",
        "encrypt --key key --info - m",
    ] {
        refused(&sandbox, &format!("{arguments} </dev/zero"), "limit of 1 MiB");
    }
    refused(
        &sandbox,
        "sign --key key --prehashed - </dev/zero",
        "for a digest; leave out --prehashed",
    );

    sandbox.run("ovalis keygen --curve Ed25519 -o ed25519");
    std::fs::File::create(sandbox.path("large")).unwrap().set_len(2 << 30).unwrap();
    refused(&sandbox, "sign --key ed25519 large", "1 GiB for plain EdDSA; --ph has no limit");
    refused(&sandbox, "encrypt --key key large", "limit of 256 MiB");
    refused(&sandbox, "decrypt --key key large", "limit of 513 MiB");
    // The pipe is encrypted as it is read, which takes a minute in a build without optimisation.
    if ovalis_testkit::thorough("the limit on a long pipe") {
        refused(&sandbox, "decrypt --key key - </dev/zero", "limit of 257 MiB for a pipe");
    }
}

fn nesting_and_counts() {
    let sandbox = Sandbox::new();
    let key = sandbox.text("ovalis key hex:01 --curve P-256 --public");
    let nested_der = (0..5000).fold(String::new(), |inner, _| der(0x30, &inner));
    for (content, cause) in [
        (format!("{{\"kty\":\"EC\",\"a\":{}", "[".repeat(500_000)), "JWK"),
        (format!("a401022001{}", "81".repeat(50_000)), "COSE"),
        (nested_der, "unsupported"),
        (format!("{key}\n").repeat(1001), "limit of 1000"),
    ] {
        sandbox.write("key", content);
        refused(&sandbox, "key key", cause);
    }
}

fn the_advisors_counts() {
    let sandbox = Sandbox::new();
    let devices: String = (0..1001).map(|n| format!("{{\"device\":\"{n}\"}},")).collect();
    for (command, content, cause) in [
        ("fit", "1,".repeat(4_000_000), "1000000 cells"),
        ("advise", "[[step]]\nbytes = 1\n".repeat(13_000), "1000 [[step]]"),
        ("advise", "#".repeat(300_000), "256 KiB"),
        ("device import", format!("[{}0]", "{},".repeat(1_000_000)), "100000 records"),
        ("device import", format!("[{}]", devices.trim_end_matches(',')), "1000 devices"),
    ] {
        sandbox.write("file", content);
        refused(&sandbox, &format!("{command} file"), cause);
    }
}

fn numbers() {
    let sandbox = Sandbox::new();
    let huge = der(2, &"7f".repeat(60_000));
    sandbox.write("rsa", der(0x30, &format!("{huge}0203010001")));
    refused(&sandbox, "key rsa", "unsupported");
    refused(&sandbox, "keygen --rsa 1000000", "unsupported");

    let prime = format!("06072a8648ce3d0101{huge}");
    let binary =
        format!("06072a8648ce3d0102{}", der(0x30, "02047fffffff06092a8648ce3d01020302020101"));
    for field in [prime, binary] {
        sandbox.write(
            "curve",
            der(0x30, &format!("020101{}3006040101040101040104020105", der(0x30, &field))),
        );
        refused(&sandbox, "keygen --curve curve", "unsupported");
    }
}

/// Each is refused before the password is asked for.
fn password_hashes() {
    let sandbox = Sandbox::new();
    let (pbkdf2, scrypt) = ("06092a864886f70d01050c", "06092b06010401da47040b");
    let aes = format!("060960864801650304012a{}", der(4, &"00".repeat(16)));
    for (kdf, costs, cipher, cause) in [
        (pbkdf2, "02047fffffff", aes.as_str(), "PBKDF2 iterations"),
        (scrypt, "020440000000020108020101", &aes, "scrypt memory"),
        (scrypt, "0202400002010802027fff", &aes, "scrypt steps"),
        (scrypt, "020100020108020101", &aes, "out of range"),
        (pbkdf2, "020101", "06082a864886f70d0307040100", "structure"),
    ] {
        let kdf =
            der(0x30, &format!("{kdf}{}", der(0x30, &format!("04080102030405060708{costs}"))));
        let parameters = der(0x30, &format!("{kdf}{}", der(0x30, cipher)));
        let algorithm = der(0x30, &format!("06092a864886f70d01050d{parameters}"));
        sandbox.write("key", der(0x30, &format!("{algorithm}{}", der(4, &"00".repeat(48)))));
        refused(&sandbox, "key key", cause);
    }
    let string = |bytes: &[u8]| format!("{:08x}{}", bytes.len(), to_hex(bytes));
    let public = sandbox.text("ovalis key hex:01 --curve P-256 --public --format ssh");
    let public = ovalis_keys::armor::remove(public.split(' ').nth(1).unwrap().as_bytes()).unwrap();
    let rounds = [&[0, 0, 0, 4, 1, 2, 3, 4][..], &100_000u32.to_be_bytes()].concat();
    let head = [&b"aes256-ctr"[..], b"bcrypt", &rounds].map(string).concat();
    let magic = to_hex(b"openssh-key-v1\0");
    sandbox.write("key", format!("{magic}{head}00000001{}{}", string(&public), string(&[0; 32])));
    refused(&sandbox, "key key", "bcrypt rounds");
}

/// The message is four times the memory allowed.
fn a_long_message() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    std::fs::File::create(sandbox.path("long")).unwrap().set_len(64 << 20).unwrap();
    assert_eq!(
        limited(&sandbox, "-d 16384", "sign --key key long -o sig"),
        (Some(0), String::new())
    );
    sandbox.run("openssl dgst -sha256 -prverify key -signature sig long");
}

/// Past 16 MiB a pipe goes through a file.
fn a_long_pipe() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    let mut message = vec![7; 16 << 20];
    message.extend(ovalis_testkit::SeededRng(1).bytes(200_000));
    sandbox.write("long", &message);
    let encrypt = "encrypt --key key --scheme hpke - -o sealed <long";
    assert_eq!(limited(&sandbox, "-c 0", encrypt), (Some(0), String::new()));
    assert!(sandbox.run("ovalis decrypt --key key --scheme hpke sealed") == message);

    let mut command = sandbox.command("ovalis encrypt --key key -");
    let long = std::fs::File::open(sandbox.path("long")).unwrap();
    let error = command.stdin(long).env("TMPDIR", "absent").output().unwrap().stderr;
    assert!(String::from_utf8(error).unwrap().contains("set TMPDIR"));
}

fn files(sandbox: &Sandbox) -> usize {
    std::fs::read_dir(sandbox.path("")).unwrap().count()
}

/// A limit on file size stands in for the disk.
fn a_full_disk() {
    let sandbox = Sandbox::new();
    for name in ["m", "new"] {
        let (status, error) = limited(&sandbox, "-f 1", &format!("curve list -o {name}"));
        assert!(status == Some(2) && error.contains("cannot write"), "{error}");
    }
    assert_eq!((sandbox.read("m"), files(&sandbox)), (b"a message".to_vec(), 1));
    assert_eq!(limited(&sandbox, "-f 1", "curve list >/dev/full").0, Some(2));
}

fn a_closed_pipe_and_an_interrupt() {
    let sandbox = Sandbox::new();
    sandbox.write("batch", "x\n".repeat(100_000));
    let mut command = sandbox.command("ovalis verify --batch batch");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(2), &b""[..]));

    let mut command = sandbox.command("ovalis verify --batch - -o m");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the command is at work once this returns.
    child.stdin.as_mut().unwrap().write_all(&sandbox.read("batch")).unwrap();
    let open_pipe = child.stdin.take();
    sandbox.command("sh -c").arg(format!("kill {}", child.id())).status().unwrap();
    assert!(!child.wait().unwrap().success());
    drop(open_pipe);
    assert_eq!((sandbox.read("m"), files(&sandbox)), (b"a message".to_vec(), 2));
}

/// Each input is within its limit, and too large for the memory.
fn out_of_memory() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve Ed25519 -o ed25519");
    sandbox.run("ovalis keygen --curve P-256 -o key");
    std::fs::File::create(sandbox.path("large")).unwrap().set_len(200 << 20).unwrap();
    for command in ["sign --key ed25519", "encrypt --key key", "decrypt --key key"] {
        refused(&sandbox, &format!("{command} large -o m"), "out of memory");
    }
    assert_eq!((sandbox.read("m"), files(&sandbox)), (b"a message".to_vec(), 4));
}
