//! The key in a certificate, and the verdict on it.

use ovalis_testkit::{Need, Test};

use crate::sandbox::{OPENSSL, Sandbox};

const OPENPACE: &[Need] = &[Need::Program("openssl"), Need::Program("cvc-create")];

pub const TESTS: &[Test] = &[
    ("certificates::x509", OPENSSL, x509),
    ("certificates::no_signed_byte_can_change", OPENSSL, no_signed_byte_can_change),
    ("certificates::dates_names_and_rights", OPENSSL, dates_names_and_rights),
    ("certificates::valid_covers_all_of_the_file", OPENSSL, valid_covers_all_of_the_file),
    ("certificates::published_passports", &[Need::Data], published_passports),
    ("certificates::card_verifiable_roles", OPENPACE, card_verifiable_roles),
    ("certificates::published", &[Need::Data], published),
    ("certificates::card_verifiable", OPENPACE, card_verifiable),
];

/// The checks that a valid verdict lists.
#[track_caller]
fn checked(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let verdict = sandbox.text(&format!("ovalis verify {arguments}"));
    assert_eq!(verdict.lines().next(), Some("valid"));
    verdict.lines().skip(1).map(|line| line.strip_prefix("checked: ").unwrap().into()).collect()
}

/// The certificate `name`, with a key of its own, signed by `issuer` or else by itself.
fn issue(sandbox: &Sandbox, name: &str, issuer: Option<&str>, options: &str) {
    sandbox.write("bare.cnf", "[req]\ndistinguished_name = dn\n[dn]\n");
    let signer = issuer.map_or(String::new(), |ca| format!("-CA {ca} -CAkey {ca}.key"));
    let key = format!("-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key");
    sandbox.run(&format!(
        "openssl req -config bare.cnf -x509 {key} -subj /CN={name} -days 30 {signer} {options} -out {name}"
    ));
}

const CA: &str = "-addext basicConstraints=critical,CA:true";

