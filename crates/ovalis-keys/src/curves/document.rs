//! A curve file in JSON or TOML, as a set of named values.

use num_bigint::{BigInt, BigUint, Sign};
use ovalis::int::{MAX_FIELD_BITS, Uint};
use serde_json::{Map, Value};

use crate::error::invalid;
use crate::text::{excerpt, is_blank, spelling};
use crate::{Error, Result};

/// Far more than the largest number has. A longer one is refused before it is converted.
const MAX_DIGITS: usize = 1024;

/// The prefix that [`quote_numbers`] gives to a number that had no quotes in the file. Such a
/// number is decimal unless it starts with `0x`.
const BARE: char = '#';

/// The names of nested tables whose entries are treated as if they were at the top level.
const GROUPS: [&str; 6] = ["curve", "field", "params", "parameters", "domain", "equation"];

pub struct Document(Vec<(String, Value)>);

pub fn malformed(cause: impl std::fmt::Display) -> Error {
    invalid("curve file", cause)
}

impl Document {
    /// Parses JSON or TOML, or gives `None` if the text looks like neither.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        // PEM may be a string in JSON or in source code, which then only looks like a document.
        if text.contains("-BEGIN ") {
            return Ok(None);
        }
        let text = &plain(text);
        let is_assignment = |line: &str| {
            line.split_once('=').is_some_and(|(name, value)| {
                !name.trim().contains(' ') && !value.trim_matches(['=', ' ']).is_empty()
            })
        };
        let after_bracket = text.trim_start().trim_start_matches('[').trim_start();
        let value = if after_bracket.starts_with('{') {
            serde_json::from_str(&quote_numbers(text)).map_err(malformed)?
        } else if text.lines().filter(|line| is_assignment(line)).count() > 1 {
            let quoted = quote_numbers(text);
            toml::from_str(&quoted).map_err(|cause: toml::de::Error| {
                let before = quoted.get(..cause.span().map_or(0, |span| span.start)).unwrap_or("");
                malformed(format_args!(
                    "{} at line {}",
                    cause.message(),
                    before.split('\n').count()
                ))
            })?
        } else {
            return Ok(None);
        };
        let mut document = Self(Vec::new());
        document.gather(value)?;
        Ok(Some(document))
    }

    fn gather(&mut self, value: Value) -> Result<()> {
        let table: Map<_, _> = match value {
            Value::Object(table) => table,
            Value::Array(mut list) if list.len() == 1 => return self.gather(list.remove(0)),
            Value::Array(_) => {
                return Err(Error::Ambiguous("it lists several curves; keep one".into()));
            }
            _ => return Err(malformed("it holds no table of parameters")),
        };
        for (name, value) in table {
            match spelling(&name) {
                name if (value.is_object() && GROUPS.contains(&&*name)) || name == "curves" => {
                    self.gather(value)?
                }
                name => self.0.push((name, value)),
            }
        }
        Ok(())
    }

    /// The value that has one of these names, without case or punctuation.
    pub fn get(&self, names: &[&str]) -> Result<Option<&Value>> {
        let mut found =
            self.0.iter().filter(|(name, value)| names.contains(&&**name) && !value.is_null());
        let Some((name, value)) = found.next() else { return Ok(None) };
        match found.find(|(_, other)| other != value) {
            Some((other, _)) => Err(Error::Ambiguous(format!("its {name} and {other} differ"))),
            None => Ok(Some(value)),
        }
    }

    pub fn need(&self, names: &[&str]) -> Result<&Value> {
        self.get(names)?.ok_or_else(|| malformed(format_args!("its {} is missing", names[0])))
    }

    pub fn text(&self, names: &[&str]) -> Result<Option<&str>> {
        Ok(self.get(names)?.and_then(Value::as_str).map(|text| text.trim_start_matches(BARE)))
    }
}

/// The text without what comes along from a web page or a note: unusual spaces, code fences and
/// comment lines.
fn plain(text: &str) -> String {
    let line = |line: &str| {
        let line = line.replace(is_blank, " ");
        let is_aside = ["```", "//", "#"].iter().any(|mark| line.trim_start().starts_with(mark));
        if is_aside { "\n".to_owned() } else { line + "\n" }
    };
    text.replace("\r\n", "\n").split(['\n', '\r']).map(line).collect()
}

/// Puts quotes around each bare number, and marks it with [`BARE`]. The JSON and TOML parsers stop
/// at 64 bits, but people and programs write a curve's numbers without quotes all the same.
fn quote_numbers(text: &str) -> String {
    let (mut quoted, mut rest, mut expects_value) = (String::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let mut is_escaped = false;
        let mut closes = |c: char| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = c == '\\' && first == '"' && !was_escaped;
            c == first && !was_escaped
        };
        let is_number = expects_value && (first.is_ascii_digit() || matches!(first, '-' | '+'));
        let end = match first {
            '"' | '\'' => rest[1..].find(&mut closes).map(|end| end + 2),
            '#' => rest.find('\n'),
            _ if is_number => {
                rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-_.:".contains(c))
            }
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        if is_number {
            quoted += &format!("\"{BARE}{token}\"");
        } else {
            quoted += token;
        }
        if !first.is_whitespace() && first != '#' {
            expects_value = matches!(first, ':' | '=' | '[' | ',');
        }
    }
    quoted
}

/// A number. Quoted digits with no `0x` are in the given radix.
pub fn number(name: &str, value: &Value, radix: u32) -> Result<BigInt> {
    let text = value.get("raw").unwrap_or(value).as_str();
    let text = text.ok_or_else(|| malformed(format_args!("its {name} is not a number")))?;
    let (radix, text) = text.strip_prefix(BARE).map_or((radix, text), |bare| (10, bare));
    let digits: String = text.chars().filter(|&c| !is_blank(c) && !"_:".contains(c)).collect();
    let (sign, digits) = match digits.strip_prefix('-') {
        Some(size) => (Sign::Minus, size),
        None => (Sign::Plus, digits.trim_start_matches('+')),
    };
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let (radix, digits) = hex.map_or((radix, digits), |digits| (16, digits));
    if digits.len() > MAX_DIGITS {
        return Err(too_large(name));
    }
    let size = BigUint::parse_bytes(digits.as_bytes(), radix).ok_or_else(|| {
        malformed(format_args!(
            "its {name}, \"{}\", is no whole number in decimal or hex",
            excerpt(text)
        ))
    })?;
    Ok(BigInt::from_biguint(sign, size))
}

pub fn too_large(name: &str) -> Error {
    Error::Unsupported(format!("a curve whose {name} has more than {MAX_FIELD_BITS} bits"))
}

/// Converts a number to the library's type. If the prime p is given, a negative number -v stands
/// for p - v.
pub fn unsigned(name: &str, value: BigInt, p: Option<&BigInt>) -> Result<Uint> {
    let value = match p {
        Some(p) if value.sign() == Sign::Minus => value + p,
        _ => value,
    };
    let size =
        value.to_biguint().ok_or_else(|| malformed(format_args!("its {name} is negative")))?;
    let fitting = (size.bits() <= MAX_FIELD_BITS as u64 + 1).then(|| size.to_bytes_be());
    fitting.and_then(|bytes| Uint::from_be_bytes(&bytes)).ok_or_else(|| too_large(name))
}
