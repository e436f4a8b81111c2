//! What a certificate says of itself, in one shape for X.509 and for cards.

use der::Decode;
use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier};

use super::validity::Moment;
use crate::error::{bad_der, invalid};
use crate::format::name::Name;
use crate::format::{card, tlv, x509};
use crate::{Error, Result, asn1};

pub struct Claims {
    pub subject: Name,
    /// An X.509 request has none.
    pub issuer: Option<Name>,
    /// A request has none.
    pub period: Option<[Moment; 2]>,
    /// Which certificates its key may sign, or why none.
    pub right: std::result::Result<Right, &'static str>,
    /// A feature of the certificate that this crate cannot check, and so must refuse. The first
    /// applies when the certificate is the one being verified, and the second when it is the
    /// issuer.
    pub unsupported: [Option<String>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Right {
    Any,
    /// Only terminals' certificates. This is the right of a document verifier.
    TerminalsOnly,
}

/// The extensions under id-ce (2.5.29) that may be critical without needing a further check on the
/// last certificate of a path: the key identifiers, key usage and its period, the alternative
/// names, the constraints, policies, and where revocation lists are.
const UNDERSTOOD: [u32; 15] = [14, 15, 16, 17, 18, 19, 30, 31, 32, 33, 35, 36, 37, 46, 54];
const ID_CE: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29");
const KEY_USAGE: u32 = 15;
const BASIC_CONSTRAINTS: u32 = 19;
const NAME_CONSTRAINTS: u32 = 30;
const KEY_CERT_SIGN: usize = 5;

impl Claims {
    /// RFC 5280, section 6.1.4, steps (k), (n) and (o).
    pub fn of_x509(certificate: &x509::Certificate) -> Result<Self> {
        let (subject, issuer) = certificate.names()?;
        let period = certificate.validity.map(|validity| match asn1::fields(validity)?[..] {
            [start, end] => Ok([Moment::of_x509(start)?, Moment::of_x509(end)?]),
            _ => Err(invalid("certificate", "it does not have two dates")),
        });
        // A version 1 certificate has no extension to say that it is a CA. It counts as one only if
        // it is self-issued.
        let mut is_ca = !certificate.has_version && issuer.as_ref() == Some(&subject);
        let (mut may_sign, mut unknown, mut constraints) = (true, None, None);
        for x509::Extension { oid, is_critical, value } in certificate.extensions()? {
            match oid.arcs().last().filter(|_| oid.parent() == Some(ID_CE)) {
                Some(BASIC_CONSTRAINTS) => {
                    is_ca = asn1::fields(AnyRef::from_der(value).map_err(bad_der)?)?
                        .first()
                        .is_some_and(|&f| x509::is_true(f));
                }
                Some(KEY_USAGE) => {
                    may_sign =
                        BitStringRef::from_der(value).map_err(bad_der)?.bits().nth(KEY_CERT_SIGN)
                            == Some(true);
                }
                Some(NAME_CONSTRAINTS) => constraints = Some("name constraints".to_owned()),
                Some(number) if UNDERSTOOD.contains(&number) => {}
                _ if is_critical => unknown = Some(format!("the critical extension {oid}")),
                _ => {}
            }
        }
        let right = match (is_ca, may_sign) {
            (false, _) => Err("is not a CA"),
            (_, false) => Err("has a key usage without keyCertSign"),
            _ => Ok(Right::Any),
        };
        let unsupported = [unknown.clone(), unknown.or(constraints)];
        Ok(Self { subject, issuer, period: period.transpose()?, right, unsupported })
    }

    /// BSI TR-03110, part 3, appendices C.1 and C.4: the role is the first two bits of the rights.
    pub fn of_card(certificate: &card::Certificate) -> Result<Self> {
        const RIGHTS: u32 = 0x7f4c;
        const DATES: [u32; 2] = [0x5f25, 0x5f24];

        let field = |tag| Ok::<_, Error>(tlv::find(certificate.body.value, tag)?.map(|f| f.value));
        let period = match (field(DATES[0])?, field(DATES[1])?) {
            (None, None) => None,
            (start, end) => Some([
                Moment::of_card(start.unwrap_or_default(), [0; 6])?,
                Moment::of_card(end.unwrap_or_default(), [2, 3, 5, 9, 5, 9])?,
            ]),
        };
        let rights = field(RIGHTS)?.map(|rights| tlv::need(rights, 0x53)).transpose()?;
        let right = match rights.and_then(|rights| rights.value.first()).map(|bits| bits >> 6) {
            Some(3) => Ok(Right::Any),
            Some(1 | 2) => Ok(Right::TerminalsOnly),
            _ => Err("is neither a CVCA nor a document verifier"),
        };
        let (subject, issuer) = certificate.names()?;
        Ok(Self { subject, issuer, period, right, unsupported: [None, None] })
    }
}
