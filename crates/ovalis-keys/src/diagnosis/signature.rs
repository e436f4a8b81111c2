//! What may have happened to a signature on its way.

use ovalis::Curve;

use crate::format::parts::resized;
use crate::format::tlv;
use crate::{PublicKey, PublicMaterial, armor, text};

type Variants = Vec<(&'static str, Vec<u8>)>;

const ZERO_RESTORED: &str = "with a dropped leading zero restored";

/// The signature with each slip undone.
pub fn variants(key: &PublicKey, signature: &[u8]) -> Variants {
    let unarmored = text::decode(signature).and_then(|text| armor::decode(&text).ok());
    let bytes = unarmored.as_ref().map_or(signature, |(_, bytes)| bytes);
    let cuts = [
        ("with the signature's status word 9000 removed", bytes.strip_suffix(&[0x90, 0])),
        (
            "with the signature's trailing newline removed",
            bytes.strip_suffix(b"\r\n").or(bytes.strip_suffix(b"\n")),
        ),
        ("with the signature taken out of the TLV around it", unwrapped(bytes)),
        (
            ZERO_RESTORED,
            Some(bytes).filter(|_| matches!(unarmored, Some((armor::Armor::OddHex, _)))),
        ),
    ];
    let mut variants: Variants =
        cuts.into_iter().filter_map(|(name, bytes)| Some((name, bytes?.to_vec()))).collect();
    match &key.material {
        PublicMaterial::Ec(key) => variants.extend(of_ecdsa(key.curve(), bytes)),
        PublicMaterial::EdDsa(_) | PublicMaterial::Xdh(_) => {}
        PublicMaterial::Rsa(key) => {
            let is_short = bytes.len() < key.block_len();
            let name =
                if is_short { ZERO_RESTORED } else { "with the zero in front of it removed" };
            variants.extend(resized(bytes, key.block_len()).map(|bytes| (name, bytes)));
        }
    }
    variants.push(("with the signature's bytes reversed (little-endian)", reversed(bytes)));
    variants
}

/// From a BIT STRING, an OCTET STRING, a certificate's 5F37, or the 7C and 82 of a PIV reply.
fn unwrapped(bytes: &[u8]) -> Option<&[u8]> {
    let (object, _) = tlv::first(bytes).ok()?;
    match object.tag {
        0x03 => object.value.strip_prefix(&[0]),
        0x04 | 0x5f37 | 0x9e => Some(object.value),
        0x7c => tlv::need(object.value, 0x82).ok().map(|inner| inner.value),
        _ => None,
    }
}

fn of_ecdsa(curve: &Curve, bytes: &[u8]) -> Variants {
    let (len, mut variants) = (curve.scalar_bytes(), Variants::new());
    let mut add = |name, r: &[u8], s: &[u8]| {
        let raw = resized(r, len).zip(resized(s, len));
        variants.extend(raw.map(|(r, s)| (name, [r, s].concat())));
    };
    let mut pairs = Vec::new();
    if let Some((r, s, rest)) = loose_der(bytes) {
        let name = match rest {
            [] => "in strict DER: a length or an integer has a zero too many, or a dropped zero",
            _ => "with the bytes after its DER removed",
        };
        add(name, r, s);
        pairs.push((r, s));
    }
    match bytes.len().checked_sub(2 * len) {
        Some(0) => pairs.push(bytes.split_at(len)),
        // Up to three zeros are missing, from r or from s.
        None if bytes.len() + 3 >= 2 * len && bytes.len() >= len => {
            for (r, s) in (bytes.len() - len..=len).map(|at| bytes.split_at(at)) {
                add(ZERO_RESTORED, r, s);
            }
        }
        None => {}
        Some(extra) => {
            for (r, s) in [len, len + extra / 2, len + extra].map(|at| bytes.split_at(at)) {
                add("with the zeros in front of r and s removed", r, s);
            }
            add("with the bytes after r||s removed", &bytes[..len], &bytes[len..2 * len]);
            let (r, s) = bytes[extra..].split_at(len);
            add("with the bytes before r||s removed", r, s);
        }
    }
    for (r, s) in pairs {
        add("with r and s swapped", s, r);
        if let (Some(r), Some(s)) = (resized(r, len), resized(s, len)) {
            add("with r and s read as little-endian", &reversed(&r), &reversed(&s));
        }
    }
    variants
}

/// r, s and what follows them, whatever is wrong with the lengths' form or the sign bytes.
fn loose_der(bytes: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (sequence, rest) = tlv::first(bytes).ok()?;
    let (r, second) = tlv::first(sequence.value).ok()?;
    let (s, _) = tlv::first(second).ok()?;
    ([sequence.tag, r.tag, s.tag] == [0x30, 2, 2]).then_some((r.value, s.value, rest))
}

fn reversed(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().rev().copied().collect()
}
