//! CAVP's ECDSA files for FIPS 186-2 and 186-3, and RFC 6979.

use ovalis::ecdsa::{Nonce, Signature, hazmat};
use ovalis::{Curve, Error, Hash, PointFault, PublicKey};

use super::{Curves, hex_field, public_key, secret_key};
use crate::cavp::{self, Case};
use crate::{data_json, thinned};

/// The `count` cases of a file, from both editions of FIPS 186. Those of 186-2 all use SHA-1.
fn cases(named: Curves, file: &str, count: usize) -> Vec<(Curve, Hash, Case)> {
    let all = ["186-2", "186-3"]
        .map(|edition| cavp::cases(&format!("vectors/cavp/ecdsa-{edition}/{file}"), "Qx"));
    let with_curve = |case: Case| {
        let (name, hash) = case.headers[0].split_once(',').unwrap_or((&case.headers[0], "SHA-1"));
        (named(name), hash.parse().unwrap(), case)
    };
    let cases: Vec<_> = all.into_iter().flatten().map(with_curve).collect();
    assert_eq!(cases.len(), count);
    cases
}

fn key_of(curve: &Curve, case: &Case) -> ovalis::Result<PublicKey> {
    public_key(curve, &case.bytes("Qx"), &case.bytes("Qy"))
}

/// Each private key gives its public key, which survives compression.
pub fn cavp_key_pairs(named: Curves) {
    for (curve, _, case) in cases(named, "KeyPair.rsp", 300) {
        let key = secret_key(&curve, &case.bytes("d")).public_key().unwrap();
        assert_eq!(Ok(&key), key_of(&curve, &case).as_ref(), "{case:?}");
        assert_eq!(PublicKey::from_sec1(curve, &key.to_sec1_compressed().unwrap()), Ok(key));
    }
}

/// Each invalid public key is refused, for the stated reason.
pub fn cavp_key_validation(named: Curves) {
    for (curve, _, case) in cases(named, "PKV.rsp", 360) {
        let expected = match case.get("Result").unwrap() {
            _ if case.should_pass() => None,
            reason if reason.contains("out of range") => Some(PointFault::Range),
            // On the B curves, the points said to have a part of order 2 are not on the curve.
            reason if reason.contains("order 2") && case.headers[0].starts_with('K') => {
                Some(PointFault::Subgroup)
            }
            _ => Some(PointFault::NotOnCurve),
        };
        assert_eq!(key_of(&curve, &case).err(), expected.map(Error::from), "{case:?}");
    }
}

/// Signing with a given nonce gives the given signature.
pub fn cavp_signing(named: Curves) {
    for (curve, hash, case) in cases(named, "SigGen.txt", 1350) {
        let key = secret_key(&curve, &case.bytes("d"));
        let signature =
            hazmat::sign_with_k(&key, &hash.digest(&case.bytes("Msg")), &case.bytes("k"));
        let expected = Signature::from_scalars(&curve, &case.bytes("R"), &case.bytes("S")).unwrap();
        assert_eq!(signature, Ok(expected), "{case:?}");
    }
}

/// Valid signatures pass, and altered ones do not.
pub fn cavp_verification(named: Curves) {
    for (curve, hash, case) in cases(named, "SigVer.rsp", 1350) {
        let verdict = Signature::from_scalars(&curve, &case.bytes("R"), &case.bytes("S")).and_then(
            |signature| {
                key_of(&curve, &case)?
                    .verify_prehashed(&hash.digest(&case.bytes("Msg")), &signature)
            },
        );
        assert_eq!(verdict.is_ok(), case.should_pass(), "{case:?}");
    }
}

/// The deterministic signatures of RFC 6979, appendix A.2.
pub fn rfc_6979(named: Curves) {
    let mut count = 0;
    for entry in data_json("vectors/rfc/rfc6979-ecdsa.json").as_array().unwrap() {
        let curve = named(entry["curve"].as_str().unwrap());
        let key = secret_key(&curve, &hex_field(entry, "x"));
        let public = public_key(&curve, &hex_field(entry, "Ux"), &hex_field(entry, "Uy")).unwrap();
        let prepared = public.with_table().unwrap();
        let cases = entry["cases"].as_array().unwrap();
        count += cases.len();
        for case in thinned(cases, 7) {
            let hash: Hash = case["hash"].as_str().unwrap().parse().unwrap();
            let message = case["message"].as_str().unwrap().as_bytes();
            let signature = key.sign_with(hash, message, Nonce::deterministic()).unwrap();
            let expected =
                Signature::from_scalars(&curve, &hex_field(case, "r"), &hex_field(case, "s"));
            assert_eq!(Ok(&signature), expected.as_ref(), "{curve:?} {case}");
            assert_eq!(prepared.verify_prehashed(&hash.digest(message), &signature), Ok(()));
        }
    }
    assert_eq!(count, 150);
}
