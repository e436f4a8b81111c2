//! A batch's lines against the reader and the single call. A batch reads plain keys in a shorter way.

use std::num::NonZeroUsize;

use ovalis::Curve;
use ovalis_keys::armor::to_hex;
use ovalis_keys::batch::Batch;
use ovalis_keys::{Encoding, Format, Method, PublicKey, Reader, Restrictions};
use ovalis_keys::{Signing, Verifying, curves};
use ovalis_testkit::SeededRng;
use serde_json::json;

/// The key in many spellings, of which some are damaged or say more.
fn spellings(key: &PublicKey, rng: &mut SeededRng) -> Vec<String> {
    let encoded = |key: &PublicKey, format| Some(key.encode(&Encoding::new(format)).ok()?.to_vec());
    let for_ecdh = key.clone().with_restrictions(Restrictions::to(Method::Ecdh));
    let mut binary =
        Vec::from_iter([key, &for_ecdh].iter().flat_map(|key| encoded(key, Format::Der)));
    binary.extend([true, false].map(|compressed| key.to_bytes(compressed).unwrap()));
    for whole in binary.clone() {
        binary.extend([
            [&whole, &[0x90, 0][..]].concat(),
            whole[1..].to_vec(),
            vec![0; whole.len()],
        ]);
        for _ in 0..12 {
            let mut damaged = whole.clone();
            damaged[rng.below(whole.len())] ^= 1 << rng.below(8);
            binary.push(damaged);
        }
    }
    let texts = [Format::Pem, Format::Jwk].into_iter().flat_map(|format| encoded(key, format));
    let mut texts = Vec::from_iter(texts.map(|text| String::from_utf8(text).unwrap()));
    let pem = texts[0].clone();
    texts.extend([pem.replace("PUBLIC KEY", "X509 CRL"), pem.replace('\n', "\\n"), pem.repeat(4)]);
    texts.push(pem.lines().filter(|line| !line.starts_with('-')).collect());
    texts.extend(binary.iter().map(|bytes| to_hex(bytes)));
    texts
}

#[test]
fn each_line_gets_what_it_would_get_alone() {
    let rng = &mut SeededRng(6);
    let mut cases = Vec::new();
    for name in ["P-256", "sect233k1", "numsp256t1", "Ed25519", "Ed448", "X25519"] {
        let key = crate::private_key(&curves::named(name).unwrap(), rng).into_private().unwrap();
        let signed = key.sign(b"message".into(), &Signing::default());
        let signature = signed.unwrap_or(vec![1; 64]);
        for text in spellings(&key.public_key().unwrap(), rng) {
            let curve = [Some(name), Some(name), Some(name), None, Some("P-384")][rng.below(5)];
            let message = if rng.below(8) == 0 { "other" } else { "message" };
            cases.insert(rng.below(cases.len() + 1), (text, curve, signature.clone(), message));
        }
    }
    // Enough uses of a key for a table, among those of other keys.
    let valid = cases.iter().find(|case| case.1 == Some("P-256") && alone(case).is_none());
    let repeated = valid.unwrap().clone();
    for message in ["message", "message", "other"].into_iter().cycle().take(300) {
        let (key, curve, signature, _) = repeated.clone();
        cases.insert(rng.below(cases.len()), (key, curve, signature, message));
    }

    let (mut lines, mut expected) = (String::new(), Vec::new());
    for (number, case @ (key, curve, signature, message)) in (1..).zip(&cases) {
        let signature = to_hex(signature);
        let line =
            json!({ "key": key, "curve": curve, "signature": signature, "message": message });
        lines += &format!("{line}\n");
        expected.extend(alone(case).map(|error| (number, error)));
    }
    let (mut batch, mut failures) = (Batch::default(), Vec::new());
    batch.threads = NonZeroUsize::new(2);
    let tally = batch.verify(lines.as_bytes(), |failure| {
        failures.push((failure.line, failure.error.to_string()));
        Ok(())
    });
    let tally = tally.unwrap();
    assert_eq!(failures, expected);
    assert!(tally.valid > 230 && tally.invalid > 100 && tally.unusable > 100, "{tally:?}");
}

/// The error, if there is one.
fn alone(
    (key, curve, signature, message): &(String, Option<&str>, Vec<u8>, &str),
) -> Option<String> {
    let reader = Reader::new().with_curve(curve.map(|name| Curve::named(name).unwrap()));
    let options = Verifying::default();
    let verify = |key: PublicKey| key.verify((*message).into(), signature, &options);
    reader.public_key(key.as_bytes()).and_then(verify).err().map(|error| error.to_string())
}
