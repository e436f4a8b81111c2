//! Checking one certificate against its issuer. No longer chain is built, and no revocation checked.

mod claims;
mod file;
mod signature_type;
mod validity;

use std::time::SystemTime;

use der::Decode;
use der::asn1::AnyRef;
use ovalis::{Policy, SignatureFault};

use self::claims::{Claims, Right};
use self::signature_type::SignatureType;
use self::validity::Moment;
use crate::error::{bad_der, invalid};
use crate::format::name::Name;
use crate::format::{Container, card, identifier, x509};
use crate::text::excerpt;
use crate::{Bare, Buffer, Error, Found, PublicKey, Reader, Result, Verified};

/// An X.509 or card-verifiable certificate, or a request for one.
#[derive(Clone, Debug)]
pub struct Certificate {
    container: Container,
    bytes: Buffer,
}

/// How to check a certificate. The default checks all that it can, now.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Checks {
    /// When the certificates must be valid.
    pub at: Option<SystemTime>,
    /// Whether a weak key or hash function may make a signature valid.
    pub policy: Policy,
    /// Whether dates, names and rights are left out.
    pub signature_only: bool,
}

/// What was checked of a valid certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// The issuer's signature.
    pub signature: Verified,
    /// Each check, in words.
    pub checks: Vec<String>,
}

impl Certificate {
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let container = Container::of(bytes)?;
        matches!(container, Container::X509 | Container::CardCertificate)
            .then(|| Self { container, bytes: bytes.to_vec().into() })
    }

    fn x509(&self) -> Result<x509::Certificate<'_>> {
        x509::Certificate::parse(AnyRef::from_der_partial(&self.bytes).map_err(bad_der)?.0)
    }

    fn card(&self) -> Result<Option<card::Certificate<'_>>> {
        let is_card = self.container == Container::CardCertificate;
        is_card.then(|| card::Certificate::parse(&self.bytes)).transpose()
    }

    /// The names of the subject and of the issuer, where they can be read.
    pub(crate) fn names(&self) -> Result<[Option<String>; 2]> {
        let names = match self.card()? {
            Some(card) => card.names(),
            None => self.x509()?.names(),
        };
        let names = names.map_or([None, None], |(subject, issuer)| [Some(subject), issuer]);
        Ok(names.map(|name| name.as_ref().map(Name::to_string)))
    }

    fn claims(&self) -> Result<Claims> {
        self.card()?.map_or_else(|| Claims::of_x509(&self.x509()?), |card| Claims::of_card(&card))
    }

    /// The certificate's own key. A card-verifiable one may omit its curve, which is then the
    /// issuer's.
    fn key(&self, issuer: &PublicKey) -> Result<PublicKey> {
        let read = |reader: Reader| reader.key(&self.bytes, Bare::Public)?.key.public_key();
        match read(Reader::new()) {
            Err(Error::NeedsCurve(_)) => {
                read(Reader::new().with_curve(issuer.algorithm().curve().cloned()))
            }
            other => other,
        }
    }

    /// Checks the signature and the dates. Where the issuer's key came as a certificate, it also
    /// checks that one's name, dates and right to sign certificates. A request must be signed by its
    /// own key.
    ///
    /// A failed check [is an invalid signature](Error::is_invalid_signature).
    pub fn verify(&self, issuer: &Found, checks: &Checks) -> Result<Checked> {
        let key = issuer.key.public_key()?;
        let issuers: Vec<_> =
            issuer.certificates.iter().filter_map(|bytes| Self::of(bytes)).collect();
        let (signature, inner) = self.signatures(&key, &issuers)?;
        let mut done = vec!["the signature".to_owned()];
        done.extend(
            inner.is_some().then(|| "the request's inner signature, by its own key".into()),
        );
        if !checks.signature_only {
            let at = Moment::of(checks.at.unwrap_or_else(SystemTime::now))?;
            done.extend(self.check_claims(&key, &issuers, at)?);
        }
        if let Some((own, verified)) = inner {
            verified.under(checks.policy, own.algorithm().check_policy(checks.policy))?;
        }
        let signature =
            signature.under(checks.policy, key.algorithm().check_policy(checks.policy))?;
        Ok(Checked { signature, checks: done })
    }

    /// Checks that the issuer's key made the signature, under the modern policy, and nothing else.
    pub fn verify_signature(&self, issuer: &Found) -> Result<Verified> {
        Ok(self.verify(issuer, &Checks { signature_only: true, ..Checks::default() })?.signature)
    }

    /// The issuer's signature, and for an authenticated request the inner one with its key.
    ///
    /// A card-verifiable certificate does not say how it was signed. The issuer's certificate
    /// does; for any other issuer it is taken to be signed as its own key signs.
    fn signatures(
        &self,
        key: &PublicKey,
        issuers: &[Self],
    ) -> Result<(Verified, Option<(PublicKey, Verified)>)> {
        let Some(card) = self.card()? else { return Ok((self.x509_signature(key)?, None)) };
        let named = |oid: Option<String>| {
            let oid = oid.ok_or_else(|| invalid("certificate", "it names no signature scheme"))?;
            SignatureType::named(&oid, None)
        };
        let of_issuer = issuers.iter().find_map(|issuer| issuer.card().ok()??.scheme());
        let signature_type = named(of_issuer.or(card.scheme()))?;
        let Some(outer) = &card.outer else {
            return Ok((signature_type.verify(key, card.body.encoded, card.signature)?, None));
        };
        let own = self.key(key)?;
        let inner = named(card.scheme())?.verify(&own, card.body.encoded, card.signature)?;
        match signature_type.verify(key, &outer.signed, outer.signature) {
            Err(_) if own == *key => Err(Error::Unsuitable(format!(
                "its outer signature (tag 67) is by \"{}\", whose key is needed to check it",
                excerpt(&outer.authority.to_string())
            ))),
            other => Ok((other?, Some((own, inner)))),
        }
    }

    fn x509_signature(&self, key: &PublicKey) -> Result<Verified> {
        let certificate = self.x509()?;
        let (oid, parameters) = identifier::decode(certificate.algorithm)?;
        let signature_type = SignatureType::named(&oid.to_string(), parameters)?;
        // The signature algorithm stands twice in a certificate, and only the inner copy is signed.
        // So the outer one must equal it. A request has only the outer one, which may then have no
        // parameters but those that the signature depends on, as PSS's.
        let is_covered = match certificate.signed_algorithm {
            Some(signed) => identifier::decode(signed)? == (oid, parameters),
            None => parameters.is_none() || signature_type.has_parameters(),
        };
        let signature = certificate.signature.as_bytes().filter(|_| is_covered);
        let signature = signature.ok_or(ovalis::Error::from(SignatureFault::Encoding))?;
        signature_type.verify(key, certificate.signed, signature)
    }

    /// Of several certificates for the issuer's key, such as a root and its renewal, one must pass.
    fn check_claims(&self, key: &PublicKey, issuers: &[Self], at: Moment) -> Result<Vec<String>> {
        let (mut claims, mut done) = (self.claims()?, Vec::new());
        let outer = self.card()?.and_then(|card| card.outer);
        match (claims.period, outer) {
            (None, Some(outer)) => claims.issuer = Some(outer.authority),
            (_, Some(_)) => return Err(invalid("request", "it has a certificate's dates")),
            (None, None) if self.key(key)? == *key => {
                return Ok(vec!["that the request's own key made it".into()]);
            }
            (None, None) => {
                return Err(Error::InvalidCertificate(
                    "the request is not signed by its own key".into(),
                ));
            }
            (Some(period), None) => {
                at.check_within(period, "it")?;
                done.push(format!("its dates, at {at}"));
            }
        }
        let mut verdicts = Vec::new();
        for issuer in issuers {
            let is_itself = issuer.bytes == self.bytes;
            // An issuer that is only a request has a name that nobody vouched for, so it counts as
            // a bare key.
            match issuer.claims() {
                Ok(Claims { period: None, .. }) => {}
                other => verdicts
                    .push(other.and_then(|other| check_issuer(&claims, &other, is_itself, at))),
            }
        }
        done.extend(verdicts.into_iter().reduce(Result::or).transpose()?.into_iter().flatten());
        let [unsupported, _] = claims.unsupported;
        unsupported
            .map_or(Ok(done), |what| Err(Error::Unsupported(format!("{what} in a certificate"))))
    }
}

