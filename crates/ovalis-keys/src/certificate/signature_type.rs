//! The signature algorithms that certificates name.

use der::asn1::AnyRef;
use ovalis::rsa::Padding;
use ovalis::{Hash, SignatureFault, eddsa};

use crate::format::identifier;
use crate::{
    Error, Method, Operation, Pss, PublicKey, PublicMaterial, Result, SignatureFormat, Verified,
};

const PKCS1: &str = "1.2.840.113549.1.1";

/// How a certificate is signed, as the OID of its signature algorithm says.
#[derive(Clone, Copy)]
pub enum SignatureType {
    Ecdsa(Hash, SignatureFormat),
    EdDsa(eddsa::Algorithm),
    Rsa(Padding),
    /// TR-03110 wants a salt as long as the digest, but OpenPACE makes it as long as it can be.
    PssWithAnySalt(Hash),
}

fn last_arc(oid: &str) -> (&str, usize) {
    let (arc, last) = oid.rsplit_once('.').unwrap_or_default();
    (arc, last.parse().unwrap_or(usize::MAX))
}

impl SignatureType {
    /// Looks up an OID. They are from RFC 3279, 4055, 5758 and 8410, NIST's register, and BSI TR-03110 and TR-03111.
    pub fn named(oid: &str, parameters: Option<AnyRef>) -> Result<Self> {
        const DER: SignatureFormat = SignatureFormat::DER;
        const SHA: [Hash; 5] = [Hash::SHA1, Hash::SHA224, Hash::SHA256, Hash::SHA384, Hash::SHA512];
        const SHA3: [Hash; 4] = [Hash::SHA3_224, Hash::SHA3_256, Hash::SHA3_384, Hash::SHA3_512];

        let (arc, last) = last_arc(oid);
        let pkcs1 = |hash| Self::Rsa(Padding::pkcs1(hash));
        Ok(match (arc, last, parameters) {
            ("1.2.840.10045.4", 1, _) => Self::Ecdsa(Hash::SHA1, DER),
            ("1.2.840.10045.4.3", i @ 1..=4, _) => Self::Ecdsa(SHA[i], DER),
            ("2.16.840.1.101.3.4.3", i @ 9..=12, _) => Self::Ecdsa(SHA3[i - 9], DER),
            ("0.4.0.127.0.7.1.1.4.1" | "0.4.0.127.0.7.2.2.2.2", i @ 1..=5, _) => {
                Self::Ecdsa(SHA[i - 1], SignatureFormat::RAW)
            }
            ("1.3.101", 112, None) => Self::EdDsa(eddsa::Algorithm::ED25519),
            ("1.3.101", 113, None) => Self::EdDsa(eddsa::Algorithm::ED448),
            (PKCS1, 5, _) | ("1.3.14.3.2", 29, _) => pkcs1(Hash::SHA1),
            (PKCS1, i @ 11..=13, _) => pkcs1(SHA[i - 9]),
            (PKCS1, i @ 14..=16, _) => {
                pkcs1([Hash::SHA224, Hash::SHA512_224, Hash::SHA512_256][i - 14])
            }
            ("2.16.840.1.101.3.4.3", i @ 13..=16, _) => pkcs1(SHA3[i - 13]),
            (PKCS1, 10, Some(parameters)) => {
                let Pss { hash, mask_hash, salt_length } = identifier::decode_pss(parameters)?;
                Self::Rsa(Padding::Pss { hash, mask_hash, salt_length: salt_length.into() })
            }
            ("0.4.0.127.0.7.2.2.2.1", i @ 1..=6, _) => {
                let hash = [SHA[0], SHA[2], SHA[0], SHA[2], SHA[4], SHA[4]][i - 1];
                if matches!(i, 1 | 2 | 5) { pkcs1(hash) } else { Self::PssWithAnySalt(hash) }
            }
            _ => return Err(Error::Unsupported(format!("the signature algorithm {oid}"))),
        })
    }

    pub fn has_parameters(self) -> bool {
        matches!(self, Self::Rsa(Padding::Pss { .. }))
    }

    /// Accepts only a signature of exactly this type: no other hash, padding or format is tried.
    pub fn verify(self, key: &PublicKey, signed: &[u8], signature: &[u8]) -> Result<Verified> {
        let mismatch = || Err(ovalis::Error::from(SignatureFault::Mismatch).into());
        let of_rsa = |padding: Padding| (padding.into(), Verified::rsa(padding));
        let (method, verified) = match (self, &key.material) {
            (Self::Ecdsa(hash, format), PublicMaterial::Ec(key)) => {
                key.verify_with(hash, signed, &format.read(key.curve(), signature)?)?;
                (Method::Ecdsa(hash), Verified::ecdsa(Some(hash), format))
            }
            (Self::EdDsa(algorithm), PublicMaterial::EdDsa(key))
                if key.algorithm() == algorithm =>
            {
                key.verify(signed, &eddsa::Signature::from_bytes(signature)?)?;
                (Method::EdDsa, Verified::EDDSA)
            }
            (Self::Rsa(padding), PublicMaterial::Rsa(key)) => {
                key.verify(padding, signed, signature)?;
                of_rsa(padding)
            }
            (Self::PssWithAnySalt(hash), PublicMaterial::Rsa(key)) => {
                let digest = hash.digest(signed);
                match key.verify_prehashed_in_any_padding(hash, hash, &digest, signature)? {
                    padding @ Padding::Pss { .. } => of_rsa(padding),
                    _ => return mismatch(),
                }
            }
            _ => return mismatch(),
        };
        key.restrictions.check(Operation::Verify, method)?;
        Ok(verified)
    }
}
