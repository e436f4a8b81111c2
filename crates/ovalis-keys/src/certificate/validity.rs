//! A certificate's dates.

use std::fmt;
use std::time::{SystemTime, UNIX_EPOCH};

use der::asn1::AnyRef;
use der::{DateTime, Tag, Tagged};

use crate::error::invalid;
use crate::{Error, Result};

/// A second of UTC, as the decimal number YYYYMMDDhhmmss. Certificates start before 1970 too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u64);

impl Moment {
    pub fn of(time: SystemTime) -> Result<Self> {
        let time = time.duration_since(UNIX_EPOCH).ok().map(DateTime::from_unix_duration);
        let time = time
            .and_then(der::Result::ok)
            .ok_or_else(|| invalid("time", "it is not from 1970 to 9999"))?;
        let rest = [time.month(), time.day(), time.hour(), time.minutes(), time.seconds()];
        Ok(Self(rest.into_iter().fold(time.year().into(), |sum, two| 100 * sum + u64::from(two))))
    }

    /// RFC 5280, section 4.1.2.5.
    pub fn of_x509(time: AnyRef) -> Result<Self> {
        let (century, digits) = match (time.tag(), time.value()) {
            (Tag::UtcTime, [digits @ .., b'Z']) if digits.len() == 12 => {
                (if digits[0] < b'5' { 20 } else { 19 }, digits)
            }
            (Tag::GeneralizedTime, [digits @ .., b'Z']) if digits.len() == 14 => (0, digits),
            _ => return Err(unreadable()),
        };
        Self::of_digits(century, digits.iter().map(|digit| digit.wrapping_sub(b'0')))
    }

    /// The six digits YYMMDD, one to a byte (BSI TR-03110, part 3, D.2.1.3), at this time of day.
    pub fn of_card(date: &[u8], time: [u8; 6]) -> Result<Self> {
        let date: [u8; 6] = date.try_into().map_err(|_| unreadable())?;
        Self::of_digits(20, date.into_iter().chain(time))
    }

    fn of_digits(century: u64, mut digits: impl Iterator<Item = u8>) -> Result<Self> {
        let number = digits.try_fold(century, |sum, d| (d < 10).then(|| 10 * sum + u64::from(d)));
        number.map(Self).ok_or_else(unreadable)
    }

    /// Fails unless it lies in the period, ends included. `whose` is `it` or `its issuer`.
    pub fn check_within(self, [start, end]: [Self; 2], whose: &str) -> Result<()> {
        let fault = match self {
            _ if self < start => format!("{whose} is not valid before {start}"),
            _ if self > end => format!("{whose} expired on {end}"),
            _ => return Ok(()),
        };
        Err(Error::InvalidCertificate(fault))
    }
}

fn unreadable() -> Error {
    invalid("certificate", "one of its dates cannot be read")
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [second, minute, hour, day, month] =
            [0, 1, 2, 3, 4].map(|i| self.0 / 100u64.pow(i) % 100);
        let year = self.0 / 100u64.pow(5);
        write!(f, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
    }
}
