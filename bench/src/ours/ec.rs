//! ECDSA and ECDH.

use std::cell::LazyCell;
use std::rc::Rc;

use ovalis::curve::{CustomCurve, Explicit, SubgroupPoint};
use ovalis::ecdsa::{MAX_SIGNATURE_BYTES, Signature};
use ovalis::{Bytes, Curve, Hash, OsRng, Policy, PreparedKey, PublicKey, SecretKey};

use super::{judge, write, write_pairs};
use crate::compare::Subject;
use crate::contender::{Algorithm, Batcher, Contender, Setup, Signed};

pub fn named(name: &'static str) -> Subject {
    let curve = Curve::named(name).unwrap();
    let generate = move || {
        let key = SecretKey::generate_with(&curve, &mut OsRng, Policy::Legacy).unwrap();
        Setup {
            algorithm: Algorithm::Ec,
            name: curve.name().unwrap(),
            hash: Hash::default_for(&curve),
            secret_key: key.to_bytes().to_vec(),
            public_key: key.public_key().unwrap().to_sec1().to_vec(),
        }
    };
    Subject {
        label: name.to_owned(),
        generate: Box::new(generate),
        ours: Box::new(from_catalog),
        batches: Some(Box::new(|setup| batcher(Curve::named(setup.name).unwrap(), setup))),
        rival: None,
        limit: Box::new(move |operation| {
            crate::limit::curves::of(&Curve::named(name).unwrap(), operation)
        }),
    }
}

/// The same curve as if first seen at run time, against its entry in the catalogue.
pub fn from_parameters(name: &'static str) -> Subject {
    let curve = Rc::new(LazyCell::new(move || {
        let known = Curve::named(name).unwrap();
        let numbers = known.parameters();
        let [modulus, a, b, order] =
            [numbers.modulus, numbers.a, numbers.b, numbers.order].map(|n| n.to_be_bytes(81));
        let generator = SubgroupPoint::generator(&known).to_sec1();
        let explicit = Explicit {
            form: numbers.form,
            modulus: &modulus,
            a: &a,
            b: &b,
            generator: &generator,
            order: &order,
            cofactor: None,
        };
        Curve::from(CustomCurve::new(&explicit).unwrap()).with_table().unwrap()
    }));
    let same = curve.clone();
    Subject {
        label: format!("{name} explicit"),
        ours: Box::new(move |setup| contender(Curve::clone(&curve), setup)),
        batches: Some(Box::new(move |setup| batcher(Curve::clone(&same), setup))),
        rival: Some(("ovalis by name", from_catalog)),
        ..named(name)
    }
}

fn from_catalog(setup: &Setup) -> Contender {
    contender(Curve::named(setup.name).unwrap(), setup)
}

/// libsecp256k1 refuses a high s.
fn encoder(curve: &'static Curve) -> impl Copy + Fn(Signature) -> Bytes<MAX_SIGNATURE_BYTES> {
    let low_s = curve.name() == Some("secp256k1");
    move |signature| if low_s { signature.with_low_s(curve) } else { signature }.to_raw()
}

fn contender(curve: Curve, setup: &Setup) -> Contender {
    let curve: &'static Curve = Box::leak(Box::new(curve));
    let key = SecretKey::from_bytes(curve, &setup.secret_key).unwrap().with_policy(Policy::Legacy);
    let (signer, public) = (key.clone(), PublicKey::from_sec1(curve, &setup.public_key).unwrap());
    let prepared = LazyCell::new(move || public.with_table().unwrap());
    let encode = encoder(curve);
    Contender::default()
        .generates(
            move || {
                let key = SecretKey::generate(curve).ok()?;
                Some((key.to_bytes(), key.public_key().ok()?.to_sec1()))
            },
            move |key| Some(SecretKey::from_bytes(curve, key).ok()?.public_key().ok()?.to_sec1()),
        )
        .signs(move |message| signer.sign(message).ok().map(encode))
        .verifies(move |key, message, signature| {
            PublicKey::from_sec1(curve, key)
                .ok()?
                .verify(message, &Signature::from_raw(curve, signature).ok()?)
                .ok()
        })
        .verifies_kept(move |message, signature| {
            prepared.verify(message, &Signature::from_raw(curve, signature).ok()?).ok()
        })
        .derives(move |peer| key.derive(&PublicKey::from_sec1(curve, peer).ok()?).ok())
}

fn batcher(curve: Curve, setup: &Setup) -> Batcher {
    let curve: &'static Curve = Box::leak(Box::new(curve));
    let key = SecretKey::from_bytes(curve, &setup.secret_key).unwrap();
    let (signer, public) = (key.clone(), PublicKey::from_sec1(curve, &setup.public_key).unwrap());
    let (prepared, encode) = (LazyCell::new(move || public.with_table().unwrap()), encoder(curve));
    let read_key = move |key: &Vec<u8>| PublicKey::from_sec1(curve, key).unwrap();
    let read_signatures = move |items: &[Signed]| {
        Vec::from_iter(items.iter().map(|[.., raw]| Signature::from_raw(curve, raw).unwrap()))
    };
    Batcher {
        keygen: Some(Box::new(move |_, out| {
            let pairs = SecretKey::generate_batch(curve, out.len());
            write_pairs(out, pairs, |(key, public)| (key.to_bytes(), public.to_sec1()));
        })),
        sign: Some(Box::new(move |messages, out| {
            let signatures = SecretKey::sign_batch(messages.iter().map(|text| (&signer, text)));
            write(out, signatures.map(|signature| signature.map(encode)));
        })),
        verify: Some(Box::new(move |items, out| {
            let keys = Vec::from_iter(items.iter().map(|[key, ..]| read_key(key)));
            let signatures = read_signatures(items);
            let items = (0..items.len()).map(|i| (&keys[i], &items[i][1], &signatures[i]));
            judge(out, PublicKey::verify_batch(items));
        })),
        verify_kept: Some(Box::new(move |items, out| {
            let signatures = read_signatures(items);
            let items = (0..items.len()).map(|i| (&*prepared, &items[i][1], &signatures[i]));
            judge(out, PreparedKey::verify_batch(items));
        })),
        derive: Some(Box::new(move |peers, out| {
            let peers = Vec::from_iter(peers.iter().map(read_key));
            write(out, SecretKey::derive_batch(peers.iter().map(|peer| (&key, peer))));
        })),
    }
}
