//! A key's own restrictions choose the defaults, bind every use, and survive conversion.

use ovalis_testkit::Test;
use serde_json::{Value, json};

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("restrictions::pss_parameters", OPENSSL, pss_parameters),
    ("restrictions::alg", OPENSSL, alg),
    ("restrictions::use_and_key_ops", &[], use_and_key_ops),
    ("restrictions::conversion", &[], conversion),
];

/// Writes `bound`: the JWK of `key` with more members.
fn bind(sandbox: &Sandbox, members: Value) {
    let mut key = jwk(sandbox, "key");
    key.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    sandbox.write("bound", key.to_string());
}

fn jwk(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_slice(&sandbox.run(&format!("ovalis key {arguments} --format jwk"))).unwrap()
}

/// OpenSSL holds signatures to the same parameters, and must write the same bytes.
fn pss_parameters() {
    let sandbox = Sandbox::new();
    let generate = "openssl genpkey -algorithm RSA-PSS -pkeyopt rsa_keygen_bits:2048 -out bound";
    let own = "-pkeyopt rsa_pss_keygen_";
    for (parameters, hash) in [
        (String::new(), "sha256"),
        (format!("{own}md:sha256"), "sha256"),
        (format!("{own}md:sha384 {own}mgf1_md:sha224 {own}saltlen:40"), "sha384"),
    ] {
        sandbox.run(&format!("{generate} {parameters}"));
        assert_eq!(sandbox.run("ovalis key bound"), sandbox.read("bound"));
        assert_eq!(
            sandbox.run("ovalis key bound --public"),
            sandbox.run("openssl pkey -in bound -pubout")
        );
        sandbox.run("ovalis sign --key bound m -o sig");
        sandbox.run(&format!("openssl dgst -{hash} -prverify bound -signature sig m"));
        sandbox.run(&format!("openssl dgst -{hash} -sign bound -out sig m"));
        assert_eq!(sandbox.text("ovalis verify --key bound --signature sig m"), "valid");

        sandbox.fails("ovalis sign --key bound m --padding pkcs1", 2, "restricted to RSASSA-PSS");
        sandbox.fails("ovalis encrypt --key bound m", 2, "restricted to RSASSA-PSS");
        sandbox.fails("ovalis decrypt --key bound --scheme nopad sig", 2, "restricted");
        for format in ["pkcs1", "ssh", "jwk", "cose", "c"] {
            sandbox.fails(&format!("ovalis key bound --format {format}"), 2, "--unrestricted");
        }
        sandbox.write("free", sandbox.run("ovalis key bound --unrestricted"));
        sandbox.run(&format!("ovalis sign --key free m --hash {hash} --padding pkcs1 -o sig"));
        sandbox.fails("ovalis verify --key bound --signature sig m", 1, "invalid signature");
    }
    for options in ["--hash sha256", "--salt-length 39"] {
        sandbox.fails(&format!("ovalis sign --key bound m {options}"), 2, "restricted");
    }
    sandbox.run("ovalis sign --key bound m --salt-length 41 -o sig");
    sandbox.run("ovalis verify --key bound --signature sig m");
    assert!(sandbox.text("ovalis inspect bound").contains("sha224 in MGF1 and a salt of 40"));
}

fn alg() {
    let sandbox = Sandbox::new();
    let signs_as = |name: &str, openssl: &str| {
        bind(&sandbox, json!({ "alg": name }));
        sandbox.run("ovalis sign --key bound m -o sig");
        sandbox.run(&format!("openssl dgst {openssl} -prverify key -signature sig m"));
        sandbox.run("ovalis verify --key bound --signature sig m");
        sandbox.fails("ovalis sign --key bound m --hash sha256", 2, name);
        sandbox.run("ovalis sign --key key m -o sig");
        sandbox.fails("ovalis verify --key bound --signature sig m", 1, "invalid signature");
        sandbox.fails("ovalis verify --key bound --signature sig m --hash sha256", 2, name);
        sandbox.fails("ovalis encrypt --key bound m", 2, name);
    };
    sandbox.run("ovalis keygen --curve P-256 -o key");
    signs_as("ES384", "-sha384");
    sandbox.fails("ovalis derive --key key --peer bound", 2, "ES384");
    sandbox.fails("ovalis point mul --curve P-256 bound", 2, "ES384");
    sandbox.fails("ovalis point mul --curve P-256 key bound", 2, "ES384");
    sandbox.fails("ovalis encrypt --key key --scheme hpke --sender bound m", 2, "ES384");
    bind(&sandbox, json!({ "alg": "ECDH-1PU" }));
    sandbox.fails("ovalis sign --key bound m", 2, "an alg that Ovalis does not have");

    sandbox.run("openssl genrsa -out key 2048");
    signs_as("RS512", "-sha512");
    signs_as("PS384", "-sha384 -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:48");
    sandbox.run("ovalis sign --key key m --hash sha384 --salt-length 49 -o sig");
    sandbox.fails("ovalis verify --key bound --signature sig m", 1, "not restricted to PS384");
    assert!(sandbox.text("ovalis key bound -o pss.pem").is_empty());
    assert_eq!(jwk(&sandbox, "pss.pem")["alg"], "PS384");

    bind(&sandbox, json!({ "alg": "RSA-OAEP-512" }));
    sandbox.run("ovalis encrypt --key bound m -o sealed");
    let oaep = "-pkeyopt rsa_padding_mode:oaep -pkeyopt rsa_oaep_md:sha512";
    assert_eq!(
        sandbox.text(&format!("openssl pkeyutl -decrypt -inkey key {oaep} -in sealed")),
        "a message"
    );
    assert_eq!(sandbox.text("ovalis decrypt --key bound sealed"), "a message");
    sandbox.fails("ovalis decrypt --key bound --scheme oaep sealed", 2, "RSA-OAEP-512");
    sandbox.fails("ovalis sign --key bound m", 2, "RSA-OAEP-512");
}

