//! DER structures as lists of elements, for formats whose strict decoders refuse real files: those
//! with explicit curve parameters, or with numbers that have a zero too many or too few.

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier};
use der::{Decode, Encode, Header, Length, Tag, TagNumber, Tagged};

use crate::error::{bad_der, invalid};
use crate::{Buffer, Result};

/// The elements that follow one another in the bytes.
pub fn elements(mut bytes: &[u8]) -> Result<Vec<AnyRef<'_>>> {
    let mut elements = Vec::new();
    while !bytes.is_empty() {
        let (element, rest) = AnyRef::from_der_partial(bytes).map_err(bad_der)?;
        elements.push(element);
        bytes = rest;
    }
    Ok(elements)
}

/// The content of an element that must have this tag.
pub fn content(element: AnyRef<'_>, tag: Tag) -> Result<&[u8]> {
    if element.tag() != tag {
        return Err(invalid("DER", format_args!("{} stands where {tag} belongs", element.tag())));
    }
    Ok(element.value())
}

/// The fields of a SEQUENCE.
pub fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>> {
    elements(content(sequence, Tag::Sequence)?)
}

/// An INTEGER as unsigned and big-endian, whether or not it has the right sign byte.
pub fn number(element: AnyRef<'_>) -> Result<&[u8]> {
    content(element, Tag::Integer).map(without_leading_zeros)
}

/// A BIT STRING's bytes.
pub fn bits(element: AnyRef<'_>) -> Result<&[u8]> {
    Ok(element.decode_as::<BitStringRef>().map_err(bad_der)?.raw_bytes())
}

/// The tag `[number] EXPLICIT`.
pub fn explicit(number: u32) -> Tag {
    Tag::ContextSpecific { constructed: true, number: TagNumber(number) }
}

pub fn without_leading_zeros(number: &[u8]) -> &[u8] {
    &number[number.iter().take_while(|&&byte| byte == 0).count()..]
}

/// An element whose content is the parts, one after another.
pub fn encode(tag: Tag, parts: &[&[u8]]) -> Result<Buffer> {
    let length =
        Length::try_from(parts.iter().map(|part| part.len()).sum::<usize>()).map_err(bad_der)?;
    let header = Header::new(tag, length).to_der().map_err(bad_der)?;
    Ok([&[header.as_slice()], parts].concat().concat().into())
}

pub fn encode_sequence(fields: &[&[u8]]) -> Result<Buffer> {
    encode(Tag::Sequence, fields)
}

pub fn encode_number(number: &[u8]) -> Result<Buffer> {
    let digits = without_leading_zeros(number);
    let needs_sign = digits.first().is_none_or(|&first| first >= 0x80);
    encode(Tag::Integer, &[if needs_sign { &[0] } else { &[] }, digits])
}

pub fn encode_bits(bytes: &[u8]) -> Result<Buffer> {
    encode(Tag::BitString, &[&[0], bytes])
}

pub fn encode_oid(oid: ObjectIdentifier) -> Result<Buffer> {
    encode(Tag::ObjectIdentifier, &[oid.as_bytes()])
}
