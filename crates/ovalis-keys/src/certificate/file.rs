//! Reading a file that must be one certificate and nothing else.

use der::Decode;
use der::asn1::AnyRef;

use super::Certificate;
use crate::armor::{Armor, pem};
use crate::error::bad_der;
use crate::format::blob::{self, Blob};
use crate::format::{Container, card, detect};
use crate::{Error, Result, text};

const LABELS: [&str; 6] = [
    "CERTIFICATE",
    "X509 CERTIFICATE",
    "CV CERTIFICATE",
    "CERTIFICATE REQUEST",
    "NEW CERTIFICATE REQUEST",
    "CV CERTIFICATE REQUEST",
];

impl Certificate {
    /// The certificate that a file is, in any armour. A file that holds anything more is refused,
    /// since a verdict on the certificate would be taken for one on all of it.
    pub fn read(input: &[u8]) -> Result<Self> {
        let text = text::decode(input);
        let is_pem = text.as_ref().is_some_and(|text| text.contains("-BEGIN "));
        let blobs = blob::split(input)
            .map_err(|fault| if is_pem { fault } else { Error::NoCertificate })?;
        let mut certificates = blobs.iter().filter_map(|blob| Some((blob, Self::of(&blob.bytes)?)));
        let Some((blob, certificate)) = certificates.next() else {
            let fault = blobs.iter().find_map(|blob| detect::fault(&blob.bytes));
            let damage = fault.filter(|fault| matches!(fault, Error::Invalid(_)));
            return Err(damage.unwrap_or(Error::NoCertificate));
        };
        if certificates.next().is_some() {
            return Err(Error::Ambiguous("it holds several certificates; keep one".into()));
        }
        let extra = match certificate.unsigned_part()? {
            _ if blobs.len() > 1 => "another block beside",
            _ if text.is_some_and(|text| !is_only(&text, blob)) => "other text around",
            Some(extra) => extra,
            None => return Ok(certificate),
        };
        Err(Error::NotOnlyCertificate(extra))
    }

    fn unsigned_part(&self) -> Result<Option<&'static str>> {
        let (has_extras, rest) = match self.container {
            Container::X509 => (false, AnyRef::from_der_partial(&self.bytes).map_err(bad_der)?.1),
            _ => card::Certificate::parse(&self.bytes).map(|card| (card.has_extras, card.rest))?,
        };
        Ok(has_extras
            .then_some("other data within")
            .or((!rest.is_empty()).then_some("other bytes after")))
    }
}

/// Whether the text says no more than the blob's bytes.
fn is_only(text: &str, blob: &Blob) -> bool {
    match blob.armor {
        Armor::Pem => {
            LABELS.contains(&&*blob.label) && pem::is_only(text, &blob.label, &blob.bytes)
        }
        // A declaration or a comment could say anything.
        Armor::Array => {
            let list = text.trim().trim_end_matches(';').trim_matches(['{', '}', '[', ']']);
            !list.contains(['{', '}', '[', ']', '/', '='])
        }
        _ => true,
    }
}
