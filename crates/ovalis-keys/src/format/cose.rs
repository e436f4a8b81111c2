//! `COSE_Key` (RFC 9052, section 7; RFC 9053, section 7; RFC 8230), as FIDO authenticators give it.

use ciborium::Value;
use zeroize::Zeroize;

use super::alg;
use super::parts::{Family, Parts, REGISTERED, curve_called};
use crate::error::invalid;
use crate::{Buffer, Error, Restrictions, Result, limits};
use ovalis::front::Operations;

const KEY_TYPE: i64 = 1;
const ALGORITHM: i64 = 3;
const OPERATIONS: i64 = 4;
const CURVE: i64 = -1;
const FAMILIES: [(i64, Family); 3] = [(1, Family::Octets), (2, Family::Ec), (3, Family::Rsa)];

/// The parts that have the labels -1, -2 and so on.
fn labels(family: Family) -> impl Iterator<Item = (i64, &'static str)> {
    let names: &[&str] = match family {
        Family::Rsa => &["n", "e", "d", "p", "q", "dp", "dq", "qi"],
        _ => &["crv", "x", "y", "d"],
    };
    (1..).zip(names).map(|(index, &name)| (-index, name))
}

/// A map whose byte strings are wiped on drop.
struct Map(Value);

impl Map {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let is_map = matches!(bytes, [0xa2..=0xb7 | 0xbf, ..]) && bytes.len() <= limits::COSE_KEY;
        let read = || ciborium::de::from_reader_with_recursion_limit(bytes, limits::NESTING).ok();
        is_map.then(read)?.map(Self)
    }

    fn values(&self, label: i64) -> impl Iterator<Item = &Value> {
        let entries = self.0.as_map().into_iter().flatten();
        entries.filter(move |(key, _)| *key == Value::from(label)).map(|(_, value)| value)
    }

    fn get(&self, label: i64) -> Result<Option<&Value>> {
        match self.values(label).nth(1) {
            Some(_) => Err(invalid("COSE key", format_args!("the label {label} is repeated"))),
            None => Ok(self.values(label).next()),
        }
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        let entries = self.0.as_map_mut().into_iter().flatten();
        entries.filter_map(|(_, value)| value.as_bytes_mut()).for_each(Zeroize::zeroize);
    }
}

pub fn is_key(mut bytes: &[u8]) -> bool {
    let has = |map: &Map, label| map.values(label).next().is_some();
    Map::read(&mut bytes).is_some_and(|map| has(&map, KEY_TYPE) && has(&map, CURVE))
}

/// Only a private key has the label -4: a curve's d, or RSA's p.
pub fn is_private(mut bytes: &[u8]) -> bool {
    Map::read(&mut bytes).is_some_and(|map| map.values(-4).next().is_some())
}

/// Whether the bytes open as keys do, whatever follows.
pub fn starts_like_key(bytes: &[u8]) -> bool {
    matches!(bytes, [0xa3..=0xab, 0x01, 0x01..=0x03, 0x02..=0x04 | 0x20, ..])
}

/// The key, and the bytes after it.
pub fn decode(mut bytes: &[u8]) -> Result<(Parts, &[u8])> {
    let map = Map::read(&mut bytes).ok_or_else(|| invalid("COSE key", "it is not a CBOR map"))?;
    let key_type = map.get(KEY_TYPE)?;
    let family = FAMILIES.iter().find(|&&(number, _)| key_type == Some(&number.into()));
    let &(_, family) =
        family.ok_or_else(|| Error::Unsupported("COSE keys other than EC2, OKP and RSA".into()))?;

    let mut parts = Parts::new(family, None);
    for (label, name) in labels(family) {
        match (name, map.get(label)?) {
            (_, None) => {}
            ("crv", Some(Value::Text(name))) => parts.curve = Some(curve_called(name)?),
            ("crv", Some(&Value::Integer(number))) => {
                let known = REGISTERED.iter().find(|&&(_, known)| number == known.into());
                let unknown = || Error::Unsupported(format!("COSE curve {}", i128::from(number)));
                parts.curve = Some(curve_called(known.ok_or_else(unknown)?.0)?);
            }
            ("y", Some(&Value::Bool(sign))) => parts = parts.with("prefix", &[2 + u8::from(sign)]),
            (_, Some(Value::Bytes(value))) => parts = parts.with(name, value),
            _ => return Err(invalid("COSE key", format_args!("its {name} has the wrong type"))),
        }
    }
    parts.restrictions = restrictions(&map)?;
    Ok((parts, bytes))
}

/// Both may be numbers or text. Some producers write JOSE's names.
fn restrictions(map: &Map) -> Result<Restrictions> {
    let is = |value: &Value, number: Option<i64>, name: Option<&str>| {
        number.is_some_and(|number| *value == number.into())
            || name.is_some_and(|name| value.as_text() == Some(name))
    };
    let mut restrictions = map.get(ALGORITHM)?.map_or_else(Restrictions::default, |given| {
        alg::read(|name| is(given, name.cose, name.jose))
    });
    if let Some(list) = map.get(OPERATIONS)? {
        let list = list.as_array().ok_or_else(|| invalid("COSE key", "its key_ops is no list"))?;
        restrictions.operations = Some(Operations::listed(|number, name| {
            list.iter().any(|item| is(item, Some(number), Some(name)))
        }));
    }
    Ok(restrictions)
}

/// In the deterministic order of RFC 8949. With `sign`, that stands in place of y.
pub fn encode(parts: &Parts, sign: Option<bool>) -> Result<Buffer> {
    let kinds = FAMILIES.iter().filter(|(_, family)| *family == parts.family);
    let mut entries: Vec<_> = kinds.map(|&(number, _)| (KEY_TYPE.into(), number.into())).collect();
    let restrictions = &parts.restrictions;
    let alg = alg::write(restrictions, |name| name.cose, parts.curve.as_ref())?;
    entries.extend(alg.map(|number| (ALGORITHM.into(), number.into())));
    // COSE has no `use`, but can list what one allows.
    let lists = restrictions.purpose.into_iter().chain(restrictions.operations);
    if let Some(allowed) = lists.reduce(Operations::and) {
        let allowed = if parts.get("d").is_some() { allowed } else { allowed.of_public_half() };
        let numbers = allowed.members().map(|(number, _)| number.into());
        entries.push((OPERATIONS.into(), Value::Array(numbers.collect())));
    }
    if let Some(name) = parts.curve_name()? {
        let number = REGISTERED.iter().find(|(known, _)| *known == name);
        entries.push((CURVE.into(), number.map_or(name.into(), |&(_, number)| number.into())));
    }
    for (label, name) in labels(parts.family) {
        let Some(value) = parts.get(name) else { continue };
        let sign = sign.filter(|_| name == "y");
        entries.push((label.into(), sign.map_or_else(|| value.into(), Value::Bool)));
    }
    let map = Map(Value::Map(entries));
    let mut bytes = Buffer::new(Vec::with_capacity(limits::COSE_KEY));
    ciborium::into_writer(&map.0, &mut *bytes).map_err(|cause| invalid("COSE key", cause))?;
    Ok(bytes)
}
