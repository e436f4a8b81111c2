//! The CFRG's vectors for RFC 9180.

use ovalis::hpke::{Hpke, derive_key, derive_xdh_key};
use ovalis::xdh::Algorithm;
use ovalis::{DecryptionKey, EncryptionKey};
use ovalis_testkit::{Replay, data_json};
use serde_json::Value;

use crate::{curve, hex_field, thinned};

type KeyPair = (Box<dyn DecryptionKey>, Box<dyn EncryptionKey>);

/// The keys of the recipient `R`, the sender `S` or the ephemeral `E`, and the random bytes that
/// would have made them.
fn key_pair(case: &Value, party: &str) -> (KeyPair, Vec<u8>) {
    let [ikm, secret] = [format!("ikm{party}"), format!("sk{party}m")].map(|n| hex_field(case, &n));
    if let Some(id @ 0x20..) = case["kem_id"].as_u64() {
        let key = derive_xdh_key(Algorithm::ALL[id as usize - 0x20], &ikm).unwrap();
        assert_eq!(*key.to_bytes(), secret);
        let public = Box::new(key.public_key().unwrap());
        return ((Box::new(key), public), secret);
    }
    let name = if case["kem_id"] == 0x10 { "P-256" } else { "P-521" };
    let key = derive_key(curve(name), &ikm).unwrap();
    assert_eq!(*key.to_bytes(), secret);
    let unused_bits = 8 * secret.len() - key.curve().order_bits();
    let random = (num_bigint::BigUint::from_bytes_be(&secret) << unused_bits).to_bytes_be();
    let public = Box::new(key.public_key().unwrap());
    ((Box::new(key), public), ovalis_testkit::resized(&random, secret.len()).unwrap())
}

pub fn rfc_9180() {
    let file = data_json("vectors/rfc/rfc9180-hpke.json");
    let cases = file.as_array().unwrap();
    assert_eq!(cases.len(), 128);
    thinned(cases, 11).for_each(check);
}

fn check(case: &Value) {
    let index = |name: &str| case[name].as_u64().unwrap() as usize - 1;
    let (mode, hash) = (case["mode"].as_u64().unwrap(), Hpke::HASHES[index("kdf_id")]);
    let cipher = Hpke::CIPHERS.get(index("aead_id"));
    let hpke = cipher.map_or(Hpke::export_only(hash), |&cipher| Hpke::new(hash, cipher));
    let info = hex_field(case, "info");
    let psk = (mode & 1 == 1).then(|| [hex_field(case, "psk"), hex_field(case, "psk_id")]);
    let hpke = psk.as_ref().map_or(hpke, |[psk, id]| hpke.with_psk(psk, id)).with_info(&info);

    let (key, public) = key_pair(case, "R").0;
    let (own, theirs) = (mode & 2 == 2).then(|| key_pair(case, "S").0).unzip();
    let rng = &mut Replay::new(key_pair(case, "E").1);
    let (enc, mut sender) = hpke.sender(&*public, own.as_deref(), rng).unwrap();
    assert_eq!(*enc, hex_field(case, "enc"));
    let mut receiver = hpke.receiver(&*key, theirs.as_deref(), &enc).unwrap();

    let encryptions = case["encryptions"].as_array().unwrap();
    assert_eq!(encryptions.len(), if cipher.is_some() { 5 } else { 0 });
    let mut next = 0;
    for encryption in encryptions {
        let [aad, plaintext] = ["aad", "pt"].map(|name| hex_field(encryption, name));
        // The file leaves out most of the sequence, so the same message stands in.
        let mut sealed = Vec::new();
        while next <= encryption["seq"].as_u64().unwrap() {
            sealed = plaintext.clone();
            let tag = sender.seal_in_place(&aad, &mut sealed).unwrap();
            sealed.extend(tag);
            assert_eq!(receiver.open_in_place(&aad, &mut sealed.clone()).unwrap(), plaintext);
            next += 1;
        }
        assert_eq!(sealed, hex_field(encryption, "ct"));
    }
    for export in case["exports"].as_array().unwrap() {
        let [context, expected] =
            ["exporter_context", "exported_value"].map(|name| hex_field(export, name));
        let [mut sent, mut received] = [(); 2].map(|()| vec![0; expected.len()]);
        sender.export(&context, &mut sent).unwrap();
        receiver.export(&context, &mut received).unwrap();
        assert_eq!([&sent, &received], [&expected; 2]);
    }
}
