//! CAVP's key-agreement files, and the examples of RFC 5903 and RFC 7027.

use ovalis::{Policy, SecretKey};

use super::{Curves, hex_field, public_key, secret_key};
use crate::{cavp, data_json, resized};

/// CAVP's cofactor Diffie-Hellman primitive.
pub fn cavp_cofactor_dh(named: Curves) {
    let mut count = 0;
    for case in cavp::cases("vectors/cavp/kas/KAS_ECC_CDH_PrimitiveTest.txt", "ZIUT") {
        let curve = named(&case.headers[0]);
        let key = secret_key(&curve, &case.bytes("dIUT"));
        assert_eq!(
            key.public_key(),
            public_key(&curve, &case.bytes("QIUTx"), &case.bytes("QIUTy"))
        );
        let peer = public_key(&curve, &case.bytes("QCAVSx"), &case.bytes("QCAVSy")).unwrap();
        let expected = resized(&case.bytes("ZIUT"), curve.field_bytes()).unwrap();
        assert_eq!(*key.derive_cofactor(&peer).unwrap(), expected, "{case:?}");
        count += 1;
    }
    assert_eq!(count, 375);
}

/// CAVP's static unified model. A case must pass if and only if both public keys are valid, ours
/// fits our private key, and the shared secret Z is as given.
pub fn cavp_static_unified(named: Curves) {
    let cases = ["init", "resp"].map(|role| {
        cavp::cases(&format!("vectors/cavp/kas/ECCStaticUnified_ZZOnly_{role}.fax"), "Z")
    });
    assert_eq!(cases.each_ref().map(Vec::len), [150, 150]);
    for case in cases.iter().flatten() {
        let set = ["EA", "EB", "EC", "ED", "EE"]
            .iter()
            .position(|set| case.headers.last().unwrap().starts_with(set));
        let curve = named(["P-192", "P-224", "P-256", "P-384", "P-521"][set.unwrap()]);
        let agree = || -> ovalis::Result<bool> {
            let key = SecretKey::from_bytes(curve.clone(), &case.bytes("dsIUT"))?
                .with_policy(Policy::Legacy);
            let own = public_key(&curve, &case.bytes("QsIUTx"), &case.bytes("QsIUTy"))?;
            let peer = public_key(&curve, &case.bytes("QsCAVSx"), &case.bytes("QsCAVSy"))?;
            let expected = resized(&case.bytes("Z"), curve.field_bytes());
            Ok(key.public_key()? == own && Some(key.derive_cofactor(&peer)?.to_vec()) == expected)
        };
        assert_eq!(agree() == Ok(true), case.should_pass(), "{case:?}");
    }
}

/// The key exchanges of RFC 5903 and RFC 7027, from both sides.
pub fn rfc_5903_and_7027(named: Curves) {
    let examples = data_json("vectors/rfc/rfc5903-rfc7027-ecdh.json");
    assert_eq!(examples.as_array().unwrap().len(), 6);
    for example in examples.as_array().unwrap() {
        let curve = named(example["curve"].as_str().unwrap());
        let number = |name: &str| hex_field(example, name);
        let point = |party| {
            public_key(&curve, &number(&format!("x{party}")), &number(&format!("y{party}")))
                .unwrap()
        };
        for (own, peer) in [("A", "B"), ("B", "A")] {
            let scalar = number(&format!("d{own}"));
            let key = secret_key(&curve, &scalar);
            assert_eq!(key.public_key().unwrap(), point(own));
            assert_eq!(*key.derive(&point(peer)).unwrap(), number("xZ"));
            assert_eq!(point(peer).point().mul(&scalar).unwrap().to_sec1(), point("Z").to_sec1());
        }
    }
}
