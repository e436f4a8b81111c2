//! JSON Web Keys (RFC 7517, 7518 and 8037).

use base64ct::{Base64UrlUnpadded, Encoding};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::alg;
use super::parts::{Family, Parts, curve_called};
use crate::error::invalid;
use crate::text::{Text, excerpt};
use crate::{Buffer, Error, Result, armor};
use ovalis::front::Operations;

const FAMILIES: [(&str, Family); 3] =
    [("EC", Family::Ec), ("OKP", Family::Octets), ("RSA", Family::Rsa)];

/// The members are borrowed, so that no secret is copied.
#[derive(Deserialize)]
struct Jwk<'a> {
    kty: &'a str,
    crv: Option<&'a str>,
    x: Option<&'a str>,
    y: Option<&'a str>,
    n: Option<&'a str>,
    e: Option<&'a str>,
    d: Option<&'a str>,
    p: Option<&'a str>,
    q: Option<&'a str>,
    alg: Option<String>,
    r#use: Option<String>,
    key_ops: Option<Vec<String>>,
    x5c: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Set<'a> {
    #[serde(borrow)]
    keys: Vec<Jwk<'a>>,
    kty: Option<IgnoredAny>,
}

pub fn is_key(bytes: &[u8]) -> bool {
    bytes.starts_with(b"{") && bytes.windows(5).any(|word| word == b"\"kty\"")
}

pub fn is_private(json: &[u8]) -> bool {
    json.windows(3).any(|word| word == b"\"d\"")
}

/// A key, or a set of one, and the key's certificate if it has one.
pub fn decode(json: &[u8]) -> Result<(Parts, Option<Buffer>)> {
    let jwk = match serde_json::from_slice::<Set>(json) {
        Ok(Set { kty: Some(_), .. }) => {
            return Err(Error::Ambiguous("it is both a key and a set of keys; keep one".into()));
        }
        Ok(set) if set.keys.len() > 1 => {
            let count = set.keys.len();
            return Err(Error::Ambiguous(format!("it is a set of {count} keys; keep one")));
        }
        Ok(mut set) => set.keys.pop().ok_or_else(|| invalid("JWK", "the set is empty"))?,
        Err(_) => serde_json::from_slice(json).map_err(|cause| {
            // The parser's own message may quote a secret.
            let what = match cause.classify() {
                serde_json::error::Category::Eof => "it is cut short",
                serde_json::error::Category::Data => {
                    "a member is missing, repeated or of the wrong type"
                }
                _ => "it is not JSON",
            };
            invalid(
                "JWK",
                format_args!("{what} at line {}, column {}", cause.line(), cause.column()),
            )
        })?,
    };
    let Some(&(_, family)) = FAMILIES.iter().find(|(name, _)| name.eq_ignore_ascii_case(jwk.kty))
    else {
        return Err(Error::Unsupported(format!("JWKs of the type \"{}\"", excerpt(jwk.kty))));
    };
    let mut parts = Parts::new(family, jwk.crv.map(curve_called).transpose()?);
    let Jwk { x, y, n, e, d, p, q, .. } = jwk;
    for (name, digits) in [("x", x), ("y", y), ("n", n), ("e", e), ("d", d), ("p", p), ("q", q)] {
        let Some(digits) = digits else { continue };
        let fault = || invalid("JWK", format_args!("its {name} is not base64url"));
        parts.values.push((name, armor::base64(digits).ok_or_else(fault)?));
    }
    if let Some(alg) = jwk.alg.as_deref() {
        parts.restrictions = alg::read(|name| name.jose == Some(alg));
    }
    parts.restrictions.purpose = jwk.r#use.as_deref().map(Operations::of_use);
    parts.restrictions.operations =
        jwk.key_ops.map(|list| Operations::listed(|_, name| list.iter().any(|item| item == name)));
    let certificate =
        jwk.x5c.as_deref().and_then(<[_]>::first).map(|digits| {
            armor::base64(digits).ok_or_else(|| invalid("JWK", "its x5c is not base64"))
        });
    Ok((parts, certificate.transpose()?))
}

/// One line.
pub fn encode(parts: &Parts) -> Result<Buffer> {
    let member = |name: &str, value: &str| Text::new(["\"", name, "\":\"", value, "\""].concat());
    let kinds = FAMILIES.iter().filter(|(_, family)| *family == parts.family);
    let mut members: Vec<Text> = kinds.map(|(name, _)| member("kty", name)).collect();
    members.extend(parts.curve_name()?.map(|name| member("crv", name)));
    for (name, value) in &parts.values {
        members.push(member(name, &Text::new(Base64UrlUnpadded::encode_string(value))));
    }
    let restrictions = &parts.restrictions;
    let alg = alg::write(restrictions, |name| name.jose, parts.curve.as_ref())?;
    members.extend(alg.map(|name| member("alg", name)));
    if let Some(purpose) = restrictions.purpose {
        members
            .push(member("use", purpose.as_use().ok_or(Error::LosesRestrictions(*restrictions))?));
    }
    if let Some(operations) = restrictions.operations {
        let names: serde_json::Value = operations.members().map(|(_, name)| name).collect();
        members.push(Text::new(format!("\"key_ops\":{names}")));
    }
    let list = Text::new(members.iter().map(|text| text.as_str()).collect::<Vec<_>>().join(","));
    Ok(["{", &list, "}\n"].concat().into_bytes().into())
}
