//! `encrypt`, `decrypt`, `schemes`, and what `derive` adds to Diffie-Hellman.

use std::fs::File;

use ovalis::ecies::{Ecies, Iv, PRESETS};
use ovalis::{Curve, Point, Policy};
use ovalis_keys::armor::to_hex;
use ovalis_keys::{Inputs, PrivateKey};
use ovalis_testkit::{SeededRng, Test};

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("encryption::each_preset_is_found_and_has_a_file", &[], each_preset_is_found_and_has_a_file),
    ("encryption::rival_dialects_release_nothing", &[], rival_dialects_release_nothing),
    (
        "encryption::detection_gives_the_plaintext_or_nothing",
        &[],
        detection_gives_the_plaintext_or_nothing,
    ),
    ("encryption::an_iv_that_no_tag_covers_is_required", &[], an_iv_that_no_tag_covers_is_required),
    ("encryption::a_refused_message_writes_nothing", &[], a_refused_message_writes_nothing),
    ("encryption::dialect_files", &[], dialect_files),
    ("encryption::refusals", &[], refusals),
    ("encryption::derive_applies_kdfs", OPENSSL, derive_applies_kdfs),
];

const IV: &str = "--iv hex:07070707070707070707070707070707";

fn fixed_key() -> ovalis::SecretKey {
    ovalis::SecretKey::from_bytes(Curve::named("P-256").unwrap(), &[1, 0x23]).unwrap()
}

fn with_key() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    sandbox
}

fn each_preset_is_found_and_has_a_file() {
    let (sandbox, public) = (Sandbox::new(), fixed_key().public_key().unwrap());
    sandbox.run("ovalis key hex:0123 --curve P-256 -o key");
    for preset in PRESETS {
        let (name, plaintext) = (preset.name, vec![b'x'; preset.dialect.fixed_len.unwrap_or(40)]);
        sandbox.write("m", &plaintext);
        let iv = if preset.dialect.iv == Iv::Given { IV } else { "" };
        // One in 256 messages of 16 bytes of XOR is also a block of CBC, so the keys are fixed.
        let ecies = Ecies::new(&preset.dialect).with_policy(Policy::Legacy);
        let ecies = ecies.with_iv(&[7; 16][..iv.len().min(16)]);
        let mut out = [0; 200];
        let sealed = ecies.encrypt_into(&public, &plaintext, &mut out, &mut SeededRng(1));
        sandbox.write("sealed", to_hex(sealed.unwrap()));
        let output = sandbox.output(&format!("ovalis decrypt --key key --scheme auto sealed {iv}"));
        let report = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.stdout, plaintext, "{name}: {report}");
        assert!(report.lines().next().unwrap().split([' ', ',']).any(|word| word == name));

        let options = format!("--legacy --key key --scheme {name} {iv}");
        sandbox.run(&format!("ovalis encrypt {options} m --force -o sealed"));
        assert_eq!(sandbox.run(&format!("ovalis decrypt {options} sealed")), plaintext);

        let file = sandbox.run(&format!("ovalis schemes {name}"));
        let scheme = ovalis_keys::Scheme::from_dialect_file(&file).unwrap();
        assert_eq!(scheme, ovalis_keys::Scheme::Ecies(preset.dialect), "{name}");
    }
}

/// One block of CBC has the tag of sixteen bytes of XOR, whose pad would be the AES key.
fn rival_dialects_release_nothing() {
    let sandbox = with_key();
    sandbox.run("ovalis encrypt --key key --scheme sec1-aes-cbc m -o sealed");
    sandbox.fails("ovalis decrypt --key key --scheme auto sealed", 2, "x963, sec1-aes-cbc");
    let sealed = sandbox.read("sealed");
    sandbox.write("cut", &sealed[..sealed.len() - 16]);
    sandbox.fails("ovalis decrypt --key key --scheme auto cut", 2, "ieee-1609.2, sec1-aes-cbc");
}

/// Detection tries every dialect, so this sets each against all the others.
fn detection_gives_the_plaintext_or_nothing() {
    let (public, key) = (fixed_key().public_key().unwrap(), PrivateKey::from(fixed_key()));
    let (mut rng, mut opened) = (SeededRng(2), 0);
    for (preset, len) in PRESETS.iter().flat_map(|preset| [8, 16].map(|len| (preset, len))) {
        let iv = &[7; 16][..if preset.dialect.iv == Iv::Given { 16 } else { 0 }];
        let ecies = Ecies::new(&preset.dialect).with_policy(Policy::Legacy).with_iv(iv);
        let (plaintext, mut out) = (&b"sixteen  letters"[..len], [0; 200]);
        let Ok(sealed) = ecies.encrypt_into(&public, plaintext, &mut out, &mut rng) else {
            assert_eq!(preset.dialect.fixed_len, Some(16));
            continue;
        };
        let (point, rest) = sealed.split_at(if sealed[0] == 4 { 65 } else { 33 });
        let point = Point::from_sec1(public.curve().clone(), point).unwrap();
        let negated = point.neg().unwrap().to_sec1_compressed().unwrap();
        // Cuts that leave a tag of another dialect's length, and then a block moved into the label.
        let mut variants: Vec<(Vec<u8>, &[u8])> = Vec::new();
        for cut in [0, 8, 12, 16, 24].into_iter().filter(|&cut| cut < rest.len()) {
            variants.push((rest[..rest.len() - cut].to_vec(), &[]));
        }
        if let [first, second, tag @ ..] = rest.as_chunks::<16>().0
            && !tag.is_empty()
        {
            variants.push(([first, tag.as_flattened()].concat(), second));
            variants.push(([*first, tag[0]].concat(), second));
        }
        for (rest, label) in variants {
            for point in [&point.to_sec1(), &negated] {
                let mut inputs = Inputs::default();
                inputs.label = label;
                if let Ok(found) = key.detect_scheme(&[point, &rest[..]].concat(), &inputs) {
                    // Where the tag leaves the label's length out, the text may lose its end to it.
                    let kept = if label.is_empty() { len } else { found.plaintext.len() };
                    assert_eq!(
                        *found.plaintext,
                        plaintext[..kept],
                        "{} as {:?}",
                        preset.name,
                        found.names
                    );
                    opened += 1;
                }
            }
        }
    }
    assert!(opened > PRESETS.len());
}

