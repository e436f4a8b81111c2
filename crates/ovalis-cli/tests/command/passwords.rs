//! A key that came locked leaves locked.

use ovalis_testkit::Test;

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("passwords::a_locked_key_stays_locked", OPENSSL, a_locked_key_stays_locked),
    (
        "passwords::a_file_is_also_read_as_openssl_reads_it",
        OPENSSL,
        a_file_is_also_read_as_openssl_reads_it,
    ),
];

fn locked(algorithm: &str, password: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pw", password);
    sandbox.run(&format!("openssl genpkey -algorithm {algorithm} -out open"));
    sandbox.run("openssl pkcs8 -topk8 -in open -passout file:pw -out locked");
    sandbox
}

fn a_locked_key_stays_locked() {
    let sandbox = locked("X25519", b"word\n");
    let key = "ovalis key locked --password-file pw";
    for line in
        [format!("{key} --format der"), "ovalis key open --password-file pw --format der".into()]
    {
        sandbox.write("again", sandbox.run(&line));
        sandbox.fails("ovalis key again", 2, "needs its password");
        assert_eq!(
            sandbox.run("openssl pkey -inform der -in again -passin file:pw"),
            sandbox.read("open")
        );
    }
    for format in ["hex", "raw", "jwk", "cose", "c", "rust", "javacard"] {
        sandbox.fails(&format!("{key} --format {format}"), 2, "--no-password");
        let open = sandbox.run(&format!("ovalis key open --format {format}"));
        assert_eq!(sandbox.run(&format!("{key} --format {format} --no-password")), open);
    }
    assert_eq!(sandbox.run(&format!("{key} --no-password")), sandbox.read("open"));
    assert_eq!(
        sandbox.run(&format!("{key} --public")),
        sandbox.run("openssl pkey -in open -pubout")
    );
    sandbox.fails(&format!("{key} --no-password --encrypt"), 2, "contradicts");

    let convert =
        "ovalis curve convert Curve25519 --to weierstrass --key locked --password-file pw";
    assert!(sandbox.text(convert).starts_with("-----BEGIN ENCRYPTED"));
    sandbox.fails(&format!("{convert} --format hex"), 2, "--no-password");
}

fn a_file_is_also_read_as_openssl_reads_it() {
    for password in ["word\r\n", "\u{feff}word\n"] {
        let sandbox = locked("Ed25519", password.as_bytes());
        assert!(sandbox.text("ovalis inspect locked --password-file pw").contains("Ed25519"));
        sandbox.run("ovalis key locked --password-file pw -o again");
        assert_eq!(sandbox.run("openssl pkey -in again -passin file:pw"), sandbox.read("open"));
        sandbox.write("pw", password.replace("word", "ward"));
        sandbox.fails("ovalis key locked --password-file pw", 2, "password is wrong");
    }
}
