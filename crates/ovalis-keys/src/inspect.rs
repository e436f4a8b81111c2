//! Saying what some bytes are. Nothing here returns a secret but as a [`Key`].

use der::asn1::AnyRef;
use der::{Decode, Tag};
use ovalis::{Curve, catalog};

use crate::armor::Armor;
use crate::curves;
use crate::format::blob::{self, Blob};
use crate::format::x962;
use crate::format::{Container, bare, detect, ssh};
use crate::read::is_encrypted;
use crate::{Algorithm, Bare, Certificate, Error, Found, Key, Reader, Result, asn1};

/// One thing that a file holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Item {
    /// Such as `private key`, `certificate`, `point` or `signature`.
    pub kind: &'static str,
    /// The structure, such as `PKCS#8`.
    pub format: Option<String>,
    /// How it was written.
    pub armor: Option<Armor>,
    /// Its length, once the armour is off.
    pub len: usize,
    /// Whether it is under a password.
    pub encrypted: bool,
    /// The algorithm or curve, where that is certain.
    pub algorithm: Option<Algorithm>,
    /// The key, if it could be read.
    pub key: Option<Key>,
    /// Whom a certificate is for. It is the file's own text.
    pub subject: Option<String>,
    /// Who a certificate says signed it. It is the file's own text.
    pub issuer: Option<String>,
    /// The known curves that a bare point lies on, or that a signature's size fits.
    pub curves: Vec<Curve>,
    /// What had to be put right.
    pub repairs: Vec<&'static str>,
    /// What could not be told, or what else the bytes may be.
    pub note: Option<String>,
}

impl Item {
    fn new(kind: &'static str, format: impl ToString) -> Self {
        Self { kind, format: Some(format.to_string()), ..Self::default() }
    }

    fn of_key(Found { key, container, repairs, .. }: Found) -> Self {
        let kind = if matches!(key, Key::Private(_)) { "private key" } else { "public key" };
        let algorithm = Some(key.algorithm());
        Self { algorithm, key: Some(key), repairs, ..Self::new(kind, container) }
    }

    fn of_curve(curve: Curve, format: &str) -> Self {
        Self { algorithm: Some(Algorithm::on(curve)), ..Self::new("curve parameters", format) }
    }

    fn noting(self, note: impl ToString) -> Self {
        Self { note: Some(note.to_string()), ..self }
    }
}

impl Reader {
    /// Everything in the input. A key that needs a password or a curve is described without it; one
    /// that is damaged is an error.
    pub fn inspect(&self, input: &[u8]) -> Result<Vec<Item>> {
        let blobs = match blob::split(input) {
            Ok(blobs) => blobs,
            Err(fault) => {
                return match curves::read(input) {
                    Ok(curve) => {
                        Ok(vec![Item { len: input.len(), ..Item::of_curve(curve, "text") }])
                    }
                    Err(unsound @ Error::Library(_)) => Err(unsound),
                    Err(_) => Err(fault),
                };
            }
        };
        // Each would cost a password hash.
        let is_costly = blobs.iter().filter(|blob| is_encrypted(blob)).count() > 1;
        let reader =
            if is_costly { Self::new().with_curve(self.curve.clone()) } else { self.clone() };
        let reader = reader.with_curve_among(&blobs);
        let describe = |blob: &Blob| {
            let mut item = reader.describe(blob, blobs.len() == 1)?;
            if blob.armor == Armor::OddHex {
                item.repairs.push("the hex had an odd number of digits; a zero was put in front");
            }
            let (armor, len) = (Some(blob.armor), blob.bytes.len());
            Ok(Item { armor, len, encrypted: is_encrypted(blob), ..item })
        };
        blobs.iter().map(describe).collect()
    }

    fn describe(&self, blob: &Blob, is_alone: bool) -> Result<Item> {
        let container = Container::of(&blob.bytes);
        if container.is_some() || blob.label.ends_with("KEY") {
            return self.describe_key(blob, container);
        }
        if let Some(item) = describe_structure(&blob.bytes)? {
            return Ok(item);
        }
        match (blob.armor, &self.curve) {
            (Armor::Pem, _) if !is_alone => Ok(Item::new("unknown", &blob.label)),
            (Armor::Pem, _) => Err(Error::Unsupported(format!("PEM blocks of {}", blob.label))),
            (_, Some(curve)) => match self.bare_key(blob, Bare::Either) {
                Ok(found) => Ok(Item::of_key(found)),
                // Nothing says whether a 25519 or 448 key is private.
                Err(Error::Ambiguous(_)) => describe_bare(&blob.bytes),
                Err(fault) if blob.bytes.len() != 2 * curve.scalar_bytes() => Err(fault),
                Err(_) => describe_bare(&blob.bytes),
            },
            (_, None) => describe_bare(&blob.bytes),
        }
    }

