//! What `sign`, `verify` and `key` refuse to guess.

use ovalis::Hash;
use ovalis_keys::armor::to_hex;
use ovalis_testkit::{Need, Test};

use crate::sandbox::{OPENSSL, Sandbox};

const TOOLS: &[Need] = &[Need::Program("openssl"), Need::Program("sha256sum")];

pub const TESTS: &[Test] = &[
    ("verdicts::a_weak_match_needs_legacy", OPENSSL, a_weak_match_needs_legacy),
    ("verdicts::the_keys_in_a_file_must_agree", OPENSSL, the_keys_in_a_file_must_agree),
    ("verdicts::a_digest_may_be_text", TOOLS, a_digest_may_be_text),
    ("verdicts::sm2_is_not_ecdsa", OPENSSL, sm2_is_not_ecdsa),
    ("verdicts::a_point_is_no_scalar", &[], a_point_is_no_scalar),
    ("verdicts::a_key_in_any_format_gives_its_curve", &[], a_key_in_any_format_gives_its_curve),
    ("verdicts::source_takes_no_reserved_name", &[], source_takes_no_reserved_name),
];

fn a_weak_match_needs_legacy() {
    let sandbox = Sandbox::new();
    sandbox.write("other", "another message");
    for (generate, hash) in [
        ("genrsa -out key 512", "sha256"),
        ("ecparam -name prime192v1 -genkey -out key", "sha256"),
        ("ecparam -name prime256v1 -genkey -out key", "sha1"),
    ] {
        sandbox.run(&format!("openssl {generate}"));
        sandbox.run(&format!("openssl dgst -{hash} -sign key -out sig m"));
        let verify = format!("ovalis verify --key key --signature sig --hash {hash}");
        let error = sandbox.fails(&format!("{verify} m"), 2, "the signature matches");
        assert!(error.contains("needs --legacy"));
        sandbox.fails(&format!("{verify} m --json"), 2, "needs --legacy");
        sandbox.fails(&format!("{verify} other"), 1, "invalid signature");
        assert_eq!(sandbox.text(&format!("{verify} m --legacy")), "valid");
        sandbox.run("ovalis inspect key");
    }
    sandbox.run("openssl dgst -sha1 -binary -out digest m");
    sandbox.fails("ovalis verify --key key --signature sig --prehashed digest", 2, "--legacy");
    let padded = format!("--prehashed hex:{}{}", "00".repeat(12), to_hex(&sandbox.read("digest")));
    sandbox.fails(&format!("ovalis verify --key key --signature sig {padded}"), 2, "--legacy");
    sandbox.fails(&format!("ovalis sign --key key {padded}"), 2, "--legacy");
    let jwk = sandbox.text("ovalis key key --format jwk");
    sandbox.write("bound", jwk.replace('{', r#"{"alg":"ES256","#));
    sandbox.fails(&format!("ovalis verify --key bound --signature sig {padded}"), 2, "ES256");
    sandbox.fails("ovalis verify --key key --signature sig m", 1, "would pass with the hash sha1");
}

fn the_keys_in_a_file_must_agree() {
    let sandbox = Sandbox::new();
    let forms = |name: &str| {
        sandbox.run(&format!("ovalis keygen --curve P-256 -o {name}"));
        let written = ["pem", "jwk", "pem --public", "jwk --public", "ssh --public"];
        let mut forms: Vec<_> = written
            .map(|format| sandbox.run(&format!("ovalis key {name} --format {format}")))
            .into();
        forms.push(sandbox.run(&format!("openssl req -x509 -key {name} -subj /CN=me")));
        forms
    };
    let (ours, theirs) = (forms("ours"), forms("theirs"));
    let read = "ovalis key file --public";
    for (i, first) in ours.iter().enumerate() {
        for (second, other) in ours.iter().zip(&theirs).skip(i + 1) {
            // Two JSON values in a row are no JSON.
            if first[0] == b'{' && second[0] == b'{' {
                continue;
            }
            sandbox.write("file", [&first[..], second].concat());
            assert_eq!(sandbox.run(read), ours[2]);
            for both in [[&first[..], other], [other, first]] {
                sandbox.write("file", both.concat());
                sandbox.fails(read, 2, "several different keys");
            }
        }
    }
    let (jwk, other) =
        (sandbox.text("ovalis key ours --format jwk"), str::from_utf8(&theirs[1]).unwrap());
    let with = |member: String| format!("{},{member}}}", jwk.trim_end_matches('}')).into_bytes();
    let x5c = |pem: &[u8]| {
        let digits: String =
            str::from_utf8(pem).unwrap().lines().filter(|line| !line.starts_with('-')).collect();
        with(format!("\"x5c\":[\"{digits}\"]"))
    };
    sandbox.write("file", x5c(&ours[5]));
    assert_eq!(sandbox.run(read), ours[2]);
    sandbox.write("file", [&ours[5][..], &ours[1]].concat());
    assert_eq!(sandbox.run("ovalis key file"), ours[0]);

    let der = |arguments: &str| sandbox.run(&format!("ovalis key {arguments} --format der"));
    sandbox.write("password", "secret");
    let locked = sandbox.run("openssl pkcs8 -topk8 -in ours -passout file:password -outform der");
    sandbox.write("file", [locked, der("theirs")].concat());
    sandbox.fails(&format!("{read} --password-file password"), 2, "several keys");
    for (file, cause) in [
        ([der("ours"), b"\0\0the next one:".to_vec(), der("theirs")].concat(), "several keys"),
        ([b"# ", &theirs[3][..], &ours[2]].concat(), "several different keys"),
        ([der("ours"), theirs[0].clone()].concat(), "several keys"),
        (
            [sandbox.run("ovalis curve show P-384 --format pem"), ours[0].clone()].concat(),
            "its parameters are not",
        ),
        (with(format!("\"keys\":[{other}]")), "both a key and a set"),
        (x5c(&theirs[5]), "x5c holds a different key"),
    ] {
        sandbox.write("file", file);
        sandbox.fails(read, 2, cause);
    }
}

fn a_digest_may_be_text() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-521 -o key");
    sandbox.write("abcd", "a message");
    let digits = to_hex(&Hash::SHA256.digest(b"a message"));
    let printed = |tool: &str| sandbox.run(&format!("{tool} abcd"));
    for (hash, file) in [
        ("sha256", digits.clone().into_bytes()),
        ("sha256", format!("\u{feff}{}\r\n", digits.to_uppercase()).into()),
        ("sha256", format!("0000{}{digits}", "00".repeat(32)).into()),
        ("sha256", printed("sha256sum")),
        ("sha256", printed("sha256sum --tag")),
        ("sha384", printed("openssl dgst -sha384 -r")),
        ("sha512", printed("openssl dgst -sha512 -c")),
        ("sha3-256", printed("openssl dgst -sha3-256")),
        ("sha512-256", printed("openssl dgst -sha512-256")),
        ("sha512", printed("openssl dgst -sha512 -binary")),
    ] {
        sandbox.write("digest", file);
        sandbox.run("ovalis sign --key key --prehashed digest -o sig");
        sandbox.run(&format!("openssl dgst -{hash} -prverify key -signature sig m"));
        assert_eq!(
            sandbox.text("ovalis verify --key key --signature sig --prehashed digest"),
            "valid"
        );
    }
    // RSA's padding names the function, so only the right one passes.
    sandbox.run("openssl genrsa -out rsa 2048");
    sandbox.write("digest", printed("openssl dgst -sha3-256"));
    sandbox.run("ovalis sign --key rsa --padding pkcs1 --prehashed digest -o sig");
    sandbox.run("openssl dgst -sha3-256 -prverify rsa -signature sig m");

    sandbox.run("openssl dgst -sha384 -binary -out digest m");
    let base64 = sandbox.run("openssl base64 -A -in digest");
    for (file, options, cause) in [
        (digits.clone().into_bytes(), "--hash sha512", "has 32 bytes"),
        (printed("openssl dgst -sha3-256"), "--hash sha256", "says that it is sha3-256"),
        (printed("openssl dgst -blake2s256"), "", "unsupported: the hash function"),
        (printed("sha256sum m"), "", "several digests"),
        (format!("{digits}\n{digits}\n").into(), "", "several digests"),
        (digits[..32].into(), "", "has 16 bytes"),
        (format!("{}  firmware1.bin\n", &digits[..32]).into(), "", "it is text"),
        (base64, "", "looks like hex or base64"),
    ] {
        sandbox.write("digest", file);
        sandbox.fails(&format!("ovalis sign --key key --prehashed digest {options}"), 2, cause);
    }
}

fn sm2_is_not_ecdsa() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl genpkey -algorithm SM2 -out key");
    sandbox.fails("ovalis sign --key key m", 2, "--algorithm ecdsa");
    sandbox.run("ovalis sign --key key --algorithm ecdsa m -o sig");
    let verify = "ovalis verify --key key --signature sig m";
    assert_eq!(sandbox.text(verify), "valid");
    sandbox.run("openssl dgst -sm3 -sign key -out sig m");
    sandbox.fails(verify, 2, "unsupported: SM2 signatures");
    sandbox.fails(&format!("{verify} --algorithm ecdsa"), 1, "invalid signature");
    sandbox.fails("ovalis sign --key hex:01 --curve SM2 m", 2, "SM2");
    sandbox.run("ovalis keygen --curve Ed25519 -o other");
    sandbox.fails("ovalis sign --key other --algorithm ecdsa m", 2, "the key is for Ed25519");
}