/// OpenSSL must reach each verdict too.
fn dates_names_and_rights() {
    let sandbox = Sandbox::new();
    let refused = |issuer: &str, cause: &str| {
        let theirs =
            sandbox.output(&format!("openssl verify -partial_chain -CAfile {issuer} leaf"));
        assert!(!theirs.status.success());
        sandbox.fails(&format!("ovalis verify --key {issuer} leaf"), 1, cause);
        assert_eq!(
            checked(&sandbox, &format!("--key {issuer} leaf --signature-only")),
            ["the signature"]
        );
    };
    issue(&sandbox, "root", None, CA);
    issue(&sandbox, "leaf", Some("root"), "");
    sandbox.run("openssl verify -CAfile root leaf");
    let checks = checked(&sandbox, "--key root leaf");
    assert!(checks[1].starts_with("its dates, at 2"));
    assert_eq!(
        checks[2..],
        ["the issuer's name", "the issuer's dates", "the issuer's right to sign certificates"]
    );
    assert_eq!(checked(&sandbox, "--key root.key leaf").len(), 2);
    let report: serde_json::Value =
        serde_json::from_slice(&sandbox.run("ovalis verify --key root leaf --json")).unwrap();
    assert_eq!(report["checked"][4], checks[4]);
    for key in ["root", "root.key"] {
        sandbox.fails(
            &format!("ovalis verify --key {key} leaf --at 2999-01-01"),
            1,
            "it expired on",
        );
        sandbox.fails(
            &format!("ovalis verify --key {key} leaf --at 2001-02-03T04:05:06Z"),
            1,
            "not valid before",
        );
    }
    sandbox.fails("ovalis verify --key root leaf --at 03/02/2001", 2, "2026-01-31");

    // The same key under other certificates.
    let again = "openssl req -config bare.cnf -x509 -key root.key -out again";
    sandbox.run(&format!("{again} -subj /CN=other {CA}"));
    refused("again", "names \"CN=root\" as its issuer, not \"CN=other\"");
    sandbox.run(&format!("{again} -subj /CN=root -addext basicConstraints=CA:false"));
    refused("again", "its issuer is not a CA");
    sandbox.run(&format!("{again} -subj /CN=root {CA} -addext keyUsage=digitalSignature,cRLSign"));
    refused("again", "without keyCertSign");
    sandbox.write("both", [sandbox.read("again"), sandbox.read("root")].concat());
    checked(&sandbox, "--key both leaf");
    sandbox.run(&format!("{again} -subj /CN=ROOT {CA} -addext keyUsage=keyCertSign"));
    checked(&sandbox, "--key again leaf");
    sandbox.run("openssl x509 -in root -key root.key -days -1 -out again");
    refused("again", "its issuer expired on");
    sandbox.run(&format!(
        "{again} -subj /CN=root {CA} -addext nameConstraints=permitted;DNS:a.example"
    ));
    sandbox.fails("ovalis verify --key again leaf", 2, "unsupported: name constraints");

    issue(&sandbox, "middle", Some("root"), "");
    issue(&sandbox, "leaf", Some("middle"), "");
    refused("middle", "its issuer is not a CA");
    let digits = sandbox.text("openssl x509 -in middle");
    let digits: String = digits.lines().filter(|line| !line.starts_with('-')).collect();
    let jwk = sandbox.text("ovalis key middle --format jwk");
    sandbox.write("x5c", jwk.replace('{', &format!(r#"{{"x5c":["{digits}"],"#)));
    sandbox.fails("ovalis verify --key x5c leaf", 1, "its issuer is not a CA");
    issue(&sandbox, "leaf", Some("root"), "-addext 1.2.3.4=critical,DER:0500");
    sandbox.fails("ovalis verify --key root leaf", 2, "the critical extension 1.2.3.4");
    issue(&sandbox, "own", None, "-addext basicConstraints=CA:false");
    checked(&sandbox, "--key own own");
}

fn valid_covers_all_of_the_file() {
    let sandbox = Sandbox::new();
    issue(&sandbox, "root", None, CA);
    issue(&sandbox, "other", None, CA);
    let (pem, der) = (sandbox.read("root"), sandbox.run("openssl x509 -in root -outform der"));
    let (text, script) = (String::from_utf8(pem.clone()).unwrap(), &b"#!/bin/sh\nrm -r ~\n"[..]);
    let array = format!("{der:?}");
    for (file, cause) in [
        ([script, &pem].concat(), "other text around"),
        ([&pem, script].concat(), "other text around"),
        (text.replace("END CERTIFICATE", "END X; rm -r ~ #").into(), "other text around"),
        (text.replace("CERTIFICATE", "X; sh a #").into(), "other text around"),
        (text.replacen("-\n", "-\nrm a\nDEK-Info: b\n", 1).into(), "other text around"),
        (format!("/* rm */ {array}").into(), "other text around"),
        (format!("rm = {array}").into(), "other text around"),
        ([&der, script].concat(), "other bytes after"),
        ([pem.clone(), sandbox.read("other.key")].concat(), "another block beside"),
    ] {
        sandbox.write("file", file);
        for options in ["", "--signature-only"] {
            sandbox.fails(&format!("ovalis verify --key root file {options}"), 2, cause);
        }
    }
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in
        [der, array.into(), utf16, text.replace('\n', "\r\n  ").into(), format!("{text:?}").into()]
    {
        sandbox.write("file", file);
        checked(&sandbox, "--key root file");
    }
}

/// Real documents, at dates that their issuers' records give.
fn published_passports() {
    let (sandbox, folder) = (Sandbox::new(), ovalis_testkit::data("documents").join("passports"));
    let copy = |files: [&str; 2]| {
        for (name, file) in ["issuer", "subject"].into_iter().zip(files) {
            sandbox.write(name, std::fs::read(folder.join(file)).unwrap());
        }
    };
    copy(["csca-link/ID_2010-12_CSCA.cer", "csca-link/ID_2016-01_CSCA_LINK.cer"]);
    assert_eq!(checked(&sandbox, "--key issuer subject --at 2016-06-01").len(), 5);

    copy(["cvc/requests/SEABSP00001.cvcert", "cvc/requests/SEABSP00002.cvreq"]);
    let checks = checked(&sandbox, "--legacy --signature-only --key issuer subject");
    assert_eq!(checks, ["the signature", "the request's inner signature, by its own key"]);
    sandbox.fails(
        "ovalis verify --legacy --key subject subject",
        2,
        "outer signature (tag 67) is by \"SEABSP00001\"",
    );
    let mut changed = sandbox.read("subject");
    *changed.last_mut().unwrap() ^= 1;
    sandbox.write("subject", changed);
    sandbox.fails(
        "ovalis verify --legacy --signature-only --key issuer subject",
        1,
        "invalid signature",
    );
}

fn x509() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl ecparam -name prime256v1 -genkey -out subject");
    sandbox.run("openssl req -new -key subject -subj /CN=subject -out request");
    sandbox.run("ovalis verify --key request request");
    let spki = sandbox.run("openssl pkey -in subject -pubout");
    assert_eq!(sandbox.run("ovalis key request"), spki);

    let pss = "-sigopt rsa_padding_mode:pss";
    let pss_choices =
        format!("-sha384 {pss} -sigopt rsa_pss_saltlen:11 -sigopt rsa_mgf1_md:sha224");
    let pss_defaults = format!("-sha1 {pss} -sigopt rsa_pss_saltlen:20");
    for (generate, schemes) in [
        (
            "ecparam -name brainpoolP256r1 -param_enc explicit -genkey",
            &["-sha1", "-sha224", "-sha256", "-sha384", "-sha512", "-sha3-256"][..],
        ),
        ("ecparam -name sect283r1 -param_enc explicit -genkey", &["-sha256"]),
        (
            "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:1024",
            &["-sha1", "-sha224", "-sha256", "-sha512", "-sha3-384", &pss_choices, &pss_defaults],
        ),
        ("genpkey -algorithm Ed25519", &[""]),
        ("genpkey -algorithm Ed448", &[""]),
    ] {
        sandbox.run(&format!("openssl {generate} -out issuer"));
        sandbox.run("openssl req -x509 -key issuer -subj /CN=issuer -out root");
        for scheme in schemes {
            sandbox.run(&format!(
                "openssl x509 -req -in request -CA root -CAkey issuer {scheme} -out leaf"
            ));
            checked(&sandbox, "--legacy --key root leaf");
            if scheme.contains("sha1") || generate.contains("1024") {
                sandbox.fails("ovalis verify --key root leaf", 2, "needs --legacy");
            }
            sandbox.fails("ovalis verify --key leaf leaf", 1, "invalid signature");
            assert_eq!(sandbox.run("ovalis key leaf"), spki);
        }
    }
    sandbox.write("chain", [sandbox.read("leaf"), sandbox.read("root")].concat());
    sandbox.fails("ovalis verify --key root chain", 2, "several certificates");
    sandbox.fails("ovalis key chain", 2, "several different keys");
    sandbox.fails("ovalis verify --key root m", 2, "--signature");
    sandbox.write("bundle", [sandbox.read("chain"), sandbox.read("subject")].concat());
    sandbox.fails("ovalis key bundle", 2, "several different keys");
    sandbox.write("bundle", [sandbox.read("leaf"), sandbox.read("subject")].concat());
    assert_eq!(sandbox.run("ovalis key bundle"), sandbox.run("ovalis key subject"));
}

fn no_signed_byte_can_change() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl ecparam -name prime256v1 -genkey -out key");
    let der = sandbox.run("openssl req -x509 -key key -subj /CN=me -outform der");
    let issuer = ovalis_keys::Reader::new().key(&der, ovalis_keys::Bare::Public).unwrap();
    let check = |der: &[u8]| ovalis_keys::Certificate::read(der)?.verify_signature(&issuer);
    check(&der).unwrap();
    for (index, bit) in (0..der.len()).flat_map(|index| [(index, 1), (index, 0x80)]) {
        let mut changed = der.clone();
        changed[index] ^= bit;
        assert!(check(&changed).is_err(), "byte {index}");
    }
}

fn published() {
    let sandbox = Sandbox::new();
    let passport = "botan/CSCA.CSCA.csca-germany.1.crt";
    for files in [
        ["mbedtls/test-ca2.crt", "mbedtls/server5.crt"],
        [passport; 2],
        ["pyca/root-ed25519.pem"; 2],
        ["pyca/ec_sha256.pem"; 2],
    ] {
        for (name, file) in ["issuer", "subject"].into_iter().zip(files) {
            sandbox.write(name, std::fs::read(ovalis_testkit::data("keys").join(file)).unwrap());
        }
        checked(&sandbox, "--legacy --signature-only --key issuer subject");
    }
}

/// OpenPACE makes the certificates. Only the root has the curve's parameters.
fn card_verifiable() {
    let sandbox = Sandbox::new();
    let ec =
        "-algorithm EC -pkeyopt ec_paramgen_curve:brainpoolP256r1 -pkeyopt ec_param_enc:explicit";
    let rsa = "-algorithm RSA -pkeyopt rsa_keygen_bits:1536";
    for (key, scheme, next) in [
        (ec, "ECDSA_SHA_256", "ECDSA_SHA_256"),
        (ec, "ECDSA_SHA_1", "ECDSA_SHA_224"),
        (ec, "ECDSA_SHA_384", "ECDSA_SHA_512"),
        (rsa, "RSA_v1_5_SHA_256", "RSA_PSS_SHA_256"),
        (rsa, "RSA_PSS_SHA_512", "RSA_v1_5_SHA_1"),
    ] {
        sandbox.run(&format!("openssl genpkey {key} -outform der -out root.key"));
        let create = "cvc-create --expires=491231 --sign-with=root.key";
        sandbox.run(&format!(
            "{create} --role=cvca --type=is --chr=ZZROOT00001 --scheme={scheme} --out-cert=root"
        ));
        sandbox.run(&format!(
            "{create} --role=dv_domestic --chr=ZZNEXT00001 --scheme={next} --sign-as=root --out-cert=next --out-key=next.key"
        ));
        for name in ["root", "next"] {
            let key = sandbox.run(&format!("ovalis key {name}.key --public"));
            assert_eq!(sandbox.run(&format!("ovalis key {name}")), key);
            checked(&sandbox, &format!("--legacy --key root {name}"));
        }
        sandbox.fails("ovalis verify --key next root", 1, "invalid signature");
        let report = sandbox.text("ovalis inspect next");
        assert!(report.contains("ZZNEXT00001") && report.contains("ZZROOT00001"));

        let mut changed = sandbox.read("next");
        let holder = changed.windows(4).position(|word| word == b"NEXT").unwrap();
        changed[holder] ^= 1;
        sandbox.write("changed", changed);
        sandbox.fails("ovalis verify --key root changed", 1, "invalid signature");
    }
}

fn card_verifiable_roles() {
    let sandbox = Sandbox::new();
    let curve = "-pkeyopt ec_paramgen_curve:brainpoolP256r1 -pkeyopt ec_param_enc:explicit";
    sandbox.run(&format!("openssl genpkey -algorithm EC {curve} -outform der -out ROOT.key"));
    let create = "cvc-create --scheme=ECDSA_SHA_256 --issued=200101 --expires=200131";
    sandbox.run(&format!(
        "{create} --role=cvca --type=is --chr=ZZROOT00001 --sign-with=ROOT.key --out-cert=ROOT"
    ));
    let issue = |name: &str, role: &str, issuer: &str| {
        sandbox.run(&format!(
            "{create} --role={role} --chr=ZZ{name}00001 --sign-with={issuer}.key --sign-as={issuer} --out-cert={name} --out-key={name}.key"
        ));
        format!("--key {issuer} {name} --at 2020-01-31T23:59:59Z")
    };
    assert_eq!(checked(&sandbox, &issue("DV", "dv_domestic", "ROOT")).len(), 5);
    checked(&sandbox, &issue("IS", "terminal", "DV"));
    sandbox.fails(&format!("ovalis verify {}", issue("X", "terminal", "IS")), 1, "neither a CVCA");
    sandbox.fails(
        &format!("ovalis verify {}", issue("Y", "dv_foreign", "DV")),
        1,
        "only certify terminals",
    );
    sandbox.fails(
        "ovalis verify --key ROOT DV --at 2020-02-01",
        1,
        "expired on 2020-01-31T23:59:59Z",
    );

    // An object within 7F21, beside the body and the signature.
    let mut extended = [sandbox.read("IS"), vec![0x53, 1, 0]].concat();
    assert_eq!(extended[..3], [0x7f, 0x21, 0x81]);
    extended[3] += 3;
    sandbox.write("IS", extended);
    sandbox.fails("ovalis verify --key DV IS --signature-only", 2, "other data within");
}
