//! X25519, X448, Ed25519 and Ed448.

use ovalis::eddsa::{self, Signature, Variant};
use ovalis::xdh;
use ovalis_testkit::{bytes, data_json, data_text, is_brief};

use crate::hex_field;

pub fn rfc_7748() {
    let all = data_json("vectors/rfc/rfc7748-xdh.json");
    for &algorithm in xdh::Algorithm::ALL {
        let vectors = &all[algorithm.name()];
        let function = |k: &[u8], u: &[u8]| {
            let peer = xdh::PublicKey::from_bytes(algorithm, u).unwrap();
            xdh::SecretKey::from_bytes(algorithm, k).unwrap().derive(&peer).unwrap().to_vec()
        };
        for index in 0..2 {
            let field = |name| hex_field(&vectors["function"][index], name);
            assert_eq!(function(&field("scalar"), &field("u")), field("output"));
        }

        let mut k = hex_field(&vectors["iterated"], "start");
        let mut u = k.clone();
        let rounds = if is_brief() { 1 } else { 1000 };
        for _ in 0..rounds {
            (k, u) = (function(&k, &u), k);
        }
        assert_eq!(k, hex_field(&vectors["iterated"]["after"], &rounds.to_string()));

        let field = |name| hex_field(&vectors["dh"], name);
        for (ours, public, theirs) in [("a", "A", "B"), ("b", "B", "A")] {
            let key = xdh::SecretKey::from_bytes(algorithm, &field(ours)).unwrap();
            assert_eq!(*key.public_key().unwrap().to_bytes(), field(public));
            assert_eq!(function(&field(ours), &field(theirs)), field("K"));
        }
    }
}

fn check(
    algorithm: eddsa::Algorithm,
    variant: Variant,
    [seed, public, message, expected]: [&[u8]; 4],
) {
    let key = eddsa::SecretKey::from_bytes(algorithm, seed).unwrap();
    assert_eq!(*key.public_key().to_bytes(), *public);
    assert_eq!(*key.sign_with(variant, message).unwrap().to_bytes(), *expected);

    let public = eddsa::PublicKey::from_bytes(algorithm, public).unwrap();
    let signature = Signature::from_bytes(expected).unwrap();
    assert_eq!(public.verify_with(variant, message, &signature), Ok(()));
    let other = Variant::with_context(b"another").unwrap();
    assert!(public.verify_with(other, message, &signature).is_err());
}

pub fn rfc_8032() {
    let mut count = 0;
    for (name, vectors) in data_json("vectors/rfc/rfc8032-eddsa.json").as_object().unwrap() {
        let algorithm = eddsa::Algorithm::ALL[usize::from(name.contains("448"))];
        for vector in vectors.as_array().unwrap() {
            let [seed, public, mut message, signature] =
                ["secretKey", "publicKey", "message", "signature"].map(|f| hex_field(vector, f));
            let context = bytes(vector["context"].as_str().unwrap_or(""));
            let mut variant = Variant::with_context(&context).unwrap();
            if name.ends_with("ph") {
                let digest = algorithm.prehash(&|feed| feed(&message), &mut [0; 64]).to_vec();
                (variant, message) = (variant.prehashed(), digest);
            }
            check(algorithm, variant, [&seed, &public, &message, &signature]);
            count += 1;
        }
    }
    assert_eq!(count, 21);
}

pub fn sign_input() {
    let text = data_text("vectors/ed25519/sign.input");
    assert_eq!(text.lines().count(), 128);
    for line in text.lines() {
        let fields: Vec<_> = line.split(':').map(bytes).collect();
        let parts = [&fields[0][..32], &fields[1], &fields[2], &fields[3][..64]];
        check(eddsa::Algorithm::ED25519, Variant::default(), parts);
    }
}