fn check_issuer(
    claims: &Claims,
    issuer: &Claims,
    is_itself: bool,
    at: Moment,
) -> Result<Vec<String>> {
    let fault = |cause: String| Err(Error::InvalidCertificate(cause));
    if claims.issuer.as_ref() != Some(&issuer.subject) {
        let named = claims.issuer.as_ref().map(Name::to_string).unwrap_or_default();
        return fault(format!("it names \"{named}\" as its issuer, not \"{}\"", issuer.subject));
    }
    let mut done = vec!["the issuer's name".to_owned()];
    if is_itself {
        return Ok(done);
    }
    issuer.period.map_or(Ok(()), |period| at.check_within(period, "its issuer"))?;
    done.push("the issuer's dates".into());
    // Any holder of a certificate may countersign a request.
    if claims.period.is_some() {
        match (issuer.right, claims.right) {
            (Err(cause), _) => return fault(format!("its issuer {cause}")),
            (Ok(Right::TerminalsOnly), Ok(_)) => {
                return fault("its issuer may only certify terminals".into());
            }
            _ => done.push("the issuer's right to sign certificates".into()),
        }
    }
    let [_, unsupported] = &issuer.unsupported;
    unsupported
        .as_ref()
        .map_or(Ok(done), |what| Err(Error::Unsupported(format!("{what} in an issuer"))))
}
