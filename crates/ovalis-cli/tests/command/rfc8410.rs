//! Ed25519, Ed448, X25519 and X448 keys.

use ovalis_testkit::Test;

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("rfc8410::with_openssl", OPENSSL, with_openssl),
    ("rfc8410::variants_are_kept_apart", &[], variants_are_kept_apart),
    ("rfc8410::bare_keys", &[], bare_keys),
    ("rfc8410::misuse_is_named", &[], misuse_is_named),
];

fn with_openssl() {
    let sandbox = Sandbox::new();
    sandbox.write("long", vec![7; 1 << 20]);
    for name in ["Ed25519", "Ed448", "X25519", "X448"] {
        sandbox.run(&format!("openssl genpkey -algorithm {name} -out theirs"));
        sandbox.run(&format!("ovalis keygen --curve {name} --force -o ours"));
        assert_eq!(sandbox.run("ovalis key theirs"), sandbox.read("theirs"));
        sandbox.run("openssl pkey -in ours -pubout -out public");
        assert_eq!(sandbox.run("ovalis key ours --public"), sandbox.read("public"));
        if name.starts_with('X') {
            assert_eq!(
                sandbox.run("ovalis derive --key ours --peer theirs"),
                sandbox.run("openssl pkeyutl -derive -inkey theirs -peerkey public")
            );
            continue;
        }
        for message in ["m", if name == "Ed25519" { "long" } else { "public" }] {
            sandbox
                .run(&format!("openssl pkeyutl -sign -rawin -inkey ours -in {message} -out sig"));
            assert_eq!(
                sandbox.run(&format!("ovalis sign --key ours {message}")),
                sandbox.read("sig")
            );
            sandbox.run(&format!("ovalis verify --key public --signature sig {message}"));
            sandbox.fails(
                &format!("ovalis verify --key theirs --signature sig {message}"),
                1,
                "invalid",
            );
        }
    }
}

fn variants_are_kept_apart() {
    let sandbox = Sandbox::new();
    let variants = ["", "--context foo", "--ph", "--ph --context hex:666f6f"];
    for name in ["Ed448", "Ed25519"] {
        sandbox.run(&format!("ovalis keygen --curve {name} --force -o key"));
        for signed in variants {
            sandbox.run(&format!("ovalis sign --key key {signed} --hex m -o sig"));
            for checked in variants {
                let output =
                    sandbox.output(&format!("ovalis verify --key key --signature sig {checked} m"));
                assert_eq!(
                    output.status.code(),
                    Some((signed != checked).into()),
                    "{signed}; {checked}"
                );
            }
        }
    }
    sandbox.write("digest", &*ovalis::Hash::SHA512.digest(&sandbox.read("m")));
    sandbox.run("ovalis verify --key key --signature sig --prehashed --context foo digest");
}

fn bare_keys() {
    let sandbox = Sandbox::new();
    for name in ["Ed25519", "Ed448", "X25519", "X448"] {
        sandbox.run(&format!("ovalis keygen --curve {name} --force -o key"));
        for (kind, option) in [("private", ""), ("public", "--public")] {
            let hex = sandbox.text(&format!("ovalis key key {option} --format hex"));
            let bare = format!("ovalis key hex:{hex} --curve {name}");
            assert_eq!(
                sandbox.run(&format!("{bare} --bare {kind}")),
                sandbox.run(&format!("ovalis key key {option}"))
            );
            sandbox.fails(&bare, 2, "--bare");
            sandbox.fails(
                &format!("ovalis key hex:{hex}010101 --curve {name} --bare {kind}"),
                2,
                "bytes",
            );
        }
    }
    let base = format!("hex:58{}", "66".repeat(31));
    assert_eq!(
        sandbox.run(&format!("ovalis point mul --curve Ed25519 hex:07 {base}")),
        sandbox.run("ovalis point mul --curve Ed25519 hex:07")
    );
}

fn misuse_is_named() {
    let sandbox = Sandbox::new();
    for (name, file) in [("Ed25519", "ed"), ("X25519", "x"), ("P-256", "p")] {
        sandbox.run(&format!("ovalis keygen --curve {name} -o {file}"));
    }
    let zeros = format!("hex:{}", "00".repeat(32));
    for (line, cause) in [
        ("sign --key x m", "no signatures"),
        ("sign --key ed --hash sha256 m", "own hash function"),
        ("sign --key ed --prehashed m", "has 64"),
        ("sign --key p --context foo m", "only EdDSA"),
        ("derive --key ed --peer ed", "cannot agree"),
        ("derive --key x --peer ed", "Ed25519"),
        (&format!("derive --key x --peer {zeros}"), "small order"),
        (&format!("verify --curve Ed25519 --key {zeros} --signature hex:00 m"), "small order"),
        ("key ed --format sec1", "no SEC 1 form"),
        ("key x --explicit", "no explicit form"),
    ] {
        sandbox.fails(&format!("ovalis {line}"), 2, cause);
    }
}
