//! The public-key template 7F49 of PIV, OpenPGP and ISO/IEC 7816-8 cards, and the card-verifiable
//! certificates around it (BSI TR-03110, part 3, appendices C and D).

use der::asn1::ObjectIdentifier;
use ovalis::Curve;
use ovalis::curve::{Explicit, Form};

use super::name::Name;
use super::parts::{Family, Parts};
use super::{Repairs, bare, tlv};
use crate::{Error, Result};

const TEMPLATE: u32 = 0x7f49;
const CERTIFICATE: u32 = 0x7f21;
const BODY: u32 = 0x7f4e;
const SIGNATURE: u32 = 0x5f37;
/// A request with a second, outer signature.
const AUTHENTICATED: u32 = 0x67;
const AUTHORITY: u32 = 0x42;
const HOLDER: u32 = 0x5f20;

/// Whether the bytes open as a template does, whatever follows.
pub fn starts_like_template(bytes: &[u8]) -> bool {
    matches!(tlv::header(bytes), Some((TEMPLATE, _, [0x06 | 0x80..=0x87, ..])))
}

pub fn is_template(bytes: &[u8]) -> bool {
    starts_like_template(bytes)
        && tlv::first(bytes).and_then(|(template, _)| tlv::find(template.value, 0)).is_ok()
}

pub fn is_certificate(bytes: &[u8]) -> bool {
    matches!(
        tlv::header(bytes),
        Some(
            (CERTIFICATE, _, [0x7f, 0x4e, ..])
                | (BODY, _, [0x5f, 0x29, ..])
                | (AUTHENTICATED, 0x40.., [0x7f, 0x21, ..])
        )
    )
}

/// The key in a template's value. A point without parameters shows its curve by lying on it.
pub fn decode(template: &[u8], given: Option<&Curve>, repairs: &mut Repairs) -> Result<Parts> {
    let field = |tag| Ok::<_, Error>(tlv::find(template, tag)?.map(|object| object.value));
    let need = |tag| tlv::need(template, tag).map(|object| object.value);
    if field(0x86)?.is_none() && field(0x83)?.is_none() && field(0x81)?.is_some() {
        return Ok(Parts::new(Family::Rsa, None).with("n", need(0x81)?).with("e", need(0x82)?));
    }
    let point = need(0x86)?;
    let named = || field(0x06).ok()?.and_then(|oid| Curve::named(&dotted(oid)?).ok());
    let curve = if let Some(modulus) = field(0x81)? {
        Curve::from_parameters(&Explicit {
            form: Form::Weierstrass,
            modulus,
            a: need(0x82)?,
            b: need(0x83)?,
            generator: need(0x84)?,
            order: need(0x85)?,
            cofactor: field(0x87)?,
        })?
    } else if let Some(curve) = named().or(given.cloned()) {
        curve
    } else {
        let curves = bare::curves_through(point);
        let ([curve], [4, ..]) = (&curves[..], point) else {
            return Err(Error::NeedsCurve("it does not name its curve".into()));
        };
        repairs.push("the curve was not named, and is the only known one that the point lies on");
        curve.clone()
    };
    Ok(Parts::new(Family::Ec, Some(curve)).with("point", point))
}

fn dotted(oid: &[u8]) -> Option<String> {
    ObjectIdentifier::from_bytes(oid).ok().map(|oid| oid.to_string())
}

/// A certificate or a request.
pub struct Certificate<'a> {
    pub body: tlv::Object<'a>,
    pub signature: &'a [u8],
    /// The value of its 7F49.
    pub template: &'a [u8],
    /// The second signature of an authenticated request.
    pub outer: Option<Outer<'a>>,
    /// Whether it has objects that no signature covers.
    pub has_extras: bool,
    /// The bytes after its end.
    pub rest: &'a [u8],
}

pub struct Outer<'a> {
    /// The request and the authority's reference, with their tags and lengths.
    pub signed: Vec<u8>,
    pub authority: Name,
    pub signature: &'a [u8],
}

impl<'a> Certificate<'a> {
    /// With or without the 7F21 around the body and the signature, as a card is sent them.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (first, rest) = tlv::first(bytes)?;
        let (content, rest) = match first.tag {
            AUTHENTICATED => return Self::authenticated(first.value, rest),
            CERTIFICATE => (first.value, rest),
            _ => bytes.split_at(bytes.len() - tlv::first(rest)?.1.len()),
        };
        let (body, signature) = (tlv::need(content, BODY)?, tlv::need(content, SIGNATURE)?);
        let template = tlv::need(body.value, TEMPLATE)?.value;
        let has_extras = body.encoded.len() + signature.encoded.len() < content.len();
        Ok(Self { body, signature: signature.value, template, outer: None, has_extras, rest })
    }

    fn authenticated(content: &'a [u8], rest: &'a [u8]) -> Result<Self> {
        let (request, authority) =
            (tlv::need(content, CERTIFICATE)?, tlv::need(content, AUTHORITY)?);
        let (inner, signature) = (Self::parse(request.encoded)?, tlv::need(content, SIGNATURE)?);
        let signed = [request.encoded, authority.encoded].concat();
        let has_extras = inner.has_extras || signed.len() + signature.encoded.len() < content.len();
        let authority = Name::of_card(authority.value);
        let outer = Some(Outer { signed, authority, signature: signature.value });
        Ok(Self { outer, has_extras, rest, ..inner })
    }

    /// The OID of the scheme that the certificate's own key signs with.
    pub fn scheme(&self) -> Option<String> {
        dotted(tlv::find(self.template, 0x06).ok()??.value)
    }

    /// The references of the holder and of the authority.
    pub fn names(&self) -> Result<(Name, Option<Name>)> {
        let authority = tlv::find(self.body.value, AUTHORITY)?;
        let holder = tlv::need(self.body.value, HOLDER)?;
        Ok((Name::of_card(holder.value), authority.map(|name| Name::of_card(name.value))))
    }
}
