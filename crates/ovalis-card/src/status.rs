//! A card's status words, and what they mean.

use std::fmt;

/// The two bytes that end a reply. It displays as its meaning, and then its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u16);

impl Status {
    pub(crate) const OK: Self = Self(0x9000);
    pub(crate) const PIN_BLOCKED: Self = Self(0x6983);
    pub(crate) const BAD_POINT: Self = Self(0x6984);
    pub(crate) const BAD_MESSAGE: Self = Self(0x6988);
    pub(crate) const NO_KEY: Self = Self(0x6a88);
    pub(crate) const WRONG_CLASS: Self = Self(0x6e00);

    /// Whether a SystemException said that the card has no RAM or no storage left.
    pub(crate) fn is_out_of_memory(self) -> bool {
        matches!(self.0, 0x6f22 | 0x6f25)
    }

    fn meaning(self) -> &'static str {
        match self.0 {
            0x9000 => "done",
            0x63c0 => "wrong PIN, and it is now blocked",
            0x6581 => "the card's memory has failed",
            0x6700 | 0x6c00..=0x6cff => "wrong length",
            0x6881 | 0x6882 | 0x6884 | 0x6e00 => "the card does not take this class of command",
            0x6883 => "a chain of commands was broken",
            0x6982 => "the PIN is needed",
            0x6983 => "the PIN is blocked; only a new installation of the applet gives a new one",
            0x6984 => "the point is not valid",
            0x6985 => "no curve is loaded",
            0x6986 => "the command is not allowed now",
            0x6988 => "the tag or the padding is wrong",
            0x6999 | 0x6a82 => "no such applet",
            0x6a80 => "the parameters are malformed, or too large for the applet",
            0x6a81 => "the card or the applet lacks what this needs",
            0x6a84 => "the data is too long for the applet",
            0x6a86 | 0x6b00 => "the applet does not know this option",
            0x6a88 => "the card has no key",
            0x6d00 => "the applet does not know this command",
            0x6f00 => "the card failed without saying why",
            0x6f01 => "the platform threw an unexpected exception",
            0x6f11 => "the platform does not take this key size or value",
            0x6f12 => "the platform finds the key incomplete",
            0x6f13 => "the card lacks this algorithm or key size",
            0x6f14 => "the platform finds the algorithm not initialised",
            0x6f15 => "the platform calls this use illegal",
            0x6f22 => "the card has no RAM left",
            0x6f25 => "the card has no storage left",
            0x6f10..=0x6f2f => "the platform refused",
            _ => "an unknown status",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0x63c1 => f.write_str("wrong PIN; 1 try is left")?,
            0x63c2..=0x63cf => write!(f, "wrong PIN; {} tries are left", self.0 & 0xf)?,
            _ => f.write_str(self.meaning())?,
        }
        write!(f, " ({:04X})", self.0)
    }
}
