//! X.509 certificates (RFC 5280) and requests (RFC 2986).
//!
//! Names, dates and extensions are read only when asked for, so that what passports get wrong in
//! them does not keep anyone from their keys.

use std::collections::BTreeSet;

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};

use super::name::Name;
use crate::asn1::{content, explicit, fields};
use crate::error::{bad_der, invalid};
use crate::{Error, Result};

/// A certificate or a request.
pub struct Certificate<'a> {
    /// The bytes that were signed.
    pub signed: &'a [u8],
    pub algorithm: AnyRef<'a>,
    /// The algorithm as it stands inside what was signed. A request has none, and no issuer.
    pub signed_algorithm: Option<AnyRef<'a>>,
    pub signature: BitStringRef<'a>,
    pub spki: AnyRef<'a>,
    subject: AnyRef<'a>,
    issuer: Option<AnyRef<'a>>,
    pub validity: Option<AnyRef<'a>>,
    /// Whether it is later than version 1.
    pub has_version: bool,
    extensions: Option<AnyRef<'a>>,
}

pub struct Extension<'a> {
    pub oid: ObjectIdentifier,
    pub is_critical: bool,
    pub value: &'a [u8],
}

impl<'a> Certificate<'a> {
    pub fn parse(element: AnyRef<'a>) -> Result<Self> {
        let [body, algorithm, signature] = fields(element)?[..] else {
            return Err(invalid("certificate", "it is not a body, an algorithm and a signature"));
        };
        let content = element.value();
        let signed =
            &content[..content.len() - AnyRef::from_der_partial(content).map_err(bad_der)?.1.len()];
        let body = fields(body)?;
        let has_version = body.first().is_some_and(|field| field.tag() == explicit(0));
        let body = &body[usize::from(has_version)..];
        let is_key = |spki| {
            fields(spki).is_ok_and(|parts| parts.last().is_some_and(|k| k.tag() == Tag::BitString))
        };
        let ([signed_algorithm, issuer, validity], subject, spki) = match *body {
            [_, algorithm, issuer, validity, subject, spki, ..] if is_key(spki) => {
                ([algorithm, issuer, validity].map(Some), subject, spki)
            }
            [_, subject, spki, ..] if is_key(spki) => ([None; 3], subject, spki),
            _ => {
                return Err(Error::Unsuitable(
                    "it is signed like a certificate, but holds no key".into(),
                ));
            }
        };
        let signature = signature.decode_as().map_err(bad_der)?;
        let extensions = body.iter().copied().find(|field| field.tag() == explicit(3));
        Ok(Self {
            signed,
            algorithm,
            signed_algorithm,
            signature,
            spki,
            subject,
            issuer,
            validity,
            has_version,
            extensions,
        })
    }

    /// The subject and the issuer.
    pub fn names(&self) -> Result<(Name, Option<Name>)> {
        Ok((Name::of_x509(self.subject)?, self.issuer.map(Name::of_x509).transpose()?))
    }

    /// None is there twice, since a verifier could then pick either.
    pub fn extensions(&self) -> Result<Vec<Extension<'a>>> {
        let Some(list) = self.extensions else { return Ok(Vec::new()) };
        let (mut extensions, mut seen) = (Vec::new(), BTreeSet::new());
        for extension in fields(AnyRef::from_der(list.value()).map_err(bad_der)?)? {
            let (oid, is_critical, value) = match fields(extension)?[..] {
                [oid, value] => (oid.decode_as().map_err(bad_der)?, false, value),
                [oid, flag, value] => (oid.decode_as().map_err(bad_der)?, is_true(flag), value),
                _ => return Err(invalid("certificate", "an extension is not a type and a value")),
            };
            if !seen.insert(oid) {
                return Err(invalid(
                    "certificate",
                    format_args!("its extension {oid} is repeated"),
                ));
            }
            extensions.push(Extension {
                oid,
                is_critical,
                value: content(value, Tag::OctetString)?,
            });
        }
        Ok(extensions)
    }
}

/// DER has FF alone for true, and some issuers write 01.
pub fn is_true(flag: AnyRef) -> bool {
    flag.tag() == Tag::Boolean && matches!(flag.value(), [1..=0xff])
}
