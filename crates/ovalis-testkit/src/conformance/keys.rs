//! Keys from the numbers in vector files.

use ovalis::{Curve, Error, PointFault, Policy, PublicKey, SecretKey};
use serde_json::Value;

use crate::{bytes, resized};

/// The key with this scalar, which may be on a legacy curve.
pub fn secret_key(curve: &Curve, scalar: &[u8]) -> SecretKey {
    SecretKey::from_bytes(curve.clone(), scalar).unwrap().with_policy(Policy::Legacy)
}

/// The key with these coordinates, which may have any number of leading zeros.
pub fn public_key(curve: &Curve, x: &[u8], y: &[u8]) -> ovalis::Result<PublicKey> {
    let coordinate =
        |value| resized(value, curve.field_bytes()).ok_or(Error::from(PointFault::Range));
    PublicKey::from_sec1(curve.clone(), &[vec![4], coordinate(x)?, coordinate(y)?].concat())
}

/// The bytes of a field that holds hex.
pub fn hex_field(object: &Value, name: &str) -> Vec<u8> {
    bytes(object[name].as_str().unwrap())
}
