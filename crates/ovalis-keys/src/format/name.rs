//! The names in certificates.

use std::fmt;

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Tag, Tagged};
use encoding_rs::mem::decode_latin1;
use encoding_rs::{UTF_8, UTF_16BE};

use crate::Result;
use crate::asn1::{elements, fields};
use crate::error::{bad_der, invalid};

/// The name of a certificate's subject or issuer. It comes from the file, and may be unsafe to print.
#[derive(Clone)]
pub enum Name {
    /// For each level, its attributes' OIDs and values.
    Distinguished(Vec<Vec<(String, String)>>),
    Reference(String),
}

impl Name {
    pub fn of_x509(name: AnyRef) -> Result<Self> {
        let level = |set: AnyRef<'_>| elements(set.value())?.into_iter().map(attribute).collect();
        fields(name)?.into_iter().map(level).collect::<Result<_>>().map(Self::Distinguished)
    }

    /// A card-verifiable certificate's holder or authority reference, which is in Latin-1.
    pub fn of_card(reference: &[u8]) -> Self {
        Self::Reference(decode_latin1(reference).into_owned())
    }
}

fn attribute(attribute: AnyRef) -> Result<(String, String)> {
    let [kind, value] = fields(attribute)?[..] else {
        return Err(invalid("certificate", "a name's attribute is not a type and a value"));
    };
    Ok((kind.decode_as::<ObjectIdentifier>().map_err(bad_der)?.to_string(), text(value)))
}

/// The text of an attribute: UTF-16 in a `BMPString`, and otherwise UTF-8.
///
/// Old certificates have Latin-1 under any tag. Those bytes are not replaced with U+FFFD, since two
/// different names would then compare as equal.
fn text(value: AnyRef) -> String {
    let encoding = if value.tag() == Tag::BmpString { UTF_16BE } else { UTF_8 };
    let text = encoding.decode_without_bom_handling_and_without_replacement(value.value());
    text.unwrap_or_else(|| decode_latin1(value.value())).into_owned()
}

/// The type of string, case, runs of spaces, and the order within a level do not count in a
/// distinguished name (RFC 5280, section 7.1).
impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        let folded = |level: &Vec<(String, String)>| {
            let fold =
                |text: &str| text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
            let mut level: Vec<_> =
                level.iter().map(|(oid, text)| (oid.clone(), fold(text))).collect();
            level.sort();
            level
        };
        match (self, other) {
            (Self::Distinguished(a), Self::Distinguished(b)) => {
                a.iter().map(folded).eq(b.iter().map(folded))
            }
            (Self::Reference(a), Self::Reference(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = match self {
            Self::Distinguished(levels) => levels,
            Self::Reference(text) => return f.write_str(text),
        };
        let attributes = levels.iter().flatten().map(|(oid, value)| {
            let kind = match oid.as_str() {
                "2.5.4.3" => "CN",
                "2.5.4.5" => "serialNumber",
                "2.5.4.6" => "C",
                "2.5.4.7" => "L",
                "2.5.4.8" => "ST",
                "2.5.4.10" => "O",
                "2.5.4.11" => "OU",
                "1.2.840.113549.1.9.1" => "emailAddress",
                other => other,
            };
            format!("{kind}={value}")
        });
        f.write_str(&attributes.collect::<Vec<_>>().join(", "))
    }
}
