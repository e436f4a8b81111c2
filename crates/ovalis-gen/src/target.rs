//! The machine that output is for, and how numbers are laid out on it.

use num_bigint::BigUint;

/// An instruction set that there are kernels for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assembly {
    /// x86-64 with BMI2 and ADX.
    X86_64,
    /// 64-bit Arm, little-endian.
    Aarch64,
    /// 32-bit Arm with UMAAL.
    Arm,
}

/// What a microcontroller's build favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Unrolled kernels, and tables.
    Fast,
    /// Loops, and no tables.
    Small,
}

/// What the generator needs to know about the machine.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The width of the library's `Word`: 32 or 64.
    pub word_bits: usize,
    /// The byte order of a word in a table.
    pub big_endian: bool,
    /// Flash is scarce, so tables are small.
    pub bare_metal: bool,
    /// Curves over wider fields are left out.
    pub max_field_bits: usize,
    /// Speed or size.
    pub profile: Profile,
    /// The kernels to write beside the portable ones.
    pub assembly: Option<Assembly>,
}

impl Target {
    pub(crate) fn holds(&self, modulus: &BigUint) -> bool {
        modulus.bits() as usize <= self.max_field_bits
    }

    pub(crate) fn words_for(&self, value: &BigUint) -> usize {
        (value.bits() as usize).div_ceil(self.word_bits)
    }

    fn words(&self, value: &BigUint, count: usize) -> Vec<u64> {
        let mut words: Vec<u64> = match self.word_bits {
            32 => value.iter_u32_digits().map(u64::from).collect(),
            _ => value.iter_u64_digits().collect(),
        };
        assert!(words.len() <= count);
        words.resize(count, 0);
        words
    }

    /// The source of a `[Word; count]`.
    pub(crate) fn array(&self, value: &BigUint, count: usize) -> String {
        let words: Vec<_> = self.words(value, count).iter().map(|w| format!("{w:#x}")).collect();
        format!("[{}]", words.join(", "))
    }

    /// The source of a `Uint`.
    pub(crate) fn uint(&self, value: &BigUint) -> String {
        format!("Uint::from_words(&{})", self.array(value, self.words_for(value)))
    }

    /// The memory image of a `[Word; count]`.
    pub(crate) fn image(&self, value: &BigUint, count: usize) -> Vec<u8> {
        let size = self.word_bits / 8;
        let mut bytes = value.to_bytes_le();
        bytes.resize(count * size, 0);
        if self.big_endian {
            bytes.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        bytes
    }
}
