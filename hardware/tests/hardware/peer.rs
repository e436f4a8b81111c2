//! OpenSSL, as a second oracle and a maker of points that the library refuses to represent.

use num_bigint::BigUint;
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcKey, EcPoint, PointConversionForm};
use openssl::ecdsa::EcdsaSig;
use openssl::hash::{MessageDigest, hash};
use openssl::nid::Nid;
use openssl::pkey::PKey;
use openssl::sign::Signer;
use ovalis_hardware_driver::Curve;

pub struct Peer {
    curve: Curve,
    group: EcGroup,
}

fn context() -> BigNumContext {
    BigNumContext::new().unwrap()
}

pub fn hmac_sha256(key: &[u8], message: &[u8]) -> Vec<u8> {
    let key = PKey::hmac(key).unwrap();
    Signer::new(MessageDigest::sha256(), &key).unwrap().sign_oneshot_to_vec(message).unwrap()
}

impl Peer {
    pub fn new(curve: Curve) -> Self {
        let nid = match curve {
            Curve::P192 => Nid::X9_62_PRIME192V1,
            Curve::C2tnb191v1 => Nid::X9_62_C2TNB191V1,
            _ => Nid::X9_62_PRIME256V1,
        };
        Self { curve, group: EcGroup::from_curve_name(nid).unwrap() }
    }

    fn decode(&self, point: &[u8]) -> Option<EcPoint> {
        EcPoint::from_bytes(&self.group, point, &mut context()).ok()
    }

    fn encode(&self, point: &EcPoint) -> Vec<u8> {
        point.to_bytes(&self.group, PointConversionForm::UNCOMPRESSED, &mut context()).unwrap()
    }

    /// One of the points whose x is `x`, big-endian.
    pub fn point_with_x(&self, x: &[u8]) -> Option<Vec<u8>> {
        let compressed = [&[2], &vec![0; self.curve.bytes() - x.len()][..], x].concat();
        Some(self.encode(&self.decode(&compressed)?))
    }

    pub fn add(&self, left: &[u8], right: &[u8]) -> Vec<u8> {
        let mut sum = EcPoint::new(&self.group).unwrap();
        let [left, right] = [left, right].map(|point| self.decode(point).unwrap());
        sum.add(&self.group, &left, &right, &mut context()).unwrap();
        self.encode(&sum)
    }

    pub fn multiply(&self, scalar: &BigUint, point: &[u8]) -> Vec<u8> {
        let mut product = EcPoint::new(&self.group).unwrap();
        let scalar = BigNum::from_slice(&scalar.to_bytes_be()).unwrap();
        product.mul2(&self.group, &self.decode(point).unwrap(), &scalar, &mut context()).unwrap();
        self.encode(&product)
    }

    pub fn hash(&self, message: &[u8]) -> Vec<u8> {
        let function =
            if self.curve == Curve::P256 { MessageDigest::sha256() } else { MessageDigest::sha1() };
        hash(function, message).unwrap().to_vec()
    }

    pub fn verify(&self, public_key: &[u8], digest: &[u8], signature: &[u8]) -> bool {
        let key = EcKey::from_public_key(&self.group, &self.decode(public_key).unwrap()).unwrap();
        let (r, s) = signature.split_at(self.curve.bytes());
        let [r, s] = [r, s].map(|number| BigNum::from_slice(number).unwrap());
        // A sum that is the neutral point is an error to OpenSSL.
        EcdsaSig::from_private_components(r, s).unwrap().verify(digest, &key).unwrap_or(false)
    }
}