fn an_iv_that_no_tag_covers_is_required() {
    let sandbox = with_key();
    for name in PRESETS.iter().filter(|preset| preset.dialect.iv == Iv::Given).map(|p| p.name) {
        let options = format!("--legacy --key key --scheme {name}");
        sandbox.fails(&format!("ovalis encrypt {options} m"), 2, "give it with --iv");
        sandbox.run(&format!("ovalis encrypt {options} {IV} m -o sealed"));
        sandbox.fails(&format!("ovalis decrypt {options} sealed"), 2, "give it with --iv");
        let cause = format!("the tag matches in {name}, which needs the IV");
        sandbox.fails("ovalis decrypt --key key --scheme auto sealed", 2, &cause);
    }
}

fn a_refused_message_writes_nothing() {
    let sandbox = with_key();
    sandbox.run("ovalis encrypt --key key m -o sealed");
    assert_eq!(sandbox.text("ovalis decrypt --key key --scheme modern sealed"), "a message");
    let sealed = sandbox.read("sealed");
    let changed =
        |index: usize| [&sealed[..index], &[!sealed[index]], &sealed[index + 1..]].concat();
    for bad in [changed(0), changed(9), changed(70), changed(112), sealed[..97].to_vec(), vec![]] {
        sandbox.write("bad", bad);
        for scheme in ["modern", "auto"] {
            let line = format!("ovalis decrypt --key key --scheme {scheme} bad -o out");
            sandbox.fails(&line, 1, "cannot decrypt");
            assert!(!sandbox.path("out").exists());
        }
    }
}

fn dialect_files() {
    let sandbox = with_key();
    let file =
        "\u{feff}# Ours\r\nversion = 1\r\nbase = 'bc'\r\nhash = 'SHA-256'\r\nmac = 'sha256'\r\n";
    sandbox.write("ours.toml", file);
    sandbox.run("ovalis encrypt --key key --scheme ours.toml m -o sealed");
    let opened = sandbox.text("ovalis decrypt --key key --scheme bc-sha256-mac128 sealed");
    assert_eq!(opened, "a message");
    for (file, cause) in [
        ("base = 'bc'", "version = 1"),
        ("version = 2", "unsupported"),
        ("version = 1\nhash = sha1", "line 2"),
        ("version = 1\ncipher = 'rc4'", "aes-128-cbc"),
        ("version = 1\npading = false", "no setting pading"),
        ("version = 1\ntag_length = -1", "number of bytes"),
        ("version = 1\nmac = 'none'", "needs a MAC"),
    ] {
        sandbox.write("ours.toml", file);
        sandbox.fails("ovalis encrypt --key key --scheme ours.toml m", 2, cause);
    }
}

fn refusals() {
    let sandbox = with_key();
    File::create(sandbox.path("large")).unwrap().set_len((513 << 20) + 1).unwrap();
    for (line, cause) in [
        ("encrypt large", "limit of 256 MiB"),
        ("decrypt large", "limit of 513 MiB"),
        ("encrypt m --scheme bc", "--legacy"),
        ("encrypt m --scheme x963", "--legacy"),
        ("encrypt m --scheme gethh", "did you mean geth"),
        ("encrypt m --scheme missing.toml", "cannot read"),
        ("encrypt m --iv hex:00", "takes no IV"),
        ("encrypt m --scheme botan --iv hex:00", "length"),
        ("encrypt m --sender key", "takes no sender"),
        ("encrypt m --scheme hpke --salt m", "takes no salt"),
        ("derive --peer key --ephemeral key", "--peer-ephemeral"),
        ("derive --peer key --kdf java-card", "--legacy"),
        ("derive --peer key --kdf x963 --salt m", "no salt"),
    ] {
        sandbox.fails(&format!("ovalis {line} --key key"), 2, cause);
    }
}

fn derive_applies_kdfs() {
    let (sandbox, derive) = (with_key(), "ovalis derive --key key --peer key");
    sandbox.run(&format!("{derive} -o secret"));
    let secret = to_hex(&sandbox.read("secret"));
    for (ours, theirs) in [
        ("x963", "X963KDF"),
        ("sp800-56c", "SSKDF"),
        ("sp800-56c-hmac --salt hex:05", "-kdfopt mac:HMAC -kdfopt hexsalt:05 SSKDF"),
        ("hkdf --salt hex:05", "-kdfopt hexsalt:05 HKDF"),
    ] {
        let inputs = format!("-kdfopt digest:SHA384 -kdfopt hexkey:{secret} -kdfopt hexinfo:07");
        assert_eq!(
            sandbox.run(&format!("{derive} --hash sha384 --length 70 --info hex:07 --kdf {ours}")),
            sandbox.run(&format!("openssl kdf -binary -keylen 70 {inputs} {theirs}"))
        );
    }
    let digest = sandbox.run("openssl dgst -sha1 -binary secret");
    assert_eq!(sandbox.run(&format!("{derive} --legacy --kdf java-card")), digest);
}
