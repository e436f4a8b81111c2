//! Numbers and quantities as people write them, and as we print them.

use crate::{Error, text};

/// What the punctuation of one number says about its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// It has neither point nor comma.
    Absent,
    /// The decimal mark must be this one.
    Is(char),
    /// As in 1,234: this may be the decimal mark or a thousands separator.
    Ambiguous(char),
}

/// A number and the unit after it. Its digits are kept as text, since whether `.` or `,` is its
/// decimal mark may depend on the rest of the file.
#[derive(Clone, Debug)]
pub(crate) struct Numeral {
    digits: String,
    pub(crate) unit: String,
}

pub(crate) fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

impl Numeral {
    /// `None` unless the text is a number, alone or before a word.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let text = text.trim().replace('\u{2212}', "-");
        let is_exponent = |at: usize| {
            let rest = text[at..].strip_prefix(['e', 'E']).unwrap_or("");
            rest.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit())
        };
        let starts_unit = |&(at, c): &(usize, char)| c.is_alphabetic() && !is_exponent(at);
        let end = text.char_indices().find(starts_unit).map_or(text.len(), |(at, _)| at);
        let (number, unit) = text.split_at(end);

        // Spaces, apostrophes and underscores only ever separate thousands.
        let mut groups = number.trim().split(|c: char| c.is_whitespace() || "'’_".contains(c));
        let mut digits = groups.next()?.to_owned();
        for group in groups {
            if group.bytes().take_while(u8::is_ascii_digit).count() != 3 {
                return None;
            }
            digits += group;
        }
        let numeral = Self { digits, unit: unit.to_lowercase() };
        let is_word = unit.chars().all(|c| c.is_alphabetic() || c == '/');
        (is_word && numeral.value('.').or(numeral.value(',')).is_some()).then_some(numeral)
    }

    pub(crate) fn mark(&self) -> Mark {
        match (self.digits.chars().find(|c| ".,".contains(*c)), self.value('.'), self.value(',')) {
            (None, ..) => Mark::Absent,
            (Some(mark), Some(_), Some(_)) => Mark::Ambiguous(mark),
            (_, Some(_), None) => Mark::Is('.'),
            _ => Mark::Is(','),
        }
    }

    /// The value, if it is a whole number with either decimal mark.
    pub(crate) fn whole(&self) -> Option<u32> {
        let mut values = ['.', ','].into_iter().filter_map(|mark| self.value(mark));
        values.find(|&value| value == f64::from(value as u32)).map(|value| value as u32)
    }

    /// The value with this decimal mark, if the other mark then only separates thousands.
    pub(crate) fn value(&self, decimal: char) -> Option<f64> {
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((&self.digits, ""));
        let separator = other_mark(decimal);
        if let Some((first, rest)) = whole.trim_start_matches(['+', '-']).split_once(separator) {
            let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
            let is_group = |group: &str| group.len() == 3 && group.parse::<u16>().is_ok();
            if !leads || !rest.split(separator).all(is_group) {
                return None;
            }
        }
        let point = if self.digits.contains(decimal) { "." } else { "" };
        let plain = format!("{}{point}{fraction}", whole.replace(separator, ""));
        plain.parse().ok().filter(|value: &f64| value.is_finite())
    }
}

/// A kind of quantity that users write with a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// A time, in milliseconds. The unit is required.
    Time,
    /// An amount of memory, in bytes. A KB is 1,024.
    Memory,
    /// The speed of a link, in bits per second.
    Link,
    /// A clock frequency, in hertz.
    Clock,
}

impl Quantity {
    /// The size of a unit, given in lower case.
    pub(crate) fn scale(self, unit: &str) -> Option<f64> {
        Some(match (self, unit) {
            (Self::Time, "ns" | "nsec" | "nanoseconds") => 1e-6,
            (Self::Time, "us" | "µs" | "μs" | "usec" | "µsec" | "microseconds") => 1e-3,
            (Self::Time, "ms" | "msec" | "millis" | "milliseconds") => 1.0,
            (Self::Time, "s" | "sec" | "secs" | "second" | "seconds") => 1e3,
            (Self::Time, "min" | "minutes") => 6e4,
            (Self::Memory, "" | "b" | "bytes") => 1.0,
            (Self::Memory, "k" | "kb" | "kib") => 1024.0,
            (Self::Memory, "mb" | "mib") => 1024.0 * 1024.0,
            (Self::Link, "" | "bit/s" | "bps" | "baud") | (Self::Clock, "" | "hz") => 1.0,
            (Self::Link, "k" | "kbit/s" | "kbps") | (Self::Clock, "k" | "khz") => 1e3,
            (Self::Link, "m" | "mbit/s" | "mbps") | (Self::Clock, "m" | "mhz") => 1e6,
            (Self::Clock, "ghz") => 1e9,
            _ => return None,
        })
    }

    /// Reads a positive quantity such as `10 s`, `1,5 s`, `2 KB`, `106 kbit/s` or `64 MHz`.
    pub fn parse(self, text: &str) -> Result<f64, Error> {
        let refuse = |cause: &str| Error::Input(format!("{} {cause}", text::quoted(text)));
        let expected = match self {
            Self::Time => "is not a time with a unit, such as \"500 ms\" or \"10 s\"",
            Self::Memory => "is not an amount of memory, such as 512 or \"2 KB\"",
            Self::Link => "is not a link speed, such as 9600 or \"106 kbit/s\"",
            Self::Clock => "is not a frequency, such as \"64 MHz\"",
        };
        let numeral = Numeral::read(text).ok_or_else(|| refuse(expected))?;
        let scale = self.scale(&numeral.unit).ok_or_else(|| refuse(expected))?;
        let decimal = match numeral.mark() {
            Mark::Ambiguous(_) => {
                return Err(refuse(
                    "may have a decimal mark or a thousands separator; drop the separator, or add a \
                     0 to the decimals",
                ));
            }
            Mark::Is(mark) => mark,
            Mark::Absent => '.',
        };
        let value = numeral.value(decimal).map(|value| value * scale);
        value.filter(|v| (1e-9..1e15).contains(v)).ok_or_else(|| refuse("is out of range"))
    }
}

/// A number to so many significant digits, in scientific notation when it is very large or small.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let decimals = digits.saturating_sub(1);
    let magnitude = value.abs().log10().floor();
    if value == 0.0 {
        return "0".into();
    } else if !(-4.0..9.0).contains(&magnitude) {
        return format!("{value:.decimals$e}");
    }
    let text = format!("{value:.*}", (decimals as f64 - magnitude).max(0.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// Milliseconds to three digits, in the unit that suits them.
pub(crate) fn duration(ms: f64) -> String {
    match ms {
        999.5.. => format!("{} s", significant(ms / 1e3, 3)),
        0.9995.. | 0.0 => format!("{} ms", significant(ms, 3)),
        _ => format!("{} µs", significant(ms * 1e3, 3)),
    }
}
