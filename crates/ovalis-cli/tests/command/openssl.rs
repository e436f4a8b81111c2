//! Keys, signatures and secrets, exchanged both ways with the `openssl` command.

use ovalis_testkit::Test;

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("openssl::every_prime_curve", OPENSSL, || every_curve("prime")),
    ("openssl::every_binary_curve", OPENSSL, || every_curve("binary")),
    ("openssl::every_encoding", OPENSSL, every_encoding),
    ("openssl::a_curve_without_an_oid", OPENSSL, a_curve_without_an_oid),
    ("openssl::the_point_decides_wtls7", OPENSSL, the_point_decides_wtls7),
];

/// OpenSSL's curves whose field is of this kind. Its two Oakley groups have no OID and no prime
/// order, and it keeps SM2 keys for the SM2 schemes.
fn curves(sandbox: &Sandbox, field: &str) -> Vec<String> {
    let list = sandbox.text("openssl ecparam -list_curves");
    let rows = list.lines().filter_map(|line| line.split_once(':'));
    let rows = rows.filter(|(_, about)| about.ends_with(&format!("{field} field")));
    rows.map(|(name, _)| name.trim().to_owned()).filter(|name| name != "SM2").collect()
}

fn every_curve(field: &str) {
    let sandbox = Sandbox::new();
    let curves = curves(&sandbox, field);
    assert!(curves.len() >= 10, "{curves:?}");
    for curve in curves {
        let theirs = format!("-pkeyopt ec_paramgen_curve:{curve} -pkeyopt ec_param_enc:explicit");
        let ours = if curve.ends_with("wtls7") { "secp160r2" } else { &curve };
        sandbox.run(&format!("openssl genpkey -algorithm EC {theirs} -out theirs"));
        sandbox.run(&format!("ovalis keygen --legacy --force --curve {ours} -o ours"));
        exchange(&sandbox);

        // Their OID, and our numbers.
        sandbox.run(&format!("openssl ecparam -name {curve} -genkey -out theirs"));
        sandbox.run("ovalis key theirs --explicit --compressed --force -o copy");
        let check = "openssl pkey -check -in copy -pubout -ec_conv_form uncompressed -outform der";
        let point = sandbox.run("ovalis key theirs --public --format raw");
        assert!(sandbox.run(check).ends_with(&point), "{curve}");
    }
}

/// With the private keys `ours` and `theirs`.
fn exchange(sandbox: &Sandbox) {
    sandbox.run("ovalis key ours --public --compressed --force -o ours.pub");
    sandbox.run("ovalis sign --legacy --hash sha256 --key ours m -o sig");
    sandbox.run("openssl dgst -sha256 -verify ours.pub -signature sig m");
    sandbox.run("openssl dgst -sha256 -sign theirs -out sig m");
    sandbox.run("ovalis verify --legacy --hash sha256 --key theirs --signature sig m");
    sandbox.fails(
        "ovalis verify --legacy --hash sha256 --key ours.pub --signature sig m",
        1,
        "invalid",
    );

    assert_eq!(
        sandbox.run("ovalis derive --legacy --key ours --peer theirs"),
        sandbox.run("openssl pkeyutl -derive -inkey theirs -peerkey ours.pub")
    );
}

fn every_encoding() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl ecparam -name brainpoolP384r1 -genkey -out key");
    sandbox.run("openssl pkey -in key -pubout -out public");
    let spki = sandbox.read("public");
    for points in ["uncompressed", "compressed", "hybrid"] {
        for parameters in ["named_curve", "explicit"] {
            for form in ["pem", "der"] {
                let ec = format!("openssl ec -in key -conv_form {points} -param_enc {parameters}");
                sandbox.run(&format!("{ec} -outform {form} -out sec1"));
                sandbox.run(&format!("{ec} -outform {form} -pubout -out spki"));
                sandbox.run(&format!("openssl pkcs8 -topk8 -nocrypt -in sec1 -inform {form} -outform {form} -out pkcs8"));
                for file in ["sec1", "spki", "pkcs8"] {
                    assert_eq!(sandbox.run(&format!("ovalis key {file} --public")), spki);
                }
            }
        }
    }
    sandbox.run("openssl ec -in key -no_public -out short");
    assert_eq!(sandbox.run("ovalis key short --public"), spki);

    // What is written is what OpenSSL writes, byte for byte.
    for (ours, theirs) in [
        ("", "pkey"),
        ("--format der", "pkcs8 -topk8 -nocrypt -outform der"),
        ("--format sec1", "ec"),
        ("--format sec1-der --compressed", "ec -outform der -conv_form compressed"),
        ("--public --format der --compressed", "ec -pubout -outform der -conv_form compressed"),
        ("--public --explicit", "ec -pubout -param_enc explicit"),
    ] {
        let theirs = sandbox.run(&format!("openssl {theirs} -in key"));
        assert_eq!(sandbox.run(&format!("ovalis key key {ours}")), theirs, "{ours}");
    }
}

fn a_curve_without_an_oid() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis curve show numsp256d1 --format pem -o curve");
    sandbox.run("openssl ecparam -check -in curve -genkey -out theirs");
    sandbox.run("ovalis keygen --curve curve -o ours");
    exchange(&sandbox);
}

fn the_point_decides_wtls7() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl ecparam -name wap-wsg-idm-ecid-wtls7 -genkey -noout -out theirs");
    sandbox.run("ovalis key theirs --curve secp160r2");
    sandbox.fails("ovalis key theirs --curve secp160r1", 2, "not on secp160r1");

    sandbox.run("openssl ec -in theirs -no_public -out short");
    sandbox.fails("ovalis key short", 2, "secp160r1 or secp160r2");
    assert_eq!(sandbox.run("ovalis key short --curve secp160r2"), sandbox.run("ovalis key theirs"));

    // The generator of secp160r1, under that OID.
    let point = sandbox.text("ovalis point mul --curve secp160r1 hex:01 --hex");
    let spki = format!("hex:303e301006072a8648ce3d02010605672b010407032a00{point}");
    assert_eq!(
        sandbox.run(&format!("ovalis key {spki}")),
        sandbox.run("ovalis key hex:01 --curve secp160r1 --public")
    );
}