fn use_and_key_ops() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    sandbox.run("ovalis sign --key key m -o sig");
    sandbox.run("ovalis encrypt --key key m -o sealed");
    let uses = [
        ('s', "sign --key bound m"),
        ('v', "verify --key bound --signature sig m"),
        ('e', "encrypt --key bound m"),
        ('d', "decrypt --key bound sealed"),
        ('a', "derive --key bound --peer key"),
        ('p', "derive --key key --peer bound"),
    ];
    for (members, allowed) in [
        (json!({ "use": "sig" }), "sv"),
        (json!({ "use": "enc" }), "edap"),
        (json!({ "use": "tls" }), ""),
        (json!({ "key_ops": ["sign"] }), "sv"),
        (json!({ "key_ops": ["verify"] }), "v"),
        (json!({ "key_ops": ["decrypt"] }), "ed"),
        (json!({ "key_ops": ["deriveBits"] }), "edap"),
        (json!({ "key_ops": [] }), "ep"),
        (json!({ "use": "sig", "key_ops": ["verify", "deriveKey"] }), "v"),
        (json!({ "alg": "ECDH-ES" }), "edap"),
    ] {
        bind(&sandbox, members);
        for (letter, line) in uses {
            if allowed.contains(letter) {
                sandbox.run(&format!("ovalis {line}"));
            } else {
                sandbox.fails(&format!("ovalis {line}"), 2, "the key is restricted to");
            }
        }
    }
}

fn conversion() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    bind(&sandbox, json!({ "alg": "ES256", "use": "sig", "key_ops": ["sign"] }));
    assert_eq!(
        jwk(&sandbox, "bound"),
        serde_json::from_slice::<Value>(&sandbox.read("bound")).unwrap()
    );
    assert_eq!(jwk(&sandbox, "bound --public")["key_ops"], json!(["verify"]));

    // RFC 9052 and 9053: a map of seven, with kty EC2, alg -7, key_ops [sign] and crv P-256.
    let cose = sandbox.run("ovalis key bound --format cose");
    assert_eq!(cose[..10], [0xa7, 1, 2, 3, 0x26, 4, 0x81, 1, 0x20, 1]);
    sandbox.write("cose", cose);
    sandbox.fails("ovalis derive --key cose --peer key", 2, "ES256");
    let back = jwk(&sandbox, "cose");
    assert_eq!((&back["alg"], &back["key_ops"]), (&json!("ES256"), &json!(["sign"])));

    for format in ["pem", "sec1", "ssh", "hex", "rust"] {
        sandbox.fails(&format!("ovalis key bound --format {format}"), 2, "--unrestricted");
    }
    assert_eq!(sandbox.run("ovalis key bound --unrestricted"), sandbox.read("key"));
    assert_eq!(sandbox.run("ovalis key bound --public"), sandbox.run("ovalis key key --public"));
    bind(&sandbox, json!({ "alg": "ES512" }));
    sandbox.fails("ovalis key bound --public", 2, "--unrestricted");

    // A second copy in the file does not free the key.
    sandbox.write(
        "both",
        [sandbox.read("key"), sandbox.run("ovalis key bound --public --format jwk")].concat(),
    );
    assert_eq!(jwk(&sandbox, "both")["alg"], "ES512");
}
