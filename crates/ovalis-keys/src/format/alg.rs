//! The names that JWK and COSE give to the method of a key, in its `alg` member.

use ovalis::front::Alg;
use ovalis::{Curve, Hash};

use crate::{Error, Method, Pss, Restrictions, Result};

struct Row {
    alg: Alg,
    /// The curve that the name is meant for, where others have the same method.
    curve: Option<&'static str>,
    method: Method,
}

impl Row {
    const fn new(jose: Option<&'static str>, cose: Option<i64>, method: Method) -> Self {
        Self { alg: Alg { jose, cose }, curve: None, method }
    }

    const fn both(jose: &'static str, cose: i64, method: Method) -> Self {
        Self::new(Some(jose), Some(cose), method)
    }

    const fn cose(cose: i64, method: Method) -> Self {
        Self::new(None, Some(cose), method)
    }

    const fn on(self, curve: &'static str) -> Self {
        Self { curve: Some(curve), ..self }
    }

    fn suits(&self, curve: Option<&Curve>) -> bool {
        self.curve.is_none_or(|name| Curve::named(name).ok().as_ref() == curve)
    }
}

/// The restriction to the `alg` that `is_it` picks. An unknown one allows nothing.
pub fn read(is_it: impl Fn(&Alg) -> bool) -> Restrictions {
    let Some(row) = ROWS.iter().find(|row| is_it(&row.alg)) else {
        return Restrictions::to(Method::Other);
    };
    let mut restrictions = Restrictions::to(row.method);
    restrictions.alg = Some(&row.alg);
    restrictions
}

/// The name of a key's method in one registry: the name that it came with, or else an equal one.
pub fn write<T>(
    restrictions: &Restrictions,
    registry: fn(&Alg) -> Option<T>,
    curve: Option<&Curve>,
) -> Result<Option<T>> {
    let Some(method) = restrictions.method else { return Ok(None) };
    let is_equal = |row: &&Row| row.method == method && method != Method::Other && row.suits(curve);
    let equals = ROWS.iter().filter(is_equal).map(|row| &row.alg);
    let name = restrictions.alg.into_iter().chain(equals).find_map(registry);
    name.map(Some).ok_or(Error::LosesRestrictions(*restrictions))
}

const fn pss(hash: Hash) -> Method {
    Method::Pss(Some(Pss { hash, mask_hash: hash, salt_length: hash.output_len() as u16 }))
}

const fn oaep(hash: Hash) -> Method {
    Method::Oaep(Some([hash; 2]))
}

/// IANA's registries of JOSE and COSE algorithms, and the names that German health cards use for
/// Brainpool. Of two rows with one method, the first that suits the curve is written.
static ROWS: &[Row] = {
    use Method::{Ecdh, Ecdsa, EdDsa, Other, Pkcs1};
    &[
        Row::both("ES256K", -47, Ecdsa(Hash::SHA256)).on("secp256k1"),
        Row::new(Some("BP256R1"), Some(-265), Ecdsa(Hash::SHA256)).on("brainpoolP256r1"),
        Row::cose(-266, Ecdsa(Hash::SHA384)).on("brainpoolP320r1"),
        Row::new(Some("BP384R1"), Some(-267), Ecdsa(Hash::SHA384)).on("brainpoolP384r1"),
        Row::new(Some("BP512R1"), Some(-268), Ecdsa(Hash::SHA512)).on("brainpoolP512r1"),
        Row::both("ES256", -7, Ecdsa(Hash::SHA256)),
        Row::both("ES384", -35, Ecdsa(Hash::SHA384)),
        Row::both("ES512", -36, Ecdsa(Hash::SHA512)),
        Row::cose(-9, Ecdsa(Hash::SHA256)),
        Row::cose(-51, Ecdsa(Hash::SHA384)),
        Row::cose(-52, Ecdsa(Hash::SHA512)),
        Row::both("EdDSA", -8, EdDsa),
        Row::both("Ed25519", -19, EdDsa),
        Row::both("Ed448", -53, EdDsa),
        Row::both("PS256", -37, pss(Hash::SHA256)),
        Row::both("PS384", -38, pss(Hash::SHA384)),
        Row::both("PS512", -39, pss(Hash::SHA512)),
        Row::both("RS256", -257, Pkcs1(Hash::SHA256)),
        Row::both("RS384", -258, Pkcs1(Hash::SHA384)),
        Row::both("RS512", -259, Pkcs1(Hash::SHA512)),
        Row::both("RS1", -65535, Pkcs1(Hash::SHA1)),
        Row::both("RSA-OAEP", -40, oaep(Hash::SHA1)),
        Row::both("RSA-OAEP-256", -41, oaep(Hash::SHA256)),
        Row::new(Some("RSA-OAEP-384"), None, oaep(Hash::SHA384)),
        Row::both("RSA-OAEP-512", -42, oaep(Hash::SHA512)),
        Row::new(Some("RSA1_5"), None, Other),
        Row::both("ECDH-ES", -25, Ecdh),
        Row::both("ECDH-ES+A128KW", -29, Ecdh),
        Row::both("ECDH-ES+A192KW", -30, Ecdh),
        Row::both("ECDH-ES+A256KW", -31, Ecdh),
        Row::cose(-26, Ecdh),
        Row::cose(-27, Ecdh),
        Row::cose(-28, Ecdh),
        Row::cose(-32, Ecdh),
        Row::cose(-33, Ecdh),
        Row::cose(-34, Ecdh),
    ]
};
