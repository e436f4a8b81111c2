//! What is written is read back as the same key.

use ovalis::catalog;
use ovalis_keys::{Algorithm, Encoding, Error, Format, Key, Reader, curves};
use ovalis_testkit::SeededRng;

use crate::{kind, pem, private_key, read_like, samples};

/// Gives the number of formats that hold the key.
fn through_every_format(key: &Key, rng: &mut SeededRng) -> usize {
    let (expected, algorithm, mut count) = (pem(key), key.algorithm(), 0);
    let is_rsa = matches!(algorithm, Algorithm::Rsa(_));
    let has_parameters = algorithm
        .curve()
        .is_some_and(|curve| curves::encode(curve, &Encoding::new(Format::Der)).is_ok());
    for &(name, format) in Format::ALL {
        let is_point = format.is_binary(key)
            && matches!((format, key), (Format::Sec1 | Format::Sec1Der, Key::Public(_)));
        let is_bare =
            is_point || matches!(format, Format::Hex | Format::Raw | Format::C | Format::Rust);
        if format == Format::JavaCard || (is_rsa && is_bare) {
            continue;
        }
        let mut encoding = Encoding::new(format);
        encoding.compressed = rng.below(2) == 0;
        encoding.explicit = !is_bare && has_parameters && rng.below(2) == 0;
        let bytes = match key.encode(&encoding) {
            Err(Error::Unsuitable(_) | Error::Unsupported(_)) => continue,
            other => other.unwrap(),
        };
        let read = match is_bare {
            true => read_like(key, &bytes),
            false => Reader::new().key(&bytes, kind(key)).map(|found| pem(&found.key)),
        };
        assert_eq!(
            read.map_err(|fault| fault.to_string()),
            Ok(expected.clone()),
            "{algorithm} {name}"
        );
        count += 1;
    }
    count
}

#[test]
fn every_curve() {
    let rng = &mut SeededRng(1);
    for curve in catalog::all() {
        // No standard says how to store a key on the other Edwards and Montgomery curves.
        if matches!(Algorithm::on(curve.clone()), Algorithm::Ec(_))
            && curves::encode(&curve, &Encoding::new(Format::Der)).is_err()
        {
            continue;
        }
        let key = private_key(&curve, rng);
        for key in [Key::Public(key.public_key().unwrap()), key] {
            assert!(through_every_format(&key, rng) >= 8, "{}", key.algorithm());
        }
    }
}

#[test]
fn every_kind_of_key() {
    for seed in 0..12 {
        let rng = &mut SeededRng(seed);
        for key in samples(rng) {
            assert!(through_every_format(&key, rng) >= 7, "{}", key.algorithm());
        }
    }
}

#[test]
fn a_key_in_edwards_coordinates_is_not_written() {
    let scalar = ovalis::Scalar::one(ovalis::Curve::named("Ed25519").unwrap());
    let key = ovalis_keys::PrivateKey::from(ovalis::SecretKey::from_scalar(&scalar).unwrap());
    for &(name, format) in ovalis_keys::Format::ALL {
        let encoding = ovalis_keys::Encoding::new(format);
        assert!(key.encode(&encoding).is_err(), "{name}");
        assert!(key.public_key().unwrap().encode(&encoding).is_err(), "{name}");
    }
}