fn a_point_is_no_scalar() {
    let sandbox = Sandbox::new();
    let point = |options| {
        sandbox.text(&format!("ovalis key hex:07 --curve P-256 --public --format hex {options}"))
    };
    let (whole, compressed) = (point(""), point("--compressed"));
    for digits in [&whole, &whole[2..], &compressed] {
        for command in ["key", "key --bare private", "sign m --key"] {
            let error = sandbox.fails(
                &format!("ovalis {command} hex:{digits} --curve P-521"),
                2,
                "are a point on",
            );
            assert!(error.contains("secp256r1"), "{error}");
        }
    }
    let padded = format!("00{whole}");
    assert_eq!(
        sandbox.text(&format!("ovalis key hex:{padded} --curve P-521 --format hex")),
        padded
    );
}

fn a_key_in_any_format_gives_its_curve() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-384 -o key");
    for format in ["jwk", "cose", "ssh", "der", "ssh --public", "jwk --public"] {
        sandbox.write("curve.key", sandbox.run(&format!("ovalis key key --format {format}")));
        sandbox.run("ovalis curve show curve.key --format pem -o parameters");
        let key = sandbox.run("ovalis key hex:07 --curve curve.key");
        assert_eq!(key, sandbox.run("ovalis key hex:07 --curve P-384"), "{format}");
    }
}

fn source_takes_no_reserved_name() {
    let sandbox = Sandbox::new();
    let write = |format, name| {
        format!("ovalis key hex:07 --curve P-256 --public --format {format} --name {name}")
    };
    for (format, names) in [
        ("c", ["int", "class", "uint8_t", "SIZE_MAX"]),
        ("javacard", ["class", "int", "null", "ECPublicKey"]),
    ] {
        for name in names {
            sandbox.fails(&write(format, name), 2, "is reserved");
        }
    }
    assert!(sandbox.text(&write("rust", "type")).contains("pub const TYPE:"));
    assert!(sandbox.text(&write("c", "integer")).contains(" integer[65]"));
}