    fn describe_key(&self, blob: &Blob, container: Option<Container>) -> Result<Item> {
        let certificate = Certificate::of(&blob.bytes);
        let format = container.map_or("OpenSSL's encrypted PEM".into(), |known| known.to_string());
        let mut item = match self.open(blob) {
            Ok(found) => Item::of_key(found),
            Err(Error::NeedsPassword) => {
                Item::new("private key", format).noting("the rest needs the password")
            }
            Err(fault @ Error::NeedsCurve(_)) => Item::new("key", format).noting(fault),
            Err(fault @ Error::Unsupported(_)) if certificate.is_some() => {
                Item::new("key", format).noting(fault)
            }
            Err(fault) => return Err(fault),
        };
        if let Some(certificate) = certificate {
            [item.subject, item.issuer] = certificate.names()?;
            let is_request = container == Some(Container::X509) && item.issuer.is_none();
            item.kind = if is_request { "certificate request" } else { "certificate" };
        }
        Ok(item)
    }
}

/// What has a structure, but is no key.
fn describe_structure(bytes: &[u8]) -> Result<Option<Item>> {
    if ssh::is_signature(bytes) {
        return Ok(Some(Item::new("signature", "OpenSSH").noting(ssh::SIGNATURE_ADVICE)));
    }
    if detect::is_digest_info(bytes) {
        return Ok(Some(Item::new("digest", "DigestInfo")));
    }
    let Ok((element, rest)) = AnyRef::from_der_partial(bytes) else { return Ok(None) };
    // Random bytes often start with a short OID.
    if x962::is_parameters(element) && (rest.is_empty() || bytes[0] == 0x30) {
        return Ok(Some(Item::of_curve(x962::decode(element)?, "SEC 1")));
    }
    if detect::tags(bytes) != [Tag::Integer; 2] {
        return Ok(None);
    }
    let numbers: Vec<_> = asn1::fields(element)?.into_iter().flat_map(asn1::number).collect();
    let len = numbers.iter().map(|number| number.len()).max().unwrap_or_default();
    // The top byte of both numbers is often zero where the order has few bits in it.
    let curves = catalog::all().filter(|curve| {
        (len..=len + 1).contains(&curve.scalar_bytes()) && curve.order_bits() < 8 * len + 4
    });
    let item = Item { curves: curves.collect(), ..Item::new("signature", "ECDSA in DER") };
    Ok(Some(match rest.len() {
        0 => item,
        extra => item.noting(format_args!("{extra} bytes follow it, and make it invalid")),
    }))
}

/// Only a point can be told for certain. All else is told by its length.
fn describe_bare(bytes: &[u8]) -> Result<Item> {
    let (len, curves) = (bytes.len(), bare::curves_through(bytes));
    if let Some(curve) = curves.first() {
        let repairs = bare::point(curve, bytes)?.1.into_iter().collect();
        let is_compressed = len < 2 * curve.field_bytes();
        let format = if is_compressed { "SEC 1, compressed" } else { "SEC 1, uncompressed" };
        let item = Item { curves, repairs, ..Item::new("point", format) };
        return Ok(match &item.curves[..] {
            _ if is_compressed => item.noting("any x is on half of the curves of its size"),
            [curve] => Item { algorithm: Some(Algorithm::on(curve.clone())), ..item },
            _ => item,
        });
    }
    if let [first @ (0x61..=0x6f | 0x90), second] = *bytes {
        let note = format!("{first:02X}{second:02X}: a card's reply with no data in it");
        return Ok(Item::new("status word", "ISO/IEC 7816-4").noting(note));
    }
    let any_curve = |fits: &dyn Fn(&Curve) -> bool| catalog::all().any(|curve| fits(&curve));
    let readings = [
        (any_curve(&|curve| bare::is_sec1_point(curve, bytes)), "a point on an unknown curve"),
        (any_curve(&|curve| 2 * curve.scalar_bytes() == len), "a raw ECDSA signature r||s"),
        (any_curve(&|curve| curve.scalar_bytes() == len), "a private scalar"),
        (matches!(len, 32 | 56 | 57), "a key on a 25519 or 448 curve"),
        (matches!(len, 64 | 114), "an EdDSA signature"),
        (ovalis::Hash::ALL.iter().any(|hash| hash.output_len() == len), "a digest"),
        (
            len.is_multiple_of(32) && (128..=2048).contains(&len),
            "an RSA modulus, signature or ciphertext",
        ),
    ];
    let readings: Vec<_> =
        readings.iter().filter(|(fits, _)| *fits).map(|&(_, what)| what).collect();
    let fault = detect::fault(bytes);
    if readings.is_empty() || (fault.is_some() && len > 64) {
        let unknown =
            format!("its {len} bytes are no known kind of key, curve, point or signature");
        return Err(fault.unwrap_or(Error::Unsuitable(unknown)));
    }
    let note = format!("by its length it may be {}", readings.join(", or "));
    Ok(Item { kind: "bytes", ..Item::default() }.noting(note))
}
